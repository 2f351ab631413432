import { messageOf, Problem } from '#shared/problem.ts'
import { subscribe } from '../store/feed.ts'
import { find } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import { GitHubProblem } from './client.ts'
import { change, isArmed, publishedOf, pullRequestOf, type PullRequestRecord } from './records.ts'

/** The wait between looks starts at the first, and doubles up to the last for as long as nothing changes. */
const FIRST_WAIT_MS = 5000
const LAST_WAIT_MS = 5 * 60_000

type Look = (pull: PullRequestRecord, signal: AbortSignal) => Promise<void>

interface Watch {
  wait: number
  /** A rate limit holds until then. */
  notBefore: number
  timer?: NodeJS.Timeout
  looking: Promise<unknown>
}

const watches = new Map<number, Watch>()
let running: { abort: AbortController; lookAt: Look } | undefined

function watchOf(taskId: number): Watch {
  const watch = watches.get(taskId) ?? { wait: FIRST_WAIT_MS, notBefore: 0, looking: Promise.resolve() }
  watches.set(taskId, watch)
  return watch
}

/** The task's work, if it waits on the remote. */
function waiting(taskId: number): PullRequestRecord | undefined {
  const task = find('tasks', taskId)
  return task && publishedOf(task)?.waitsFor ? pullRequestOf(taskId) : undefined
}

function schedule(taskId: number, wait: number): void {
  const watch = Object.assign(watchOf(taskId), { wait: Math.max(wait, FIRST_WAIT_MS) })
  clearTimeout(watch.timer)
  if (!running || waiting(taskId)?.state !== 'open') return
  // A rate limit lifts within the hour, whatever its header or the clock says.
  const limited = Math.min(watch.notBefore - Date.now(), 3600_000)
  watch.timer = setTimeout(() => void lookNow(taskId).catch(console.error), Math.max(wait, limited))
}

async function look(taskId: number): Promise<void> {
  const before = running && waiting(taskId)
  if (!running || !before) return
  const [{ signal }, lookAt] = [running.abort, running.lookAt]
  if (before.state === 'pushed') return lookAt(before, signal)
  const watch = watchOf(taskId)
  try {
    await lookAt(before, signal)
    watch.notBefore = 0
  } catch (error) {
    if (signal.aborted || !waiting(taskId)) return
    if (!(error instanceof Problem)) console.error('A pull request could not be read.', error)
    const { refused = false, retryAt = 0 } = error instanceof GitHubProblem ? error : {}
    watch.notBefore = retryAt
    change(before, { trouble: { message: messageOf(error), lasting: refused } })
  }
  const isSame = JSON.stringify(pullRequestOf(taskId)) === JSON.stringify(before)
  schedule(taskId, isSame ? Math.min(watch.wait * 2, LAST_WAIT_MS) : FIRST_WAIT_MS)
}

/** Looks once any look that is under way has ended. */
export function lookNow(taskId: number): Promise<void> {
  const watch = watchOf(taskId)
  const looking = watch.looking.then(() => look(taskId))
  watch.looking = Promise.allSettled([looking])
  return looking
}

/** Something was asked of GitHub, so news is likely. */
export function lookAgainSoon(taskId: number): void {
  schedule(taskId, FIRST_WAIT_MS)
}

/** Branches with no pull request are not polled. They are looked for in the base whenever a task starts. */
export function lookForPushedWork(projectId: number): void {
  const pushed = db.selectFrom('pullRequests').crossJoin('tasks').whereRef('tasks.id', '=', 'taskId')
  const unmerged = pushed
    .select('taskId')
    .where('projectId', '=', projectId)
    .where('state', '=', 'pushed')
    .where('doneAt', 'is', null)
  for (const { taskId } of all(unmerged)) void Promise.allSettled([lookNow(taskId)])
}

/** Forge's only polling. It covers open pull requests, and nothing else. */
export function startWatching(lookAt: Look): void {
  running = { abort: new AbortController(), lookAt }
  for (const { taskId } of all(db.selectFrom('pullRequests').select('taskId').where('state', '=', 'open')))
    schedule(taskId, 0)
  // Auto-merge must go off as soon as its task leaves Review.
  const unsubscribe = subscribe((changes) => {
    for (const moved of changes) {
      if (moved.topic !== 'task' || !moved.moved || moved.card.status === 'review') continue
      const pull = moved.card.facts.published && running && waiting(moved.card.id)
      if (pull && isArmed(pull)) schedule(pull.taskId, 0)
    }
  })
  running.abort.signal.addEventListener('abort', unsubscribe)
}

export async function stopWatching(): Promise<void> {
  running?.abort.abort()
  running = undefined
  for (const { timer } of watches.values()) clearTimeout(timer)
  await Promise.all(watches.values().map(({ looking }) => looking))
  watches.clear()
}
