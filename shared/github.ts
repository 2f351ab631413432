import type { ProjectSettings } from './project.ts'

/** How approved work reaches its target. After `push` alone, someone merges it on the remote. */
export type Route = 'local' | 'local_and_push' | 'push' | 'pull_request'

export function routeFor(
  { landing, push: pushByDefault }: Pick<ProjectSettings, 'landing' | 'push'>,
  { push, openPr }: { push: boolean | null; openPr: boolean | null },
): Route {
  if (openPr ?? (landing === 'pull_request' && push !== false))
    return landing === 'push' ? 'push' : 'pull_request'
  if (landing === 'local') return (push ?? pushByDefault) ? 'local_and_push' : 'local'
  return push === false ? 'local' : 'push'
}

/** A check run or a commit status. `stopped` did not pass, and has no failure that an agent could fix. */
export interface CiCheck {
  name: string
  state: 'pending' | 'passed' | 'failed' | 'stopped' | 'skipped'
  url: string | null
  /** The GitHub Actions job, which has a log. */
  jobId: number | null
  summary: string
}

export type Ci = 'none' | 'pending' | 'success' | 'failure'

/** Success takes a check that passed: no checks, or only skipped ones, are `none`. */
export function ciOf(checks: CiCheck[]): Ci {
  const states = new Set(checks.map(({ state }) => state))
  if (states.has('failed') || states.has('stopped')) return 'failure'
  if (states.has('pending')) return 'pending'
  return states.has('passed') ? 'success' : 'none'
}

/** Where CI is required. Auto-merge may be asked for while CI runs, and is turned off if it fails. */
export function ciAllowsMerge(ci: Ci, auto: boolean): boolean {
  return ci === 'success' || (auto && ci === 'pending')
}

export const MAX_CI_FIXES = 3

/** One time that red CI went to the agent. */
export interface CiFix {
  /** The commit on which these checks failed. */
  commit: string
  failed: string[]
  /** The end of what the agent was given. */
  summary: string
  startedAt: number
  /** The commit that was pushed in answer. */
  fix: string | null
  outcome: 'working' | 'pushed' | 'fixed' | 'failed'
}

/** What pushed work waits for, and whether that is the person. */
export const WAITS = {
  first_check: { text: 'Waits for CI to start', person: false },
  ci: { text: 'Waits for CI', person: false },
  rules: { text: 'Waits for reviewers or branch rules', person: false },
  auto: { text: 'Waits for auto-merge', person: false },
  queue: { text: 'In the merge queue', person: false },
  github: { text: 'Waits for GitHub to answer', person: false },
  base: { text: 'Waits to be merged on the remote', person: false },
  approval: { text: 'Waits for your approval', person: true },
  access: { text: 'GitHub refuses access', person: true },
  red: { text: 'CI failed', person: true },
  update: { text: 'Needs an update from its base', person: true },
  merge: { text: 'Ready to merge', person: true },
}

export type Wait = keyof typeof WAITS

/** A task's work on the remote: a pull request, or with no `number` a branch that was only pushed. */
export interface Published {
  number: number | null
  ci: Ci
  /** The remote has exactly the latest candidate, and that is approved. */
  approved: boolean
  /** Null once it is merged. */
  waitsFor: Wait | null
}

export interface PullRequest {
  remote: string
  branch: string
  /** The head of the branch on the remote, which `checks` are about. */
  pushed: string
  /** `pushed`: there is no pull request. `opening`: GitHub was asked for one, and may have made it. */
  state: 'pushed' | 'opening' | 'open' | 'merged' | 'closed'
  number: number | null
  url: string | null
  checks: CiCheck[]
  /** Why the last look at GitHub failed. `lasting`: waiting will not help. */
  trouble: { message: string; lasting: boolean } | null
  fixes: CiFix[]
}

/** What somebody wrote on a pull request. */
export interface ReviewerComment {
  id: string
  author: string
  /** The file and line, if it is about one. */
  place: string | null
  body: string
}

export interface LandingProposal extends Pick<ProjectSettings, 'landing' | 'requireCi'> {
  reason: string
}
