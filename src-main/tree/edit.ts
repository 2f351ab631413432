import { Problem } from '#shared/problem.ts'
import {
  BLANK_FIELDS,
  type Deletion,
  type EntryFields,
  type EntryKind,
  type Saved,
  type Scope,
  type Values,
} from '#shared/tree.ts'
import { findPlace } from '../environments/worktrees.ts'
import { touch } from '../store/feed.ts'
import { get, update } from '../store/rows.ts'
import { all, db, run } from '../store/store.ts'
import { isClosed } from '../tasks/behaviour.ts'
import { applyEdit, type Edit } from './apply.ts'
import {
  childrenOf,
  discard,
  isAbove,
  linkingTo,
  refuseOverActive,
  refuseTaken,
  saveEntry,
  storedEntry,
  taskIdsOf,
  wouldLoop,
} from './entries.ts'
import { saveMemory } from './memories.ts'
import { differing, distinct, merge, namesIn, pick } from './merge.ts'
import { withRelativePaths } from './paths.ts'
import { propose } from './proposals.ts'
import { childLinks, findEntry, getEntry, linksTo, readMemory } from './read.ts'
import { treeChanged } from './state.ts'

type Changes = Partial<EntryFields>

/** They warn other agents of work under way, so they cannot wait for it to land. */
const AT_ONCE: (keyof Values)[] = ['beingModified', 'importantMessage']

function commit({ projectId, taskId }: Scope, edit: Edit): string[] {
  if (taskId === null) return applyEdit(projectId, edit, 'your edit')
  const task = get('tasks', taskId)
  if (isClosed(task)) throw new Problem(`#${task.number} is over, so it can no longer change the tree.`)
  propose({ projectId, taskId }, edit)
  return []
}

function tidied({ projectId, taskId }: Scope, changes: Changes): Changes {
  const roots = [taskId === null ? undefined : findPlace(taskId)?.cwd, get('projects', projectId).path]
  const tidy = { ...withRelativePaths(changes, roots), uses: changes.uses && distinct(changes.uses) }
  return pick(tidy, namesIn(tidy))
}

/** Refuses a loop of parents, and names the links that lead nowhere. */
function checkLinks(scope: Scope, kind: EntryKind, key: string, { parentKey, uses = [] }: Changes): string[] {
  if (isAbove(key, parentKey, (at) => findEntry(scope, kind, at)?.parentKey))
    throw new Problem(`${key} cannot go under ${parentKey}: it would be inside itself.`)
  const links = [...linksTo(scope, kind, parentKey ? [parentKey] : []), ...linksTo(scope, 'feature', uses)]
  return links.flatMap((link) =>
    link.status === null ? `${link.key} does not exist yet. The link is kept.` : [],
  )
}

export function addEntry(
  scope: Scope,
  kind: EntryKind,
  key: string,
  fields: Changes & { name: string },
): Saved & { id: number } {
  refuseTaken(findEntry(scope, kind, key))
  const after = differing(tidied(scope, fields), BLANK_FIELDS)
  const warnings = checkLinks(scope, kind, key, after)
  commit(scope, { kind, key, action: 'add', before: pick(BLANK_FIELDS, namesIn(after)), after })
  return { id: getEntry(scope, kind, key).id, warnings }
}

/** A list replaces the whole list. `basedOn` has the fields as the editor saw them, if that was a while ago. */
export function updateEntry(
  scope: Scope,
  kind: EntryKind,
  key: string,
  changes: Changes,
  basedOn: Changes = {},
): Saved {
  const entry = getEntry(scope, kind, key)
  let after = differing(tidied(scope, changes), entry)
  const warnings = checkLinks(scope, kind, key, after)
  const stored = scope.taskId !== null && storedEntry(scope.projectId, kind, key)
  if (stored) {
    const atOnce = pick(
      changes,
      namesIn(changes).filter((name) => AT_ONCE.includes(name)),
    )
    saveEntry(stored, atOnce)
    if (atOnce.beingModified) update('entries', stored.id, { markedBy: scope.taskId })
    after = differing(after, atOnce)
  }
  if (namesIn(after).length === 0) return { warnings }
  const before = pick({ ...entry, ...basedOn }, namesIn(after))
  return { warnings: [...warnings, ...commit(scope, { kind, key, action: 'update', before, after })] }
}

export function deleteEntry(scope: Scope, kind: EntryKind, key: string): Deletion {
  const entry = getEntry(scope, kind, key)
  if (scope.taskId === null) return discard(get('entries', entry.id))
  refuseOverActive(key, childLinks(scope, kind, key))
  if (entry.status !== 'planned') {
    updateEntry(scope, kind, key, { status: 'archived' })
    return { type: 'soft', id: entry.id }
  }
  const fields = namesIn(BLANK_FIELDS).filter((name) => !AT_ONCE.includes(name))
  commit(scope, { kind, key, action: 'delete', before: pick(entry, fields), after: {} })
  return { type: 'hard', id: entry.id }
}

/** Gives the entry a new key, in every link, proposal and conflict too. */
export function rekeyEntry(projectId: number, kind: EntryKind, key: string, newKey: string): void {
  const { id, parentKey } = getEntry({ projectId, taskId: null }, kind, key)
  if (newKey === key) return
  refuseTaken(storedEntry(projectId, kind, newKey))
  if (wouldLoop(projectId, kind, newKey, parentKey))
    throw new Problem(`${newKey} is named as a parent above ${key}, which would then be inside itself.`)
  const relinked = (values: Values, of: string): Values => ({
    ...values,
    ...(of === kind && values.parentKey === key && { parentKey: newKey }),
    ...(kind === 'feature' &&
      values.uses && { uses: distinct(values.uses.map((use) => (use === key ? newKey : use))) }),
  })
  update('entries', id, { key: newKey, updatedAt: Date.now() })
  for (const link of [...childrenOf(projectId, kind, key), ...linkingTo(projectId, 'uses', [key])]) {
    const other = get('entries', link.id)
    saveEntry(other, relinked(other, other.kind))
  }
  const proposals = db.selectFrom('proposals').innerJoin('tasks', 'tasks.id', 'taskId').selectAll('proposals')
  for (const one of all(proposals.where('projectId', '=', projectId))) {
    update('proposals', one.id, {
      key: one.kind === kind && one.key === key ? newKey : one.key,
      before: relinked(one.before, one.kind),
      after: relinked(one.after, one.kind),
    })
  }
  run(
    db
      .updateTable('conflicts')
      .set({ key: newKey })
      .where((eb) => eb.and({ projectId, kind, key })),
  )
  for (const taskId of taskIdsOf(id)) touch(taskId)
  treeChanged(projectId, 'export')
}

/** Empty text deletes the memory. A task's handoff is its own, and is saved at once. */
export function writeMemory(scope: Scope, name: string, text: string, basedOn?: string): Saved {
  const current = { text: readMemory(scope, name) }
  const before = { text: basedOn ?? current.text }
  if (text === before.text) return { warnings: [] }
  if (name !== 'handoff' || scope.taskId === null)
    return {
      warnings: commit(scope, { kind: 'memory', key: name, action: 'update', before, after: { text } }),
    }
  const { merged, clashes } = merge(before, { text }, current)
  if (clashes.length > 0)
    throw new Problem(
      'The agent has written a new handoff meanwhile. Copy your text, and open the handoff again.',
    )
  saveMemory(scope.projectId, name, merged.text ?? current.text, scope.taskId)
  return { warnings: [] }
}
