import { ArchiveRestore, Ban, CornerUpLeft, Play, Square, X } from 'lucide-react'
import { type ReactElement, useEffect } from 'react'
import { create } from 'zustand'
import { counted } from '#shared/format.ts'
import { messageOf } from '#shared/problem.ts'
import { refusal } from '#shared/rules.ts'
import type { Board } from '#shared/task.ts'
import { call, useRead } from '../data/client.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { toast } from '../ui/toasts.tsx'

/** As many cards as one read gives. */
const MAX_SELECTED = 500

const COMMANDS = [
  { command: 'start', label: 'Start', icon: Play },
  { command: 'stop', label: 'Stop', icon: Square },
  { command: 'shelve', label: 'Put back', icon: CornerUpLeft },
  { command: 'cancel', label: 'Cancel', icon: Ban },
  { command: 'restore', label: 'Restore', icon: ArchiveRestore },
] as const

/** `rows` are the tasks in the order that a list shows them. Without a list, `columns` has the order. */
export const useSelection = create<{ ids: number[]; columns: number[][]; rows?: number[] }>(() => ({
  ids: [],
  columns: [],
}))

const clear = (): void => useSelection.setState({ ids: [] })

/** Adds the card or takes it out. With `range` it adds those between it and the last one of its column or list. */
export function toggleSelected(id: number, range = false): void {
  useSelection.setState(({ ids, columns, rows }) => {
    const list = rows ?? columns.find((column) => column.includes(id)) ?? []
    const ends = [list.indexOf(ids.at(-1) ?? id), list.indexOf(id)]
    const added = range && !ends.includes(-1) ? list.slice(Math.min(...ends), Math.max(...ends) + 1) : [id]
    return {
      ids:
        ids.includes(id) && !range
          ? ids.filter((other) => other !== id)
          : [...new Set([...ids, ...added])].slice(0, MAX_SELECTED),
    }
  })
}

/** Gives each task the command in turn. One that refuses it does not hold the others up. */
export async function commandAll(
  command: (typeof COMMANDS)[number]['command'] | 'ready',
  ids: number[],
): Promise<void> {
  clear()
  const done: number[] = []
  for (const taskId of ids) {
    await call(`task.${command}`, { taskId }).then(
      () => done.push(taskId),
      (error: unknown) => toast({ text: messageOf(error), tone: 'fail' }),
    )
  }
  const undo = { label: 'Undo', run: () => void commandAll('restore', done) }
  if (command === 'cancel' && done.length > 0)
    toast({ text: `Cancelled ${counted(done.length, 'task')}.`, action: undo })
}

/** What can be done with the selected cards. A card that leaves the view leaves the selection. */
export function SelectionBar({ ids: shown }: { ids: Board['ids'] }): ReactElement | null {
  const ids = useSelection((selection) => selection.ids)
  useEffect(() => {
    const columns = Object.values(shown)
    useSelection.setState((now) => ({
      columns,
      ids: now.ids.filter((id) => columns.some((column) => column.includes(id))),
    }))
  }, [shown])
  useEffect(() => clear, [])
  useShortcut('Escape', clear, ids.length > 0)
  const cards =
    useRead('cards', { ids }, { enabled: ids.length > 0, gcTime: 0, placeholderData: (earlier) => earlier })
      .data ?? []
  if (ids.length === 0) return null
  return (
    <div
      role="toolbar"
      aria-label="Selected tasks"
      className="flex h-11 shrink-0 items-center gap-2 border-t bg-surface px-4"
    >
      <span role="status" className="flex-1 font-medium">
        {counted(ids.length, 'task')} selected
      </span>
      {COMMANDS.map(({ command, label, icon }) => {
        const able = cards
          .filter(({ id, facts }) => ids.includes(id) && !refusal(facts, command))
          .map(({ id }) => id)
        return (
          able.length > 0 && (
            <Button key={command} icon={icon} onClick={() => void commandAll(command, able)}>
              {label} {able.length}
            </Button>
          )
        )
      })}
      <IconButton icon={X} label="Clear the selection" onClick={clear} />
    </div>
  )
}
