import { useVirtualizer } from '@tanstack/react-virtual'
import { ListFilter } from 'lucide-react'
import { type ReactElement, useMemo, useRef, useState } from 'react'
import type { Result } from '#shared/contract/index.ts'
import { Button } from '../ui/Button.tsx'
import { SearchBox } from '../ui/SearchBox.tsx'
import type { Draft, DraftProps } from './draft.ts'

const ROW_HEIGHT = 30

interface Choice {
  list: 'featureIds' | 'taskIds'
  id: number
  name: string
  key: string
}

export type Picks = Pick<Draft, Choice['list']>

interface PickerProps {
  choices: Result<'autopilot.choices'>
  picks: Picks
  edit: DraftProps['edit']
}

export function Picker({ choices, picks, edit }: PickerProps): ReactElement {
  const [filter, setFilter] = useState('')
  const shown = useMemo(() => {
    const words = filter.toLowerCase().split(/\s+/)
    return [
      ...choices.features.map((feature): Choice => ({ list: 'featureIds', ...feature })),
      ...choices.tasks.map(({ id, number, title }): Choice => ({
        list: 'taskIds',
        id,
        name: title,
        key: `#${number}`,
      })),
    ].filter(({ name, key }) => words.every((word) => `${name} ${key}`.toLowerCase().includes(word)))
  }, [choices, filter])
  const picked = { featureIds: new Set(picks.featureIds), taskIds: new Set(picks.taskIds) }
  const pick = (some: Choice[], on: boolean): void => {
    for (const { list, id } of some) picked[list][on ? 'add' : 'delete'](id)
    edit({ featureIds: [...picked.featureIds], taskIds: [...picked.taskIds] })
  }
  const hasAll = shown.length > 0 && shown.every(({ list, id }) => picked[list].has(id))
  const scroller = useRef<HTMLDivElement>(null)
  // oxlint-disable-next-line react/incompatible-library -- The React Compiler is not in use.
  const rows = useVirtualizer({
    count: shown.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  })
  return (
    <section aria-label="What to build" className="flex w-2/5 shrink-0 flex-col border-r">
      <div className="flex gap-2 p-2.5">
        <SearchBox
          icon={ListFilter}
          aria-label="Filter"
          placeholder="Filter features and tasks"
          className="min-w-0 flex-1"
          value={filter}
          onChange={({ target }) => setFilter(target.value)}
        />
        <Button disabled={shown.length === 0} onClick={() => pick(shown, !hasAll)}>
          {hasAll ? 'Pick none' : `Pick all ${shown.length}`}
        </Button>
      </div>
      {shown.length === 0 && <p className="p-4 text-center text-muted">Nothing matches. Try other words.</p>}
      <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto px-2.5 pb-2.5">
        <div className="relative" style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start, size }) => {
            const choice = shown[index]
            return (
              choice && (
                <label
                  key={`${choice.list}${choice.id}`}
                  title={`${choice.name} ${choice.key}`}
                  style={{ top: start, height: size }}
                  className="absolute inset-x-0 flex items-center gap-2 rounded-md px-2 select-none hover:bg-sunken"
                >
                  <input
                    type="checkbox"
                    className="size-3.25 shrink-0"
                    checked={picked[choice.list].has(choice.id)}
                    onChange={({ target }) => pick([choice], target.checked)}
                  />
                  <span className="truncate">{choice.name}</span>
                  <code className="min-w-12 flex-1 truncate text-muted">{choice.key}</code>
                </label>
              )
            )
          })}
        </div>
      </div>
    </section>
  )
}
