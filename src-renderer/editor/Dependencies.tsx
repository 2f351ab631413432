import { X } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { useBoard } from '../data/cards.ts'
import { Button } from '../ui/Button.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { isPress } from '../ui/shortcuts.tsx'
import { StatusIcon } from '../ui/status.tsx'

const MATCHES_SHOWN = 5

interface DependenciesProps {
  projectId: number
  taskId: number | undefined
  /** Task numbers. */
  after: number[]
  onChange: (after: number[]) => void
}

export function Dependencies({ projectId, taskId, after, onChange }: DependenciesProps): ReactElement {
  const [search, setSearch] = useState('')
  const words = search.replaceAll('#', '').trim()
  const { data, isPlaceholderData } = useBoard(projectId, words)
  const matches = (words && data ? data.cards : [])
    .filter(({ id, number, status }) => id !== taskId && !after.includes(number) && status !== 'cancelled')
    .slice(0, MATCHES_SHOWN)
  const add = (number: number): void => {
    onChange([...after, number])
    setSearch('')
  }
  return (
    <div className="flex flex-col gap-1">
      <Field label="Waits for">
        <Input
          placeholder="Find a task that must land first, by number or title"
          maxLength={200}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          onKeyDown={(event) => {
            if (isPress(event, 'Enter') && matches[0] && !isPlaceholderData) add(matches[0].number)
          }}
        />
      </Field>
      {matches.map(({ id, number, title, status }) => (
        <Button key={id} look="quiet" className="justify-start font-normal" onClick={() => add(number)}>
          <StatusIcon status={status} />#{number} <span className="truncate text-text">{title}</span>
        </Button>
      ))}
      {words && matches.length === 0 && <p className="text-sm text-muted">No other task matches.</p>}
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {after.map((number) => (
          <Button
            key={number}
            size="small"
            aria-label={`Do not wait for #${number}`}
            onClick={() => onChange(after.filter((other) => other !== number))}
          >
            #{number} <X className="text-muted" />
          </Button>
        ))}
      </div>
    </div>
  )
}
