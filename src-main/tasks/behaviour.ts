import type { DecisionRequest } from '#shared/decision.ts'
import type { TaskFacts, TaskKind } from '#shared/task.ts'
import { find } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import type { Rows, Task } from '../store/tables.ts'

/** What a kind of task that is no card adds to the one work loop. Each hook runs inside a transaction. */
export interface Behaviour {
  /** The name that it wants for its branch. */
  branch?(task: Task): string
  /** What the agent is to do and to know in the task's present role. */
  assignment?(task: Task): string
  /** A turn has completed, in any role but the implementer's. */
  afterAssignment?(task: Task, reply: string): void
  /** Runs whenever the task or one of its children is touched. Says whether it changed any record. */
  advance?(task: Task, facts: TaskFacts): boolean
  /** The latest revision of one of its documents was approved. */
  approved?(task: Task, revision: Rows['planRevisions']): void
  /** Its own candidate has no failed required check. */
  checked?(task: Task, candidate: Rows['candidates']): void
  /** The person has allowed beforehand that it reaches the base. */
  mayMerge?(task: Task): boolean
  /** The child may land on its branch with no review. */
  takesOnChecks?(parent: Task, child: Task): boolean
  /** The child was there before it, and is not cancelled with it. */
  borrows?(parent: Task, child: Task): boolean
  /** What to ask when its branch has nothing to review, if the usual words do not fit. */
  unchanged?(task: Task): DecisionRequest
  /** What the implementer of a child is told besides its task. */
  briefChild?(parent: Task): string | false
  childChecked?(parent: Task, candidate: Rows['candidates']): void
}

let behaviours: Partial<Record<TaskKind, Behaviour>> = {}

export function setBehaviours(known: typeof behaviours): void {
  behaviours = known
}

export function behaviourOf(task: Task | undefined): Behaviour {
  return (task && behaviours[task.kind]) ?? {}
}

export function parentOf({ parentId }: Task): Task | undefined {
  return parentId === null ? undefined : find('tasks', parentId)
}

export function childrenOf(taskId: number): Task[] {
  return all(db.selectFrom('tasks').selectAll().where('parentId', '=', taskId).orderBy('number'))
}

export function isClosed({ doneAt, intent }: Task): boolean {
  return doneAt !== null || intent === 'cancel'
}

/** Its work can reach the base with no person's review. */
export function landsUnreviewed(task: Task): boolean {
  const top = parentOf(task) ?? task
  return task.involvement === 'autonomous' || (behaviourOf(top).mayMerge?.(top) ?? false)
}

/** Nobody is expected to be there, so what would wait for a person is dealt with or set aside. */
export function isUnattended(task: Task): boolean {
  return task.involvement === 'autonomous' && parentOf(task)?.kind === 'autopilot'
}
