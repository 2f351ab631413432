import type { Capabilities, DriverId, Instance } from './agent.ts'
import type { Check } from './verification.ts'

/** "Always allow": commands that begin with these words, or every use of the tool with this name. */
export interface AllowRule {
  kind: 'command' | 'tool'
  pattern: string
}

export interface ProjectSettings {
  /** Runs in each new worktree, and again when a manifest or lockfile changes. */
  setupCommand: string
  /** Ignored files to copy into each worktree, as git globs. */
  copyFiles: string[]
  /** Started by "Run app", with a free port in `PORT`. */
  devCommand: string
  checks: Check[]
  allowRules: AllowRule[]
  /** `push`: approval pushes the branch, for a remote on which Forge opens no pull request. */
  landing: 'local' | 'pull_request' | 'push'
  remote: string
  /** Work that lands locally also has its branch pushed. */
  push: boolean
  /** CI on a pull request counts as a required check. */
  requireCi: boolean
  landAs: 'squash' | 'merge'
  /** `{number}` and `{slug}` stand for the task's. */
  branchPattern: string
  /** Keep a worktree ready in the background. */
  spare: boolean
  submodules: boolean
  /** No new task starts while this many await review. */
  maxInReview: number | null
  /** Null means the first agent found on PATH. */
  instanceId: number | null
}

export const DEFAULT_PROJECT_SETTINGS: ProjectSettings = {
  setupCommand: '',
  copyFiles: [],
  devCommand: '',
  checks: [],
  allowRules: [],
  landing: 'local',
  remote: 'origin',
  push: false,
  requireCi: true,
  landAs: 'squash',
  branchPattern: 'forge/{number}-{slug}',
  spare: true,
  submodules: true,
  maxInReview: null,
  instanceId: null,
}

export interface Project {
  id: number
  name: string
  path: string
  baseBranch: string
  settings: ProjectSettings
}

export type Suggestions = Pick<ProjectSettings, 'setupCommand' | 'copyFiles' | 'devCommand' | 'checks'>

/** What Forge finds in a folder, without running anything from it. */
export type Inspection =
  | { kind: 'ready'; root: string; baseBranch: string; branches: string[]; suggestions: Suggestions }
  | { kind: 'known'; projectId: number }
  /** `project.repair` mends each of these. */
  | {
      kind: 'not_repository' | 'no_commits' | 'no_identity'
      root: string
      hasIdentity: boolean
      advice: string
    }

export interface AppSettings {
  maxAgents: number
  /** How many checks and setup commands run at once. */
  maxChecks: number
  /** The program for "Open in editor". Empty means the first known editor on PATH. */
  editorCommand: string
  /** The host that the GitHub token in Settings belongs to. */
  githubHost: string
}

export const DEFAULT_APP_SETTINGS: AppSettings = {
  maxAgents: 6,
  maxChecks: 2,
  editorCommand: '',
  githubHost: 'github.com',
}

/** What the sidebar and the tray show. */
export interface Overview {
  projects: (Project & { working: number })[]
  /** Open Decisions, reviews and conflicts in the tree, across projects. */
  waiting: number
  runningAgents: number
  /** Those of them that do not wait for a person. */
  workingAgents: number
  /** An autopilot night is under way, so the machine is kept awake. */
  nightRunning: boolean
  spentTodayUsd: number
  settings: AppSettings
}

export interface AgentChoice extends Instance {
  /** As cards and sentences name it: "Claude". */
  shortName: string
  capabilities: Capabilities
  /** Whether its program was found. */
  installed: boolean
}

export interface DetectedDriver {
  id: DriverId
  label: string
  /** False for the Drivers that run any command that the user names. */
  preset: boolean
  path: string | null
  version: string | null
  install: string
  signIn: string
}

/** A folder that Forge keeps: a worktree, or the ignored files saved from a removed one. */
export interface StorageItem {
  id: string
  project: string
  purpose: 'task' | 'spare' | 'scratch' | 'saved'
  task: { id: number; number: number; title: string } | null
  path: string
  bytes: number
  /** Why it cannot be cleaned up now, or null. */
  keptBecause: string | null
}
