import { ciOf, type Published, type PullRequest, type Route, routeFor, type Wait } from '#shared/github.ts'
import { touch } from '../store/feed.ts'
import { get, latest, update } from '../store/rows.ts'
import type { Task } from '../store/tables.ts'
import type { Address } from './address.ts'

/** A task has one, from its first push on. */
export interface PullRequestRecord extends PullRequest {
  id: number
  taskId: number
  /** The candidate that Forge pushed last, and its approval. A fix has none. */
  candidateId: number
  landingId: number | null
  /** `pushed` is somebody else's commit, which the task has taken in. */
  theirs: boolean
  repository: Address | null
  /** GitHub's `mergeable_state`. */
  mergeState: string
  /** How Forge has asked for `pushed` to be merged. `held`: that was refused or called off. */
  merging: 'now' | 'auto' | 'queue' | 'held' | null
  /** The commit whose red CI has gone to the agent or the person. */
  answered: string | null
  /** The message that asked the agent for the latest fix. */
  fixMessageId: number | null
  sentComments: string[]
}

export function pullRequestOf(taskId: number): PullRequestRecord | undefined {
  return latest('pullRequests', taskId)
}

export function change({ id, taskId }: PullRequestRecord, values: Partial<PullRequestRecord>): void {
  update('pullRequests', id, values)
  touch(taskId)
}

/** A child lands on its parent's branch. Work that may have an open pull request lands only through it. */
export function routeOf(task: Task): Route {
  if (task.parentId !== null) return 'local'
  const state = pullRequestOf(task.id)?.state
  if (state === 'open' || state === 'opening') return 'pull_request'
  return routeFor(get('projects', task.projectId).settings, task)
}

export function landsOnRemote(route: Route): boolean {
  return route === 'push' || route === 'pull_request'
}

/** CI on its pull request will stand as a required check. */
export function requiresCi(task: Task): boolean {
  return routeOf(task) === 'pull_request' && get('projects', task.projectId).settings.requireCi
}

/** The remote has the task's latest candidate, and no more work has begun. */
export function isUpToDate({ taskId, candidateId, theirs }: PullRequestRecord): boolean {
  return !theirs && get('tasks', taskId).candidateOpen && latest('candidates', taskId)?.id === candidateId
}

export function isApproved(pull: PullRequestRecord): boolean {
  return pull.landingId !== null && isUpToDate(pull)
}

export function takeBackApproval(taskId: number): void {
  const pull = pullRequestOf(taskId)
  if (pull) change(pull, { landingId: null })
}

/** The approval lets Forge merge on green CI, with no person to ask for it. */
export function mergesByItself({ landingId, merging }: PullRequestRecord): boolean {
  if (landingId === null || merging === 'held') return false
  return ['gate', 'agent'].includes(get('landings', landingId).authority.by)
}

export function isArmed({ merging }: PullRequestRecord): boolean {
  return merging === 'auto' || merging === 'queue'
}

function waitOf(task: Task, pull: PullRequestRecord, approved: boolean): Wait {
  const { state, trouble, mergeState, merging, fixes } = pull
  const ci = ciOf(pull.checks)
  const tryingFix = isUpToDate(pull) && fixes.at(-1)?.outcome === 'pushed'
  if (!approved && !tryingFix) return 'approval'
  if (state === 'pushed') return 'base'
  if (trouble) return trouble.lasting ? 'access' : 'github'
  if (mergeState === 'dirty') return 'update'
  if (merging === 'auto' || merging === 'queue') return merging
  if (jobsAreRunning(pull)) return 'ci'
  if (ci === 'failure') return 'red'
  if (ci === 'pending') return 'ci'
  if (ci === 'none' && (!approved || requiresCi(task) || mergesByItself(pull))) return 'first_check'
  if (mergeState === 'behind') return 'update'
  if (mergeState === 'unknown') return 'github'
  return mergeState === 'clean' || mergeState === 'has_hooks' ? 'merge' : 'rules'
}

/** More logs may yet come, so a failure waits for them. */
export function jobsAreRunning({ checks }: PullRequestRecord): boolean {
  return checks.some(({ state, jobId }) => state === 'pending' && jobId !== null)
}

export function publishedOf(task: Task): Published | null {
  const pull = task.baseCommit === null ? undefined : pullRequestOf(task.id)
  if (!pull) return null
  const { state, number } = pull
  const ci = ciOf(pull.checks)
  if (state === 'merged') return { number, ci, approved: pull.landingId !== null, waitsFor: null }
  const handedOver = state === 'pushed' && pull.landingId !== null
  if (task.doneAt !== null || !(state === 'open' || handedOver)) return null
  const approved = isApproved(pull)
  return { number, ci, approved, waitsFor: waitOf(task, pull, approved) }
}
