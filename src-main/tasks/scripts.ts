import type { MethodName } from '#shared/contract/index.ts'
import { Problem } from '#shared/problem.ts'
import { get } from '../store/rows.ts'
import { landsUnreviewed } from './behaviour.ts'

const HARMLESS = new Set<MethodName>([
  'task.stop',
  'task.activity',
  'task.diff',
  'task.wait',
  'autopilot.report',
])

/** To steer a task that lands with no review is to approve its work, which only the window may. */
export function confineScript(method: MethodName, input: object): void {
  if (HARMLESS.has(method) || !('taskId' in input) || typeof input.taskId !== 'number') return
  const task = get('tasks', input.taskId)
  if (landsUnreviewed(task)) {
    throw new Problem(
      `Task #${task.number} can land without your review, so a script can only read or stop it. Use the Forge window.`,
    )
  }
}
