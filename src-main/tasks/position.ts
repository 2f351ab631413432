import { Problem } from '#shared/problem.ts'
import type { Status } from '#shared/task.ts'
import { touch } from '../store/feed.ts'
import { get, update } from '../store/rows.ts'
import { db, one, run } from '../store/store.ts'

/** Room for sixteen cards to be put in turn between the same two, before any other has to move. */
const GAP = 2 ** 16

function highest(projectId: number, status: Status, below = Number.MAX_SAFE_INTEGER): number | null {
  const column = db.selectFrom('tasks').where('projectId', '=', projectId).where('status', '=', status)
  return one(
    column.where('position', '<', below).select(({ fn }) => fn.max<number | null>('position').as('position')),
  ).position
}

/** Where a card that enters the column goes: on top of finished work, and under all other. */
export function entryPosition(projectId: number, status: Status): number {
  return status === 'done' || status === 'cancelled' ? -Date.now() : (highest(projectId, status) ?? 0) + GAP
}

export function reorder(taskId: number, aboveId: number | null): void {
  const { projectId, status } = get('tasks', taskId)
  touch(taskId, { moved: true })
  if (aboveId === null) return update('tasks', taskId, { position: (highest(projectId, status) ?? 0) + GAP })
  const under = get('tasks', aboveId)
  if (under.projectId !== projectId || under.status !== status)
    throw new Problem('That card has left the column.')
  const over = highest(projectId, status, under.position) ?? under.position - 2 * GAP
  const crowded = under.position - over < 2
  if (crowded) {
    const column = db.updateTable('tasks').where('projectId', '=', projectId).where('status', '=', status)
    run(column.where('position', '>=', under.position).set((eb) => ({ position: eb('position', '+', GAP) })))
  }
  update('tasks', taskId, { position: Math.floor((over + under.position + (crowded ? GAP : 0)) / 2) })
}
