import type { Choice, Decision, DecisionOption, DecisionRequest, Resolution } from '#shared/decision.ts'
import { touch } from '../store/feed.ts'
import { insert, ofTask, update } from '../store/rows.ts'
import { all } from '../store/store.ts'
import type { DecisionRecord, Task } from '../store/tables.ts'
import { record } from '../tasks/activity.ts'

export const CANCEL: DecisionOption = { label: 'Cancel the work', choice: { action: 'cancel' } }

/** Lets the person answer with a message to the agent, if the task has one. */
export function replyBox({ mode, role }: Task): DecisionRequest['words'] {
  return mode === 'agent' && role !== 'coordinator'
    ? { placeholder: 'Tell the agent what to do…', choice: { action: 'reply' } }
    : undefined
}

/** Opens a Decision. The task needs a person until it is settled. */
export function raise(
  taskId: number,
  request: DecisionRequest,
  subject: string | null = null,
): DecisionRecord {
  touch(taskId)
  return insert('decisions', { taskId, request, subject, granted: false, createdAt: Date.now() })
}

export function settle({ id, taskId, request }: DecisionRecord, resolution: Resolution): void {
  update('decisions', id, { resolution, resolvedAt: Date.now() })
  record(taskId, { type: 'decision', request: { title: request.title, detail: request.detail }, resolution })
  touch(taskId)
}

export function openDecisions(taskId: number): DecisionRecord[] {
  return all(ofTask('decisions', taskId).where('resolvedAt', 'is', null).orderBy('id'))
}

/** Picks the Decisions that have an option with this action. */
export function offering(action: Choice['action']): (decision: DecisionRecord) => boolean {
  return ({ request }) => request.options.some(({ choice }) => choice.action === action)
}

/** Closes the open Decisions that `which` picks, as they no longer ask anything. */
export function withdraw(
  taskId: number,
  answer: string,
  which = (_decision: DecisionRecord): boolean => true,
): void {
  for (const decision of openDecisions(taskId).filter(which)) settle(decision, { by: 'withdrawn', answer })
}

export function shown({ id, taskId, createdAt, request }: DecisionRecord): Decision {
  return { ...request, id, taskId, createdAt }
}
