import {
  Archive,
  ArchiveRestore,
  FolderInput,
  GitCommitHorizontal,
  Pencil,
  Play,
  Plus,
  Trash2,
} from 'lucide-react'
import type { EntryFields, EntryKind, OutlineRow } from '#shared/tree.ts'
import { show, showTaskDialog } from '../app/overlays.tsx'
import { navigate, openEntry } from '../app/route.ts'
import { act } from '../data/client.ts'
import { useDrafts } from '../editor/draft.ts'
import type { MenuItem } from '../ui/Menu.tsx'
import { toast } from '../ui/toasts.tsx'
import { showRecordCommit } from './CommitDialog.tsx'
import { warn } from './conflicts.tsx'
import { EntryDialog } from './EntryDialog.tsx'
import { MoveDialog } from './MoveDialog.tsx'

/** One of a project's two trees. */
export interface Tree {
  projectId: number
  kind: EntryKind
}

type Row = Pick<OutlineRow, 'id' | 'key' | 'name' | 'status' | 'parentKey'>

export function addEntry(tree: Tree, start: { key?: string; parentKey?: string } = {}): void {
  show((onClose) => <EntryDialog tree={tree} start={start} onClose={onClose} />)
}

export function editEntry(tree: Tree, key: string): void {
  act('entry.get', { ...tree, key }, (detail) => {
    if (detail) show((onClose) => <EntryDialog tree={tree} entry={detail.entry} onClose={onClose} />)
  })
}

export function startTask(projectId: number, featureId: number): void {
  const key = `${projectId}:new`
  useDrafts.setState((drafts) => ({ [key]: { ...drafts[key], featureId } }))
  showTaskDialog(projectId)
}

function updateWithUndo(
  tree: Tree,
  key: string,
  before: Partial<EntryFields>,
  after: Partial<EntryFields>,
  text: string,
): void {
  const undo = (): void => act('entry.update', { ...tree, key, changes: before, basedOn: after }, warn)
  act('entry.update', { ...tree, key, changes: after, basedOn: before }, ({ warnings }) =>
    toast({ text: [text, ...warnings].join('\n'), action: { label: 'Undo', run: undo } }),
  )
}

export function moveEntry(tree: Tree, row: Row, parentKey: string | null): void {
  const text = parentKey ? `Moved ${row.name} under ${parentKey}.` : `${row.name} now has no parent.`
  updateWithUndo(tree, row.key, { parentKey: row.parentKey }, { parentKey }, text)
}

function deleteEntry({ projectId, kind }: Tree, { id, key, name }: Row): void {
  const undo = (): void => act('entry.undelete', { projectId, id }, () => openEntry(projectId, kind, key))
  act('entry.delete', { projectId, kind, key }, ({ type }) => {
    if (type === 'hard') navigate({ screen: `${kind}s`, projectId })
    toast({
      text: `${type === 'hard' ? 'Deleted' : 'Archived'} ${name}.`,
      action: { label: 'Undo', run: undo },
    })
  })
}

/** `keys` work while the tree has the focus. */
export function entryActions(tree: Tree, row: Row): (MenuItem & { keys?: string })[] {
  const { projectId, kind } = tree
  const { id, key, name, status } = row
  const setStatus = (to: Row['status'], did: string) => () =>
    updateWithUndo(tree, key, { status }, { status: to }, `${did} ${name}.`)
  const remove = { keys: 'Delete', run: () => deleteEntry(tree, row) }
  return [
    { label: 'Edit', icon: Pencil, keys: 'e', run: () => editEntry(tree, key) },
    kind === 'feature' &&
      status !== 'archived' && {
        label: 'Start a task',
        icon: Play,
        keys: 't',
        run: () => startTask(projectId, id),
      },
    { label: `Add a ${kind} inside`, icon: Plus, keys: '+', run: () => addEntry(tree, { parentKey: key }) },
    {
      label: 'Move',
      icon: FolderInput,
      keys: 'm',
      run: () =>
        show((onClose) => (
          <MoveDialog tree={tree} row={row} onMove={(to) => moveEntry(tree, row, to)} onClose={onClose} />
        )),
    },
    kind === 'feature' && {
      label: 'Record a commit',
      icon: GitCommitHorizontal,
      run: () => showRecordCommit(projectId, key),
    },
    status === 'archived' && {
      label: 'Unarchive',
      icon: ArchiveRestore,
      run: setStatus('active', 'Unarchived'),
    },
    status === 'planned' && { label: 'Archive', icon: Archive, run: setStatus('archived', 'Archived') },
    status === 'active' && { label: 'Archive', icon: Archive, ...remove },
    status === 'planned' && { label: 'Delete', icon: Trash2, ...remove },
  ].filter((action) => action !== false)
}
