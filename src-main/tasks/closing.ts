import { withdraw } from '../decisions/decisions.ts'
import { pullRequestOf } from '../github/records.ts'
import { offersToRetryLanding } from '../landing/recall.ts'
import { activeOperations, cancel, enqueue } from '../operations/queue.ts'
import { touch } from '../store/feed.ts'
import { remove, update } from '../store/rows.ts'
import type { Task } from '../store/tables.ts'
import { carryIntoTree, withdrawFromTree } from '../tree/tasks.ts'
import { note } from './activity.ts'
import { behaviourOf, childrenOf, isClosed, parentOf } from './behaviour.ts'
import { breakOff, halt } from './commands.ts'
import { allow } from './facts.ts'
import { unsentMessages } from './messages.ts'

function cancelWithChildren(task: Task): void {
  for (const child of childrenOf(task.id)) {
    if (isClosed(child) || behaviourOf(task).borrows?.(task, child)) continue
    cancelWithChildren(child)
    update('tasks', child.id, { cancelledWithParent: true })
  }
  halt(task.id, 'cancel')
  const pull = pullRequestOf(task.id)
  if (pull?.state === 'open')
    note(task.id, 'landing', `Pull request #${pull.number} stays open, and Forge will not merge it`)
  if (task.baseCommit !== null) enqueue('cleanup', task, {})
  withdrawFromTree(task)
}

export function cancelTask(taskId: number): void {
  cancelWithChildren(allow(taskId, 'cancel'))
}

/** A child that outlives its parent lands where the parent would have, for which it has no approval yet. */
export function release({ id, targetBranch }: Task, parent: Task): void {
  cancel(activeOperations(id).filter(({ kind }) => kind === 'land'))
  withdraw(id, `#${parent.number} is closed`, offersToRetryLanding)
  update('tasks', id, { parentId: null, targetBranch: targetBranch && parent.targetBranch })
  touch(id)
}

export function restoreTask(taskId: number): void {
  const task = allow(taskId, 'restore')
  const parent = parentOf(task)
  if (parent && isClosed(parent)) release(task, parent)
  // Without its tasks, a coordinator would take the part that had landed for the whole.
  for (const { id, cancelledWithParent } of childrenOf(taskId)) {
    if (cancelledWithParent && task.role === 'coordinator') update('tasks', id, { intent: 'stop' })
    update('tasks', id, { cancelledWithParent: null })
    touch(id)
  }
  update('tasks', taskId, { intent: 'none', cancelledWithParent: null })
  touch(taskId)
}

/** Done, with what it landed if it landed anything. */
export function finish(task: Task, landedCommit: string | null): void {
  update('tasks', task.id, { doneAt: Date.now(), landedCommit, conflicts: null })
  breakOff(task.id, 'The task is done')
  for (const child of childrenOf(task.id)) if (!isClosed(child)) release(child, task)
  for (const { id } of unsentMessages(task.id)) remove('messages', id)
  carryIntoTree(task.id)
  enqueue('cleanup', task, {})
}
