import { shortId } from '#shared/format.ts'
import { ciOf } from '#shared/github.ts'
import { fetchBranch, fetchIfThere } from '../git/remote.ts'
import { activeOperations, enqueue, type Finish } from '../operations/queue.ts'
import { get } from '../store/rows.ts'
import { transaction } from '../store/store.ts'
import { note } from '../tasks/activity.ts'
import { factsOf } from '../tasks/facts.ts'
import { readChecks } from './checks.ts'
import { findInBase, recordEnd } from './ending.ts'
import { answerCi } from './fixes.ts'
import { holdMerge, PULL, reach, readQueue } from './merge.ts'
import { change, isApproved, isArmed, mergesByItself, type PullRequestRecord, requiresCi } from './records.ts'

function isAtRest(taskId: number): boolean {
  const task = get('tasks', taskId)
  return task.status === 'review' && factsOf(task).step === null
}

/** Records what was found, unless the record has moved on while Forge was looking. */
function conclude(seen: PullRequestRecord, finish: Finish): boolean {
  const unchanged = JSON.stringify(get('pullRequests', seen.id)) === JSON.stringify(seen)
  if (unchanged && finish) transaction(finish)
  return unchanged
}

function mergeIfAllowed(pull: PullRequestRecord): void {
  const task = get('tasks', pull.taskId)
  if (!pull.landingId || !mergesByItself(pull) || factsOf(task).published?.waitsFor !== 'merge') return
  enqueue('land', task, { landingId: pull.landingId, merge: { auto: false, override: false } })
}

async function lookAtBranch(pull: PullRequestRecord, signal: AbortSignal): Promise<void> {
  const { projectId, targetBranch } = get('tasks', pull.taskId)
  await fetchBranch(
    get('projects', projectId).path,
    { remote: pull.remote, branch: targetBranch ?? '' },
    signal,
  )
  conclude(pull, await findInBase(pull))
}

/** One look at an open pull request, and whatever follows from it. */
async function lookAtPullRequest(before: PullRequestRecord, signal: AbortSignal): Promise<void> {
  const { id, taskId, pushed } = before
  // Half-way through a push or a merge, GitHub and the record disagree.
  if (activeOperations(taskId).some(({ kind }) => kind === 'land' || kind === 'push')) return
  const github = await reach(before, signal)
  const { data } = await github.request(PULL, github.it)
  if (data.state !== 'open') return void conclude(before, await recordEnd(before, data, signal))

  // GitHub can name the old head for a while after a push, so git has the last word.
  const { path } = get('projects', get('tasks', taskId).projectId)
  const lags = data.head.sha !== pushed
  const overtaken = lags && (await fetchIfThere(path, before, signal)) !== pushed
  const checks = await readChecks(github, pushed)
  const task = get('tasks', taskId)
  const turnedRed = requiresCi(task) && ciOf(checks) === 'failure' && ciOf(before.checks) !== 'failure'
  const isWanted = !overtaken && !turnedRed && isApproved(before) && task.status === 'review'
  if (isArmed(before) && !isWanted) await holdMerge(before, signal)
  const armed = isArmed(before) && isWanted
  const queued = armed && (await readQueue(github, data.node_id)).isInMergeQueue
  const dropped = armed && !queued && !data.auto_merge
  const found = { checks, mergeState: lags ? 'unknown' : data.mergeable_state, trouble: null }
  const isNews = JSON.stringify({ ...before, ...found }) !== JSON.stringify(before)
  // A merge that ends between two of these requests also looks like leaving the queue.
  const again = dropped && (await github.request(PULL, github.it)).data
  if (again && again.state !== 'open') return void conclude(before, await recordEnd(before, again, signal))

  const recorded = conclude(before, () => {
    if (isNews) change(before, found)
    if (queued && before.merging === 'auto') change(before, { merging: 'queue' })
    if (isArmed(before) && (dropped || !isWanted)) change(before, { merging: 'held' })
    if (dropped) note(taskId, 'landing', 'GitHub will no longer merge it by itself', { tone: 'warn' })
    if (ciOf(checks) === 'success' && ciOf(before.checks) !== 'success')
      note(taskId, 'check', 'CI passed on', { code: shortId(pushed), tone: 'pass' })
    if (overtaken && isAtRest(taskId)) enqueue('pull', get('tasks', taskId), {})
  })
  if (!recorded || overtaken || !isAtRest(taskId)) return
  const pull = get('pullRequests', id)
  const answer = await answerCi(github, pull)
  if (isAtRest(taskId) && conclude(pull, answer) && isAtRest(taskId))
    transaction(() => mergeIfAllowed(get('pullRequests', id)))
}

export function lookAtRemote(pull: PullRequestRecord, signal: AbortSignal): Promise<void> {
  return pull.state === 'open' ? lookAtPullRequest(pull, signal) : lookAtBranch(pull, signal)
}
