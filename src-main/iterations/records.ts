import { ALLOWED, type Changeable, type Lifecycle, LIFECYCLE_LABELS, TRANSITIONS } from '#shared/iteration.ts'
import { SUBJECT_NAMES } from '#shared/plan.ts'
import { Problem } from '#shared/problem.ts'
import { publish, touch } from '../store/feed.ts'
import { get, latest, update } from '../store/rows.ts'
import type { Rows } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'

export type IterationRecord = Rows['iterations']

export function iterationOf(taskId: number): IterationRecord {
  const iteration = latest('iterations', taskId)
  if (!iteration) throw new Problem("That task is not a feature's iteration.")
  return iteration
}

/** The only way in which a lifecycle changes. */
export function moveTo(taskId: number, next: Lifecycle): void {
  const { id, lifecycle, history } = iterationOf(taskId)
  if (!TRANSITIONS[lifecycle].includes(next))
    throw new Error(`An Iteration cannot go from ${lifecycle} to ${next}`)
  update('iterations', id, { lifecycle: next, history: [...history, { lifecycle: next, at: Date.now() }] })
  note(taskId, 'plan', `Stage: ${LIFECYCLE_LABELS[next]}`)
  touch(taskId)
  publish({ topic: 'tree', projectId: get('tasks', taskId).projectId })
}

export function requireAllowed(taskId: number, change: Exclude<Changeable, 'iteration'>): void {
  const { lifecycle } = iterationOf(taskId)
  if (ALLOWED[lifecycle].includes(change)) return
  const name = change === 'artifacts' ? change : SUBJECT_NAMES[change]
  throw new Problem(`The ${name} cannot be changed in ${LIFECYCLE_LABELS[lifecycle]}.`)
}
