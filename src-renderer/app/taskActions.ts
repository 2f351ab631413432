import {
  ArchiveRestore,
  Ban,
  CornerUpLeft,
  GitMerge,
  GitPullRequestArrow,
  Pencil,
  Play,
  Square,
  Undo2,
} from 'lucide-react'
import { type Command, refusal } from '#shared/rules.ts'
import { type Card, isSkill } from '#shared/task.ts'
import { act } from '../data/client.ts'
import { showCancelIteration } from '../iteration/dialogs.tsx'
import type { MenuItem } from '../ui/Menu.tsx'
import { toast } from '../ui/toasts.tsx'
import { showTaskDialog } from './overlays.tsx'
import { openTask } from './route.ts'

export function isEditable({ kind, status }: Card): boolean {
  return kind === 'task' && status !== 'done' && status !== 'cancelled'
}

/** What can be done with the task now. */
export function taskActions(card: Card): MenuItem[] {
  const edit = { label: 'Edit task', icon: Pencil, run: () => showTaskDialog(card.projectId, card.id) }
  return [...(isEditable(card) ? [edit] : []), ...allowedCommands(card)]
}

function allowedCommands({ id, kind, number, facts, landedCommit }: Card): MenuItem[] {
  const task = { taskId: id }
  const restore = (): void => act('task.restore', task)
  const leftOpen = facts.published?.number
    ? ` Pull request #${facts.published.number} stays open on GitHub.`
    : ''
  const cancel = (): void =>
    act('task.cancel', task, () =>
      toast({ text: `Cancelled #${number}.${leftOpen}`, action: { label: 'Undo', run: restore } }),
    )
  const revert = (): void =>
    act('task.revert', task, (made) =>
      toast({
        text: `#${made.number} reverts #${number}. It lands when you approve it.`,
        action: { label: 'Open', run: () => openTask(made) },
      }),
    )
  const actions: (MenuItem & { command: Command })[] = [
    {
      command: 'start',
      label: facts.begun ? 'Resume' : 'Start',
      icon: Play,
      run: () => act('task.start', task),
    },
    { command: 'stop', label: 'Stop', icon: Square, run: () => act('task.stop', task) },
    {
      command: 'ready',
      label: 'Ready for review',
      icon: GitPullRequestArrow,
      run: () => act('task.ready', task),
    },
    {
      command: 'shelve',
      label: 'Put back in To do',
      icon: CornerUpLeft,
      run: () => act('task.shelve', task),
    },
    {
      command: 'update',
      label: 'Update from base',
      icon: GitMerge,
      run: () => act('task.updateFromBase', task),
    },
    kind === 'iteration'
      ? { command: 'cancel', label: 'Cancel the iteration…', icon: Ban, run: () => showCancelIteration(id) }
      : { command: 'cancel', label: 'Cancel task', icon: Ban, run: cancel },
    { command: 'restore', label: 'Restore', icon: ArchiveRestore, run: restore },
  ]
  if (landedCommit) actions.push({ command: 'revert', label: 'Revert', icon: Undo2, run: revert })
  const isPointless = (command: Command): boolean =>
    (command === 'shelve' && kind !== 'task') || (command === 'update' && isSkill({ kind }))
  return actions.filter(({ command }) => refusal(facts, command) === null && !isPointless(command))
}
