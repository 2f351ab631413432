import { awaitsReview } from '#shared/rules.ts'
import { withdraw } from '../decisions/decisions.ts'
import { pullRequestOf } from '../github/records.ts'
import { offersToRetryLanding } from '../landing/recall.ts'
import { activeOperations, cancel, enqueue } from '../operations/queue.ts'
import { touch } from '../store/feed.ts'
import { remove, update } from '../store/rows.ts'
import type { Task } from '../store/tables.ts'
import { carryIntoTree, returnToTree, withdrawFromTree } from '../tree/tasks.ts'
import { note } from './activity.ts'
import { behaviourOf, childrenOf, isClosed, parentOf } from './behaviour.ts'
import { breakOff, halt } from './commands.ts'
import { allow, factsOf } from './facts.ts'
import { unsentMessages } from './messages.ts'

function cancelWithChildren(task: Task): void {
  for (const child of childrenOf(task.id)) {
    if (isClosed(child) || behaviourOf(task).borrows?.(task, child)) continue
    cancelWithChildren(child)
    update('tasks', child.id, { cancelledWithParent: true })
  }
  const inReview = task.kind === 'task' && awaitsReview(factsOf(task))
  halt(task.id, 'cancel')
  const pull = pullRequestOf(task.id)
  if (pull?.state === 'open')
    note(task.id, 'landing', `Pull request #${pull.number} stays open, and Forge will not merge it`)
  if (task.baseCommit !== null) enqueue('cleanup', task, {})
  update('tasks', task.id, { lastCancel: { inReview, activatedId: withdrawFromTree(task) } })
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

/** One that awaited review does so again, with its worktree. It is stopped, so no agent or landing follows. */
function reopen(task: Task, intent: 'none' | 'stop'): void {
  const inReview = task.lastCancel?.inReview
  update('tasks', task.id, { intent: inReview ? 'stop' : intent, cancelledWithParent: null })
  if (inReview) enqueue('prepare', task, {})
  returnToTree(task)
}

export function restoreTask(taskId: number): void {
  const task = allow(taskId, 'restore')
  const parent = parentOf(task)
  if (parent && isClosed(parent)) release(task, parent)
  // Without its tasks, a coordinator would take the part that had landed for the whole.
  for (const child of childrenOf(taskId)) {
    if (child.cancelledWithParent && task.role === 'coordinator') reopen(child, 'stop')
    else update('tasks', child.id, { cancelledWithParent: null })
    touch(child.id)
  }
  reopen(task, 'none')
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
