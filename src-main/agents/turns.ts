import type { Usage } from '#shared/agent.ts'
import type { Role } from '#shared/task.ts'
import { get, ofTask, update } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import type { Turn } from '../store/tables.ts'
import { record } from '../tasks/activity.ts'

export const NO_USAGE: Usage = { inputTokens: 0, outputTokens: 0, costUsd: null }

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    costUsd: a.costUsd === null && b.costUsd === null ? null : (a.costUsd ?? 0) + (b.costUsd ?? 0),
  }
}

/** The turns of the task's own conversations, oldest first. */
export function turnsOf(taskId: number): Turn[] {
  return all(ofTask('turns', taskId).where('seq', 'is not', null).orderBy('id'))
}

/** Those of the turns that were taken in the role. */
export function turnsAs(taskId: number, role: Role): Turn[] {
  const runs = db.selectFrom('runs').select('id').where('taskId', '=', taskId).where('role', '=', role)
  return all(ofTask('turns', taskId).where('runId', 'in', runs).orderBy('id'))
}

/** Changes a turn, and writes its header in the activity to match. */
export function recordTurn(turnId: number, changes: Partial<Turn>): void {
  const turn = { ...get('turns', turnId), ...changes }
  const { taskId, outcome, checkpoint, startedAt, endedAt } = turn
  const number = turnsOf(taskId).filter(({ id }) => id < turnId).length + 1
  const durationMs = endedAt === null ? null : endedAt - startedAt
  const header = {
    type: 'turn',
    number,
    usage: addUsage(NO_USAGE, turn),
    outcome,
    durationMs,
    checkpoint,
  } as const
  update('turns', turnId, { ...changes, seq: record(taskId, header, turn.seq ?? undefined) })
}
