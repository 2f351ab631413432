import type { Usage } from './agent.ts'
import type { TaskLink } from './task.ts'

export const NIGHT_ROLES = ['implementer', 'tester', 'reviewer'] as const
export type NightRole = (typeof NIGHT_ROLES)[number]

/** The checks, the tester and the reviewer share these. */
export const MAX_TRIES = 3
export const MAX_NIGHT_ITEMS = 500

export interface NightSettings {
  /** An empty `model` takes the Instance's. */
  roles: Record<NightRole, { instanceId: number; model: string }>
  parallel: number
  limitUsd: number
  /** Counts the turns of agents that report no cost. */
  limitTokens: number
  limitMinutes: number
  /** The work may reach the base with no review in the morning. */
  allowMerge: boolean
  /** Names that must be set in the login environment. */
  variables: string[]
  /** Commands that the agents must be able to run, such as `docker compose`. */
  commands: string[]
}

export const DEFAULT_NIGHT: Omit<NightSettings, 'roles'> = {
  parallel: 2,
  limitUsd: 25,
  limitTokens: 20_000_000,
  limitMinutes: 8 * 60,
  allowMerge: false,
  variables: [],
  commands: [],
}

export interface PreflightResult {
  name: string
  /** What is wrong and how to put it right, or null. */
  failure: string | null
  /** The screen on which a failure is mended, if it is one of Forge's. */
  mendIn?: 'project' | 'settings'
}

/** `skipped`: it waits for one that is blocked. `unfinished`: the night ended, or a person stopped it. */
export type ItemState =
  | 'waiting'
  | 'implementing'
  | 'checking'
  | 'testing'
  | 'reviewing'
  | 'landing'
  | 'landed'
  | 'blocked'
  | 'skipped'
  | 'unfinished'

/** The folders of `.feat-tree/ralph/`, and the workflows' results. */
export type RecordKind = 'handoff' | 'test-spec' | 'test-results' | 'review' | 'blockers' | 'workflows'

/** All but a blocker are what an agent says. */
export interface NightRecord {
  id: number
  /** The task that it is about, or for a workflow the night's own. */
  taskId: number
  kind: RecordKind
  /** The feature's or workflow's key, or `task-N`. */
  key: string
  passed: boolean | null
  markdown: string
  at: number
}

export interface NightItem {
  task: TaskLink
  key: string
  state: ItemState
  /** The tries that have failed. */
  failures: number
  /** Each failure that Forge saw during the night, in a line. */
  tried: string[]
  /** The numbers of the tasks that it waits for. */
  waitsFor: number[]
  landedCommit: string | null
  /** The checks that Forge saw pass on what landed. */
  checksPassed: string[]
}

export interface Night {
  /** Its own task, which has the branch and the morning's review. `task.stop` pauses it and `task.start` resumes. */
  task: TaskLink
  branch: string | null
  state: 'running' | 'testing_workflows' | 'paused' | 'ended'
  /** Why it ended early, if it did. */
  stoppedBecause: string | null
  settings: NightSettings
  startedAt: number
  endedAt: number | null
  /** `unpriced` are the tokens of the turns that reported no cost. */
  spent: Usage & { unpriced: number }
  items: NightItem[]
  records: NightRecord[]
  /** Every question that was answered with its recommendation. */
  defaults: { taskNumber: number; question: string; answer: string }[]
}

export const VARIABLE_NAME = /^[A-Za-z_]\w*$/
