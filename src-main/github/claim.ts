import { enqueue } from '../operations/queue.ts'
import type { StoredCandidate } from '../reviews/current.ts'
import { get, ofTask } from '../store/rows.ts'
import { first } from '../store/store.ts'
import { isApproved, isUpToDate, pullRequestOf } from './records.ts'

/**
 * Says whether the pull request has a claim on a checked candidate, so that no gate or agent approves it yet:
 * a fix for red CI is pushed first, and what others pushed waits for a person.
 */
export function claimCandidate({ id: candidateId, taskId }: StoredCandidate): boolean {
  const pull = pullRequestOf(taskId)
  if (!pull) return false
  if (pull.theirs || isApproved(pull)) return true
  const outcome = pull.state === 'open' && pull.fixes.at(-1)?.outcome
  if (outcome === 'pushed') return isUpToDate(pull)
  // What the person has asked for since is more than a fix, and is reviewed before it is pushed.
  const steered = ofTask('messages', taskId).where('from', '=', 'person').where('id', '>', pull.fixMessageId)
  if (outcome !== 'working' || pull.candidateId === candidateId || first(steered)) return false
  enqueue('push', get('tasks', taskId), { candidateId })
  return true
}
