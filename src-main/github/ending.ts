import { shortId } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import { AUTHORITY_LABELS } from '#shared/review.ts'
import { CANCEL, raise, withdraw } from '../decisions/decisions.ts'
import { resolveRef } from '../git/refs.ts'
import { commitHolding, fetchBranch } from '../git/remote.ts'
import { afterLanding } from '../landing/land.ts'
import type { Finish } from '../operations/queue.ts'
import { get, insert, ofTask, update } from '../store/rows.ts'
import { first } from '../store/store.ts'
import { note } from '../tasks/activity.ts'
import { change, type PullRequestRecord } from './records.ts'
import { targetOf, targetTip } from './target.ts'

/** The work is in the remote's base, as `result` if that is known. `head` is the commit that went in. */
export function recordMerge(pull: PullRequestRecord, head: string, result: string | null): void {
  const { id, taskId, number, landingId, merging } = pull
  const task = get('tasks', taskId)
  if (get('pullRequests', id).state === 'merged' || task.doneAt !== null) return
  const asked = head === pull.pushed && merging !== null && merging !== 'held'
  const candidateId = first(ofTask('candidates', taskId).where('commit', '=', head))?.id ?? pull.candidateId
  const external = {
    taskId,
    candidateId,
    message: task.title,
    authority: { by: 'external', override: null },
  } as const
  const landing = asked && landingId ? get('landings', landingId) : insert('landings', external)
  update('landings', landing.id, { result, landedAt: Date.now() })
  change(pull, { state: 'merged', trouble: null })
  const what = number ? `Pull request #${number}` : pull.branch
  note(taskId, 'landing', `${what} was merged into ${task.targetBranch}${result ? ' as' : ''}`, {
    code: result ? shortId(result) : undefined,
    aside: AUTHORITY_LABELS[landing.authority.by],
    tone: 'pass',
  })
  afterLanding(task, result)
}

export function recordClose(pull: PullRequestRecord, by: 'person' | 'external'): void {
  const { id, taskId, number } = pull
  if (get('pullRequests', id).state !== 'open') return
  change(pull, { state: 'closed', landingId: null, merging: null, trouble: null })
  withdraw(taskId, 'The pull request was closed', ({ request }) => request.kind === 'failure')
  if (by === 'person') return note(taskId, 'landing', `You closed pull request #${number}`)
  const title = `Pull request #${number} was closed on GitHub`
  note(taskId, 'landing', title, { aside: 'outside Forge', tone: 'warn' })
  if (get('tasks', taskId).status !== 'review') return
  const why = 'It was not merged. The work is kept, and approving it again opens a new pull request.'
  raise(taskId, {
    kind: 'notice',
    title,
    why,
    options: [{ label: 'Review it again', choice: { action: 'dismiss' } }, CANCEL],
  })
}

interface Ended {
  merged: boolean
  merge_commit_sha: string | null
  head: { sha: string }
  base: { ref: string }
}

/** A merge counts once it has been fetched, so that whatever waited for the task starts from it. */
export async function recordEnd(pull: PullRequestRecord, ended: Ended, signal: AbortSignal): Promise<Finish> {
  if (!ended.merged) return () => recordClose(pull, 'external')
  const { path } = get('projects', get('tasks', pull.taskId).projectId)
  await fetchBranch(path, { remote: pull.remote, branch: ended.base.ref }, signal)
  const result = ended.merge_commit_sha
  if (result && !(await resolveRef(path, `${result}^{commit}`)))
    throw new Problem(`The pull request is merged, but ${pull.remote} does not have ${shortId(result)} yet.`)
  return () => recordMerge(pull, ended.head.sha, result)
}

/** A branch with no pull request is merged once the base, as last fetched, has its work. */
export async function findInBase(pull: PullRequestRecord): Promise<Finish> {
  const task = get('tasks', pull.taskId)
  const project = get('projects', task.projectId)
  if (!targetOf(project, task).remote) return
  const work = { commit: pull.pushed, base: get('candidates', pull.candidateId).base }
  const result = await commitHolding(project.path, work, await targetTip(project, task))
  if (result) return () => recordMerge(pull, pull.pushed, result)
}
