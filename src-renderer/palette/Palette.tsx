import { Dialog } from '@base-ui/react/dialog'
import { clsx } from 'clsx'
import { Search } from 'lucide-react'
import { type KeyboardEvent, type ReactElement, useEffect, useState } from 'react'
import { flushSync } from 'react-dom'
import { useRoute } from '../app/route.ts'
import { useRead } from '../data/client.ts'
import type { MenuItem } from '../ui/Menu.tsx'
import { Keys } from '../ui/shortcuts.tsx'
import {
  entriesOfProjects,
  entriesOnScreen,
  type Entry,
  type ProjectLink,
  useFoundEntries,
} from './entries.ts'

interface PaletteProps {
  commands: (MenuItem & { keys: string })[]
  links: readonly ProjectLink[]
  onClose: () => void
}

const STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 }

function matching(entries: Entry[], query: string): Entry[] {
  // It asks for that task, and not for an action on the cursor's card, whose number may contain it.
  if (/^#\d+$/.test(query)) return []
  const words = query.toLowerCase().split(/\s+/)
  const once = new Map(
    entries.toReversed().map((entry) => [`${entry.label} ${entry.aside ?? ''}`.toLowerCase(), entry]),
  )
  const kept = new Set(
    [...once].filter(([text]) => words.every((word) => text.includes(word))).map(([, entry]) => entry),
  )
  return entries.filter((entry) => kept.has(entry))
}

export function Palette({ commands, links, onClose }: PaletteProps): ReactElement {
  const [typed, setTyped] = useState('')
  const [place, setPlace] = useState(0)
  const [onScreen] = useState(entriesOnScreen)
  const projects = useRead('overview', {}).data?.projects ?? []
  const projectId = useRoute((state) => state.projectId)
  const project = projects.find(({ id }) => id === projectId)
  const query = typed.trim()
  const actions = [
    ...onScreen,
    ...commands.map((command) => ({ ...command, group: 'Forge' })),
    ...entriesOfProjects(projects, project, links),
  ]
  const entries = [...matching(actions, query), ...useFoundEntries(project?.id, query)]
  const active = Math.min(place, entries.length - 1)
  useEffect(() => {
    document.getElementById(`entry-${active}`)?.scrollIntoView({ block: 'nearest' })
  }, [active, query])

  function choose(entry: Entry | undefined): void {
    if (!entry) return
    // Closing hands the focus back in a microtask. The entry runs after that, so that it can move the focus on.
    flushSync(onClose)
    queueMicrotask(entry.run)
  }
  function onKeyDown(event: KeyboardEvent): void {
    const step = STEPS[event.key]
    if (step) setPlace((active + step + entries.length) % entries.length || 0)
    else if (event.key === 'Enter' && !event.nativeEvent.isComposing) choose(entries[active])
    else return
    event.preventDefault()
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="fixed inset-0 bg-shade" />
        <Dialog.Popup
          aria-label="Search and commands"
          className="fixed top-[12vh] left-1/2 w-150 -translate-x-1/2 overflow-hidden rounded-xl border bg-surface shadow-2xl"
        >
          <div className="flex items-center gap-2.5 border-b px-4">
            <Search className="text-muted" />
            <input
              role="combobox"
              aria-label="Search and commands"
              aria-expanded
              aria-controls="entries"
              aria-activedescendant={active < 0 ? undefined : `entry-${active}`}
              placeholder="Type a command, or search tasks, features and workflows"
              maxLength={200}
              className="h-12 flex-1 text-lg outline-none"
              value={typed}
              onChange={({ target }) => {
                setTyped(target.value)
                setPlace(0)
              }}
              onKeyDown={onKeyDown}
            />
          </div>
          <div
            id="entries"
            role="listbox"
            aria-label="Results"
            className="max-h-[56vh] scroll-py-8 overflow-y-auto p-1.5 empty:hidden"
          >
            {[...Map.groupBy(entries.entries(), ([, { group }]) => group)].map(([group, members]) => (
              <div key={group} role="group" aria-label={group}>
                <p aria-hidden className="truncate px-2.5 pt-2 pb-1 text-xs font-medium text-muted">
                  {group}
                </p>
                {members.map(([at, entry]) => (
                  <div
                    key={at}
                    id={`entry-${at}`}
                    role="option"
                    aria-selected={at === active}
                    className={clsx(
                      'flex h-8 cursor-default items-center gap-2.5 rounded-md px-2.5',
                      at === active && 'bg-sunken',
                    )}
                    onPointerMove={() => setPlace(at)}
                    onClick={() => choose(entry)}
                  >
                    <entry.icon className="text-muted" />
                    <span className="flex-1 truncate">{entry.label}</span>
                    <span className="max-w-48 truncate text-sm text-muted">{entry.aside}</span>
                    {entry.keys && (
                      <span className="text-muted">
                        <Keys keys={entry.keys} />
                      </span>
                    )}
                  </div>
                ))}
              </div>
            ))}
          </div>
          {entries.length === 0 && (
            <p role="status" className="p-6 text-center text-muted">
              Nothing matches. Try fewer words.
            </p>
          )}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  )
}
