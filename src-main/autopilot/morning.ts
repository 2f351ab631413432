import type { ItemState } from '#shared/autopilot.ts'
import { isBusy } from '#shared/rules.ts'
import { enqueue } from '../operations/queue.ts'
import { publish, touch } from '../store/feed.ts'
import { get, update } from '../store/rows.ts'
import type { Task } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { childrenOf } from '../tasks/behaviour.ts'
import { finish } from '../tasks/closing.ts'
import { breakOff, halt } from '../tasks/commands.ts'
import { factsOf } from '../tasks/facts.ts'
import { restoreSettings } from './picked.ts'
import { failuresOf, type NightRow, statesOf } from './records.ts'

/** Leaves a task that did not land to the person. */
function handOver(night: NightRow, child: Task, state: ItemState | undefined): void {
  update('tasks', child.id, { involvement: 'standard' })
  touch(child.id)
  if (child.intent === 'cancel') return
  const isUntouched = child.baseCommit === null && !isBusy(factsOf(child))
  if (state !== 'blocked' && child.intent !== 'none') halt(child.id, 'stop')
  if (!isUntouched) return
  // It has nothing on the night's branch, so it is an ordinary card again.
  update('tasks', child.id, { parentId: null })
  const before = night.items.find(({ taskId }) => taskId === child.id)?.before
  if (before) restoreSettings(child.id, before)
}

/** Writes down how each task stands, hands the open ones to the person, and puts the branch up for review. */
export function endNight(night: NightRow, stoppedBecause: string | null): void {
  const task = get('tasks', night.taskId)
  const states = statesOf(night)
  const items = night.items.map((item) => {
    const state = states.get(item.taskId)
    return {
      ...item,
      failures: failuresOf(get('tasks', item.taskId)),
      outcome:
        state === 'landed' || state === 'blocked' || state === 'skipped' ? state : ('unfinished' as const),
    }
  })
  update('nights', night.id, { items, phase: 'ended', stoppedBecause, endedAt: Date.now() })
  for (const child of childrenOf(task.id).filter(({ doneAt }) => doneAt === null))
    handOver(night, child, states.get(child.id))
  publish({ topic: 'projects' })
  // Whatever the morning's checks say, no agent spends more without a person.
  update('tasks', task.id, { role: 'implementer', spendLimitUsd: 0 })
  if (task.intent === 'cancel') return
  note(task.id, 'agent', `The night has ended. ${stoppedBecause ?? ''}`.trim())
  const noneBegan = childrenOf(task.id).every(({ baseCommit }) => baseCommit === null)
  if (noneBegan && !factsOf(task).hasWorktree) return finish(task, null)
  breakOff(task.id, 'The night has ended')
  update('tasks', task.id, { intent: 'start' })
  enqueue('capture', task, { for: 'files' })
}
