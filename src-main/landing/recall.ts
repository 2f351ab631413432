import { withdraw } from '../decisions/decisions.ts'
import { pullRequestOf, takeBackApproval } from '../github/records.ts'
import { lookAgainSoon } from '../github/watch.ts'
import { activeOperations, cancel } from '../operations/queue.ts'
import { find, get, latest, ofTask } from '../store/rows.ts'
import { first } from '../store/store.ts'
import type { DecisionRecord, Landing } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { behaviourOf, parentOf } from '../tasks/behaviour.ts'

/** An authority that is not a person's own holds only for as long as the setting, and the verdict, that gave it. */
export function isAuthorised({ taskId, authority }: Landing): boolean {
  const task = get('tasks', taskId)
  const parent = parentOf(task)
  switch (authority.by) {
    case 'agent': {
      const standing = ofTask('reviews', taskId).where('kind', '=', 'agent').where('stale', '=', false)
      return task.involvement === 'autonomous' && first(standing) !== undefined
    }
    case 'gate':
      return behaviourOf(task).mayMerge?.(task) ?? false
    case 'checks':
      return (parent && behaviourOf(parent).takesOnChecks?.(parent, task)) ?? false
    case 'person':
    case 'external':
      return true
  }
}

export function offersToRetryLanding({ request }: DecisionRecord): boolean {
  return request.options.some(
    ({ choice }) => choice.action === 'retry' && find('operations', choice.operationId)?.kind === 'land',
  )
}

/** Calls off the task's landing if a change of settings or of the task has taken its authority away. */
export function recallLanding(taskId: number): void {
  const landing = latest('landings', taskId)
  if (!landing || landing.landedAt !== null || isAuthorised(landing)) return
  const queued = activeOperations(taskId).filter(({ kind }) => kind === 'land')
  // One that was cut short still has to find out whether it happened.
  cancel(queued.filter(({ state, attempts }) => state === 'running' || attempts === 0))
  withdraw(taskId, 'It now needs your review', offersToRetryLanding)
  const published = pullRequestOf(taskId)?.landingId === landing.id
  if (published) {
    takeBackApproval(taskId)
    lookAgainSoon(taskId)
  }
  if (published || queued.length > 0)
    note(taskId, 'landing', 'The landing was called off, as it now needs your review')
}
