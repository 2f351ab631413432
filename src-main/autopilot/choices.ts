import type { SelectQueryBuilder } from 'kysely'
import type { Result } from '#shared/contract/index.ts'
import { inSlices, pagesOf } from '../store/slices.ts'
import { all, db } from '../store/store.ts'
import type { Tables } from '../store/tables.ts'
import { entriesOf } from '../tree/entries.ts'

/** The planned features that no open task is building or carries on its branch. */
export function freeFeatures(projectId: number): SelectQueryBuilder<Tables, 'entries', object> {
  const builders = db
    .selectFrom('tasks')
    .leftJoin('tasks as parent', 'parent.id', 'tasks.parentId')
    .select('tasks.id')
    .where((eb) =>
      eb('tasks.status', 'not in', ['done', 'cancelled']).or(
        eb('tasks.status', '=', 'done').and('parent.status', 'not in', ['done', 'cancelled']),
      ),
    )
  return entriesOf(projectId, 'feature')
    .where('status', '=', 'planned')
    .where((eb) => eb.not(eb.exists(builders.where('tasks.featureId', '=', eb.ref('entries.id')))))
}

/** The cards in To do that have not begun. */
export function freeCards(projectId: number): SelectQueryBuilder<Tables, 'tasks', object> {
  return db
    .selectFrom('tasks')
    .where('projectId', '=', projectId)
    .where('kind', '=', 'task')
    .where('status', '=', 'todo')
    .where('baseCommit', 'is', null)
    .where('parentId', 'is', null)
}

export async function choicesIn(projectId: number): Promise<Result<'autopilot.choices'>> {
  const features: Result<'autopilot.choices'>['features'] = []
  await inSlices(pagesOf(freeFeatures(projectId).select(['id', 'key', 'name']), 'key'), (page) =>
    features.push(...page),
  )
  const cards = freeCards(projectId).select(['id', 'number', 'title', 'status'])
  return { features, tasks: all(cards.orderBy('position')) }
}
