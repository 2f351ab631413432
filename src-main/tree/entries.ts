import { type SelectQueryBuilder, sql } from 'kysely'
import { Problem } from '#shared/problem.ts'
import {
  BLANK_FIELDS,
  type Deletion,
  type EntryFields,
  type EntryKind,
  type EntryLink,
} from '#shared/tree.ts'
import { touch } from '../store/feed.ts'
import { find, insert, listed, remove, update } from '../store/rows.ts'
import { pagesOf } from '../store/slices.ts'
import { all, db, first, run } from '../store/store.ts'
import type { Tables } from '../store/tables.ts'
import { differing, namesIn } from './merge.ts'
import { dropConflictsOver, treeChanged } from './state.ts'
import type { EntryRecord } from './tables.ts'

export const NOTHING_GONE = { files: [], symbols: [] }

export function entriesOf(projectId: number, kind: EntryKind): SelectQueryBuilder<Tables, 'entries', object> {
  return db.selectFrom('entries').where('projectId', '=', projectId).where('kind', '=', kind)
}

export function storedEntry(projectId: number, kind: EntryKind, key: string): EntryRecord | undefined {
  return first(entriesOf(projectId, kind).selectAll().where('key', '=', key))
}

/** Reads a few at a time as they are asked for, so that `inSlices` can pause between them. */
export function eachEntry(projectId: number, kind: EntryKind): IteratorObject<EntryRecord> {
  return pagesOf(entriesOf(projectId, kind).selectAll(), 'key').flatMap((page) => page)
}

/** The entries of either kind that use one of the features, or that name one of the files. */
export function linkingTo(
  projectId: number,
  field: 'uses' | 'files',
  targets: string[],
): (Pick<EntryRecord, 'id' | 'kind' | 'key' | 'name' | 'status'> & { target: string })[] {
  return all(
    db
      .selectFrom('entryLinks')
      // A cross join keeps SQLite from starting with all of the project's entries.
      .crossJoin('entries')
      .select(['id', 'kind', 'key', 'name', 'status', 'target'])
      .whereRef('entries.id', '=', 'entryId')
      .where('field', '=', field)
      .where('target', 'in', listed(targets))
      .where('projectId', '=', projectId)
      .orderBy('key'),
  )
}

export function pathsOf({ files, symbols }: Pick<EntryFields, 'files' | 'symbols'>): string[] {
  return [...new Set([...files, ...symbols.flatMap(({ location }) => location ?? [])])]
}

function index(entry: EntryRecord): void {
  run(db.deleteFrom('entryLinks').where('entryId', '=', entry.id))
  run(
    db
      .insertInto('entryLinks')
      .columns(['entryId', 'field', 'target'])
      .expression(
        sql`select ${entry.id}, 'uses', value from ${listed(entry.uses)}
          union select ${entry.id}, 'files', value from ${listed(pathsOf(entry))}`,
      ),
  )
}

/** Tells nobody, so that an import of thousands can say so once. */
export function insertEntry(
  values: Pick<EntryRecord, 'projectId' | 'kind' | 'key'> & Partial<EntryRecord>,
): EntryRecord {
  const now = Date.now()
  const times = { createdAt: now, updatedAt: now, archivedAt: values.status === 'archived' ? now : null }
  const entry = insert('entries', { ...BLANK_FIELDS, gone: NOTHING_GONE, extra: {}, ...times, ...values })
  index(entry)
  return entry
}

export function createEntry(values: Parameters<typeof insertEntry>[0]): void {
  const entry = insertEntry(values)
  treeChanged(entry.projectId, 'export')
  if (pathsOf(entry).length > 0) treeChanged(entry.projectId, 'audit')
}

export function taskIdsOf(featureId: number): number[] {
  return all(db.selectFrom('tasks').select('id').where('featureId', '=', featureId)).map(({ id }) => id)
}

/** Every change to an entry's fields is written here. */
export function saveEntry(entry: EntryRecord, values: Partial<EntryFields>): void {
  const changes = differing(values, entry)
  if (namesIn(changes).length === 0) return
  const now = Date.now()
  const archivedAt = changes.status && (changes.status === 'archived' ? now : null)
  const markedBy = changes.beingModified && null
  update('entries', entry.id, { ...changes, archivedAt, markedBy, updatedAt: now })
  if (changes.uses || changes.files || changes.symbols) index({ ...entry, ...changes })
  dropConflictsOver({ projectId: entry.projectId, kind: entry.kind, key: entry.key }, changes)
  if (changes.name) for (const id of taskIdsOf(entry.id)) touch(id)
  treeChanged(entry.projectId, 'export')
  if (changes.files || changes.symbols || changes.status) treeChanged(entry.projectId, 'audit')
}

/** Whether `key` is `start` or one of its ancestors. */
export function isAbove(
  key: string,
  start: string | null | undefined,
  parentOf: (key: string) => string | null | undefined,
): boolean {
  const seen = new Set<string>()
  for (let at = start; typeof at === 'string' && !seen.has(at); at = parentOf(at)) seen.add(at)
  return seen.has(key)
}

export function wouldLoop(
  projectId: number,
  kind: EntryKind,
  key: string,
  parentKey?: string | null,
): boolean {
  const parents = entriesOf(projectId, kind).select('parentKey')
  return isAbove(key, parentKey, (at) => first(parents.where('key', '=', at))?.parentKey)
}

export function childrenOf(projectId: number, kind: EntryKind, key: string): EntryRecord[] {
  return all(entriesOf(projectId, kind).selectAll().where('parentKey', '=', key))
}

export function refuseOverActive(key: string, children: EntryLink[]): void {
  const active = children.filter(({ status }) => status === 'active').map((child) => child.key)
  if (active.length > 0)
    throw new Problem(
      `${key} has children with status active: ${active.join(', ')}. Move or archive them first.`,
    )
}

/** Keeps a copy for `undelete`. Only a planned entry is removed. Any other is archived. */
export function discard(entry: EntryRecord): Deletion {
  const { id, projectId, kind, key } = entry
  refuseOverActive(key, childrenOf(projectId, kind, key))
  const taskIds = taskIdsOf(id)
  run(db.replaceInto('deletedEntries').values({ id, projectId, key, entry, taskIds }))
  if (entry.status !== 'planned') {
    saveEntry(entry, { status: 'archived' })
    return { type: 'soft', id }
  }
  remove('entries', id)
  for (const taskId of taskIds) touch(taskId, { moved: true })
  treeChanged(projectId, 'export')
  return { type: 'hard', id }
}

export function refuseTaken(holder: Pick<EntryRecord, 'kind' | 'key'> | undefined): void {
  if (holder)
    throw new Problem(`There is already a ${holder.kind} ${holder.key}. Update it, or choose another key.`)
}

export function undelete(projectId: number, id: number): void {
  const deleted = find('deletedEntries', id)
  if (deleted?.projectId !== projectId) throw new Problem('There is no such deletion to undo.')
  remove('deletedEntries', id)
  const { entry, taskIds } = deleted
  const archived = find('entries', id)
  if (archived) return saveEntry(archived, { status: entry.status })
  refuseTaken(storedEntry(projectId, entry.kind, entry.key))
  const loops = wouldLoop(projectId, entry.kind, entry.key, entry.parentKey)
  createEntry({ ...entry, parentKey: loops ? null : entry.parentKey })
  for (const taskId of taskIds.filter((one) => find('tasks', one)?.featureId === null)) {
    update('tasks', taskId, { featureId: id })
    touch(taskId, { moved: true })
  }
}
