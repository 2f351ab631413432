import { Problem } from '#shared/problem.ts'
import {
  type Entry,
  type EntryDetail,
  type EntryFields,
  type EntryKind,
  type EntryLink,
  type Memory,
  readinessOf,
  type Scope,
  type WorkflowLink,
} from '#shared/tree.ts'
import { listed } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import { conflictsOf } from './apply.ts'
import { childrenOf, entriesOf, linkingTo, NOTHING_GONE } from './entries.ts'
import { storedMemories, storedMemory } from './memories.ts'
import { proposalsSeenBy, valuesAfter } from './proposals.ts'

export function findEntry({ projectId, taskId }: Scope, kind: EntryKind, key: string): Entry | undefined {
  const proposals = proposalsSeenBy(taskId, kind, key)
  const values = valuesAfter(projectId, kind, key, proposals) as EntryFields | undefined
  const times = { createdAt: Date.now(), updatedAt: Date.now(), archivedAt: null }
  const unsaved = {
    id: -(proposals[0]?.id ?? 0),
    projectId,
    kind,
    key,
    gone: NOTHING_GONE,
    extra: {},
    ...times,
  }
  return values && { ...unsaved, ...values }
}

export function getEntry(scope: Scope, kind: EntryKind, key: string): Entry {
  const entry = findEntry(scope, kind, key)
  if (!entry) throw new Problem(`The ${kind} ${key} was not found. Keys are case-sensitive.`)
  return entry
}

/**
 * By key, the entries that the scope's proposals change, as they would leave them: null for one that
 * they delete. These take the place of the stored entries.
 */
export function proposedEntries(scope: Scope, kind: EntryKind): Map<string, Entry | null> {
  const keys = new Set(proposalsSeenBy(scope.taskId, kind).map(({ key }) => key))
  return new Map([...keys].map((key) => [key, findEntry(scope, kind, key) ?? null]))
}

export function linkOf({ key, name, status }: EntryLink): EntryLink {
  return { key, name, status }
}

/** A link for each key, in order. */
export function linksTo(scope: Scope, kind: EntryKind, keys: string[]): EntryLink[] {
  const query = entriesOf(scope.projectId, kind).select(['key', 'name', 'status'])
  const stored = new Map(all(query.where('key', 'in', listed(keys))).map((link) => [link.key, link]))
  return keys.map((key) => {
    const isProposed = proposalsSeenBy(scope.taskId, kind, key).length > 0
    const found = isProposed ? findEntry(scope, kind, key) : stored.get(key)
    return found ? linkOf(found) : { key, name: key, status: null }
  })
}

/** What a query of the stored entries would find, had the scope's proposals been applied. */
function amended(
  scope: Scope,
  kind: EntryKind,
  stored: EntryLink[],
  test: (entry: Entry) => boolean,
): EntryLink[] {
  const proposed = proposedEntries(scope, kind)
  const added = [...proposed.values()].flatMap((entry) => (entry && test(entry) ? entry : []))
  return [...stored.filter(({ key }) => !proposed.has(key)), ...added].map(linkOf)
}

export function childLinks(scope: Scope, kind: EntryKind, key: string): EntryLink[] {
  return amended(scope, kind, childrenOf(scope.projectId, kind, key), ({ parentKey }) => parentKey === key)
}

function workflowLink(scope: Scope, link: EntryLink): WorkflowLink {
  const uses = linksTo(scope, 'feature', getEntry(scope, 'workflow', link.key).uses)
  const ready = uses.filter(({ status }) => status === 'active').length
  return { ...link, readiness: readinessOf(uses), ready, total: uses.length }
}

export function entryDetail(scope: Scope, kind: EntryKind, key: string): EntryDetail {
  const { projectId } = scope
  const entry = getEntry(scope, kind, key)
  const linking = kind === 'feature' ? linkingTo(projectId, 'uses', [key]) : null
  const users = (of: EntryKind): EntryLink[] =>
    linking
      ? amended(
          scope,
          of,
          linking.filter((user) => user.kind === of),
          ({ uses }) => uses.includes(key),
        )
      : []
  const uses = linksTo(scope, 'feature', entry.uses)
  const tasks = all(
    db
      .selectFrom('tasks')
      .select(['id', 'number', 'title', 'status'])
      .where('featureId', '=', entry.id)
      .where('kind', '=', 'task')
      .where('status', '!=', 'cancelled')
      .orderBy('number'),
  )
  return {
    entry,
    parent: entry.parentKey === null ? null : (linksTo(scope, kind, [entry.parentKey])[0] ?? null),
    children: childLinks(scope, kind, key),
    uses,
    readiness: readinessOf(uses),
    usedBy: users('feature'),
    workflows: users('workflow').map((link) => workflowLink(scope, link)),
    tasks,
    progress: { done: tasks.filter(({ status }) => status === 'done').length, total: tasks.length },
    conflicts: conflictsOf({ projectId, kind, key }),
  }
}

/** Empty if there is no such memory. A task's handoff is its own, and never the project's or another task's. */
export function readMemory({ projectId, taskId }: Scope, name: string): string {
  if (name === 'handoff') return storedMemory(projectId, name, taskId)?.text ?? ''
  return valuesAfter(projectId, 'memory', name, proposalsSeenBy(taskId, 'memory', name))?.text ?? ''
}

/** The memories that `readMemory` has text for, by name. */
export function listMemories(scope: Scope): Pick<Memory, 'name' | 'text'>[] {
  const proposed = proposalsSeenBy(scope.taskId, 'memory').map(({ key }) => key)
  const names = new Set([...storedMemories(scope.projectId).map(({ name }) => name), ...proposed])
  return [...names]
    .sort()
    .map((name) => ({ name, text: readMemory(scope, name) }))
    .filter(({ text }) => text.trim() !== '')
}
