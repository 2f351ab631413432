import { Problem } from '#shared/problem.ts'
import {
  BLANK_FIELDS,
  type Conflict,
  type EntryKind,
  FIELD_LABELS,
  type SubjectKind,
  type Values,
} from '#shared/tree.ts'
import { get, insert, remove } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import type { Rows } from '../store/tables.ts'
import { childrenOf, discard, createEntry, saveEntry, storedEntry, undelete, wouldLoop } from './entries.ts'
import { saveMemory, storedMemory } from './memories.ts'
import { differing, merge, namesIn, pick } from './merge.ts'
import { treeChanged } from './state.ts'
import type { ProposalRecord } from './tables.ts'

export type Edit = Omit<ProposalRecord, 'id' | 'taskId'>

/** A memory that was never written is empty rather than absent. */
export function storedValues(projectId: number, kind: SubjectKind, key: string): Values | undefined {
  return kind === 'memory'
    ? { text: storedMemory(projectId, key)?.text ?? '' }
    : storedEntry(projectId, kind, key)
}

function write(projectId: number, kind: SubjectKind, key: string, values: Values): void {
  if (kind !== 'memory') {
    const entry = storedEntry(projectId, kind, key)
    if (entry) saveEntry(entry, values)
    else createEntry({ projectId, kind, key, name: key, ...values })
  } else if (values.text !== undefined) saveMemory(projectId, key, values.text)
}

function bringBack(projectId: number, kind: EntryKind, key: string): void {
  const copies = db
    .selectFrom('deletedEntries')
    .selectAll()
    .where('projectId', '=', projectId)
    .where('key', '=', key)
  const copy = all(copies.orderBy('id')).findLast(({ entry }) => entry.kind === kind)
  if (copy) undelete(projectId, copy.id)
}

/** The one way in which an edit reaches the project's tree. What does not merge becomes a Conflict, and is named. */
export function applyEdit(projectId: number, edit: Edit, source: string): string[] {
  const { kind, key, action, before, after } = edit
  const keep = (field: Conflict['field']): string => {
    const other = field === 'deleted' ? {} : pick(after, [field])
    insert('conflicts', { projectId, kind, key, field, other, source, createdAt: Date.now() })
    treeChanged(projectId)
    return field === 'deleted'
      ? `${key} was both deleted and changed. It is kept until you settle the conflict.`
      : `${FIELD_LABELS[field]} of ${key} changed meanwhile. Both values are kept until you settle the conflict.`
  }

  if (kind !== 'memory' && action === 'delete') {
    const entry = storedEntry(projectId, kind, key)
    if (!entry) return []
    const hasActive = childrenOf(projectId, kind, key).some(({ status }) => status === 'active')
    if (hasActive || namesIn(differing(before, entry)).length > 0) return [keep('deleted')]
    discard(entry)
    return []
  }
  const wasDeleted = kind !== 'memory' && action === 'update' && !storedEntry(projectId, kind, key)
  if (wasDeleted) bringBack(projectId, kind, key)
  const current = storedValues(projectId, kind, key)
  const { merged, clashes } = merge(current ? before : {}, after, current ?? BLANK_FIELDS)
  if (kind !== 'memory' && wouldLoop(projectId, kind, key, merged.parentKey)) {
    delete merged.parentKey
    clashes.push('parentKey')
  }
  write(projectId, kind, key, merged)
  return [...(wasDeleted ? [keep('deleted')] : []), ...clashes.map(keep)]
}

function shown(conflict: Rows['conflicts']): Conflict[] {
  const { projectId, kind, key, field, other } = conflict
  const current = storedValues(projectId, kind, key)
  if (!current) return []
  if (field === 'deleted') return [{ ...conflict, current: 'Keep it', other: 'Delete it' }]
  return [{ ...conflict, current: current[field] ?? null, other: other[field] ?? null }]
}

export function conflictsOf(where: Partial<Pick<Conflict, 'projectId' | 'kind' | 'key'>>): Conflict[] {
  const rows = db.selectFrom('conflicts').selectAll()
  return all(rows.where((eb) => eb.and(where)).orderBy('id')).flatMap(shown)
}

export function settleConflict(conflictId: number, keep: 'current' | 'other'): void {
  const { projectId, kind, key, field, other } = get('conflicts', conflictId)
  remove('conflicts', conflictId)
  treeChanged(projectId)
  if (keep === 'current') return
  if (kind === 'memory') return write(projectId, kind, key, other)
  const entry = storedEntry(projectId, kind, key)
  if (!entry) throw new Problem(`${key} has been deleted.`)
  if (wouldLoop(projectId, kind, key, other.parentKey))
    throw new Problem(`${other.parentKey} is inside ${key}. Move it out first.`)
  if (field === 'deleted') discard(entry)
  else saveEntry(entry, other)
}
