import { sql } from 'kysely'
import type { Result } from '#shared/contract/index.ts'
import { type Board, type Card, COLUMNS, type InboxItem, type Status, STATUSES } from '#shared/task.ts'
import { openDecisions, shown } from '../decisions/decisions.ts'
import { get } from '../store/rows.ts'
import { inSlices, pagesOf } from '../store/slices.ts'
import { all, db, one } from '../store/store.ts'
import { cardOf } from './card.ts'
import { YES } from './refresh.ts'

/** As many as a tall window shows in one column. */
const FIRST_CARDS = 12

export function cardsOf(ids: number[]): Card[] {
  return all(db.selectFrom('tasks').selectAll().where('id', 'in', ids)).map((task) => cardOf(task))
}

/**
 * The numbers, by id, of the tasks whose number, title or goal has every word.
 * It is not SQL, whose LIKE knows only ASCII's cases.
 */
async function matching(projectId: number, words: string[]): Promise<Map<number, number>> {
  const texts = db
    .selectFrom('tasks')
    .select(['id', 'number', sql<string>`'#' || number || ' ' || title || ' ' || goal`.as('text')])
    .where('projectId', '=', projectId)
  const numbers = new Map<number, number>()
  await inSlices(pagesOf(texts, 'number'), (page) => {
    for (const { id, number, text } of page) {
      const lower = text.toLowerCase()
      if (words.every((word) => lower.includes(word))) numbers.set(id, number)
    }
  })
  return numbers
}

function idsIn(projectId: number, status: Status, featureId?: number): number[] {
  const column = db
    .selectFrom('tasks')
    .select('id')
    .where('projectId', '=', projectId)
    .where('status', '=', status)
    .where((eb) => eb.and({ kind: 'task', featureId }))
  // One row of JSON is several times quicker to read than a row for each task.
  const ids = db
    .selectFrom(column.orderBy('position').as('column'))
    .select(sql<string>`json_group_array(id)`.as('ids'))
  return JSON.parse(one(ids).ids) as number[]
}

export async function boardOf(projectId: number, filter: string, featureId?: number): Promise<Board> {
  const words = filter.toLowerCase().match(/\S+/g)
  const found = words && (await matching(projectId, words))
  const ids = Object.fromEntries(
    STATUSES.map((status) => [
      status,
      idsIn(projectId, status, featureId).filter((id) => !found || found.has(id)),
    ]),
  ) as Board['ids']
  const cards = cardsOf(COLUMNS.flatMap((column) => ids[column].slice(0, FIRST_CARDS)))
  if (!found) return { ids, cards }
  const number = Number(filter.replace('#', ''))
  const named = Object.values(ids).flatMap((column) => column.filter((id) => found.get(id) === number))
  const others = [...cards, ...cardsOf(ids.cancelled.slice(0, FIRST_CARDS))]
  return { ids, cards: [...cardsOf(named), ...others.filter((card) => card.number !== number)] }
}

export function graphOf(projectId: number): Result<'graph'> {
  const links = db
    .selectFrom('tasks')
    .innerJoin('dependencies', 'taskId', 'tasks.id')
    .where('projectId', '=', projectId)
    .where('status', 'in', ['todo', 'queued', 'working', 'needs_you', 'review'])
  const ends = links.select('taskId as id').union(links.select('afterId as id'))
  const edges = all(links.select(['afterId', 'taskId']).orderBy('taskId'))
  return {
    tasks: all(db.selectFrom('tasks').select(['id', 'number', 'title', 'status']).where('id', 'in', ends)),
    edges: edges.map(({ afterId, taskId }) => [afterId, taskId]),
  }
}

/** Decisions hold agents up, so they come before reviews. Within each, what has waited longest is first. */
export function inboxItems(): InboxItem[] {
  const waiting = all(
    db.selectFrom('tasks').selectAll().where('inbox', '=', YES).orderBy('status').orderBy('since'),
  )
  return waiting.flatMap((task) => {
    const item = { card: cardOf(task), project: get('projects', task.projectId).name }
    const decisions = task.status === 'review' ? [null] : openDecisions(task.id).map(shown)
    return decisions.map((decision) => ({ ...item, decision }))
  })
}
