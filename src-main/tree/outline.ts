import { sql } from 'kysely'
import type { Result } from '#shared/contract/index.ts'
import type { Status, TaskKind } from '#shared/task.ts'
import { type EntryKind, type OutlineRow, readinessOf } from '#shared/tree.ts'
import { inSlices, pagesOf } from '../store/slices.ts'
import { all, db } from '../store/store.ts'
import { entriesOf } from './entries.ts'

/** The least pressing first. */
const UNDER_WAY: Status[] = ['queued', 'working', 'review', 'needs_you']

/** One small row for each entry. */
export async function outlineOf(projectId: number, kind: EntryKind): Promise<OutlineRow[]> {
  const columns = ['id', 'key', 'name', 'status', 'parentKey', 'beingModified', 'gone', 'uses'] as const
  const usesOf = new Map<OutlineRow, string[]>()
  await inSlices(pagesOf(entriesOf(projectId, kind).select(columns), 'key'), (page) => {
    for (const { beingModified, gone, uses, ...names } of page) {
      const marks = {
        ...(beingModified !== 'none' && { beingModified }),
        ...(gone.files.length > 0 && { goneFiles: gone.files.length }),
        ...(gone.symbols.length > 0 && { goneSymbols: gone.symbols.length }),
      }
      usesOf.set({ ...names, ...marks }, uses)
    }
  })
  const rows = [...usesOf.keys()]
  const byId = new Map(rows.map((row) => [row.id, row]))

  const features =
    kind === 'feature' ? rows : all(entriesOf(projectId, 'feature').select(['key', 'name', 'status']))
  const byKey = new Map(features.map((feature) => [feature.key, feature]))
  await inSlices(usesOf, ([row, uses]) => {
    const links = uses.map((key) => byKey.get(key) ?? { name: key, status: null })
    const readiness = readinessOf(links)
    const by = links.find((link) => readinessOf([link]) === readiness)
    if (readiness !== 'ready' && by) row.unready = { readiness, by: by.name }
  })

  const work = kind === 'feature' ? featureTasks(projectId) : []
  for (const { featureId, kind: taskKind, ...task } of work) {
    const row = byId.get(featureId)
    if (!row || task.status === 'cancelled') continue
    const { done, total } = row.progress ?? { done: 0, total: 0 }
    if (taskKind === 'task') row.progress = { done: done + Number(task.status === 'done'), total: total + 1 }
    if (UNDER_WAY.indexOf(task.status) > UNDER_WAY.indexOf(row.task?.status ?? 'todo')) row.task = task
  }
  return rows
}

function featureTasks(
  projectId: number,
): (NonNullable<OutlineRow['task']> & { featureId: number; kind: TaskKind })[] {
  return all(
    db
      .selectFrom('tasks')
      .select(['id', 'number', 'status', 'featureId', 'kind'])
      .where('featureId', 'is not', null)
      .where('projectId', '=', projectId)
      .where('kind', 'in', ['task', 'iteration'])
      .$narrowType<{ featureId: number }>(),
  )
}

export function boardFeatures(projectId: number): Result<'board.features'> {
  const features = db
    .selectFrom('tasks')
    .innerJoin('entries', 'entries.id', 'featureId')
    .select(['entries.id', 'entries.key', 'name', sql<string>`json_group_array(tasks.id)`.as('taskIds')])
    .where('tasks.projectId', '=', projectId)
    .where('featureId', 'is not', null)
    .where('tasks.kind', '=', 'task')
  return all(features.groupBy('featureId').orderBy('name')).map((feature) => ({
    ...feature,
    taskIds: JSON.parse(feature.taskIds) as number[],
  }))
}
