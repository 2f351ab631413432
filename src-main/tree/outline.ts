import { sql } from 'kysely'
import type { Result } from '#shared/contract/index.ts'
import type { Status, TaskKind } from '#shared/task.ts'
import { type EntryKind, type OutlineRow, readinessOf } from '#shared/tree.ts'
import { all, db } from '../store/store.ts'
import { entriesOf } from './entries.ts'

/** The least pressing first. */
const UNDER_WAY: Status[] = ['queued', 'working', 'review', 'needs_you']

/** One small row for each entry. */
export function outlineOf(projectId: number, kind: EntryKind): OutlineRow[] {
  const columns = ['id', 'key', 'name', 'status', 'parentKey'] as const
  const rows: OutlineRow[] = all(entriesOf(projectId, kind).select(columns).orderBy('key'))
  const byId = new Map(rows.map((row) => [row.id, row]))
  const add = (id: number, more: Partial<OutlineRow>): unknown => Object.assign(byId.get(id) ?? {}, more)

  const marked = entriesOf(projectId, kind)
    .select(['id', 'beingModified', 'gone'])
    .where((eb) => eb('beingModified', '!=', 'none').or(sql<boolean>`gone like '%["%'`))
  for (const { id, beingModified, gone } of all(marked)) {
    add(id, {
      ...(beingModified !== 'none' && { beingModified }),
      ...(gone.files.length > 0 && { goneFiles: gone.files.length }),
      ...(gone.symbols.length > 0 && { goneSymbols: gone.symbols.length }),
    })
  }

  const features = kind === 'feature' ? rows : all(entriesOf(projectId, 'feature').select(columns))
  const byKey = new Map(features.map((feature) => [feature.key, feature]))
  for (const { id, uses } of all(entriesOf(projectId, kind).select(['id', 'uses']))) {
    const links = uses.map((key) => byKey.get(key) ?? { name: key, status: null })
    const readiness = readinessOf(links)
    const by = links.find((link) => readinessOf([link]) === readiness)
    if (readiness !== 'ready' && by) add(id, { unready: { readiness, by: by.name } })
  }

  const work = kind === 'feature' ? featureTasks(projectId, ['task', 'iteration']) : []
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
  kinds: TaskKind[],
): (NonNullable<OutlineRow['task']> & { featureId: number; kind: TaskKind })[] {
  return all(
    db
      .selectFrom('tasks')
      .select(['id', 'number', 'status', 'featureId', 'kind'])
      .where('featureId', 'is not', null)
      .where('projectId', '=', projectId)
      .where('kind', 'in', kinds)
      .$narrowType<{ featureId: number }>(),
  )
}

export function boardFeatures(projectId: number): Result<'board.features'> {
  const tasks = Map.groupBy(featureTasks(projectId, ['task']), ({ featureId }) => featureId)
  const features = db.selectFrom('entries').select(['id', 'key', 'name'])
  const withTasks = db.selectFrom('tasks').select('featureId').where('projectId', '=', projectId)
  return all(features.where('id', 'in', withTasks).orderBy('name')).flatMap((feature) => {
    const taskIds = tasks.get(feature.id)?.map(({ id }) => id)
    return taskIds ? { ...feature, taskIds } : []
  })
}
