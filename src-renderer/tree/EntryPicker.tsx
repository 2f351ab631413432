import { X } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import type { EntryKind } from '#shared/tree.ts'
import { useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { isPress } from '../ui/shortcuts.tsx'
import { EntryIcon } from './links.tsx'

const MATCHES_SHOWN = 5

interface PickerProps {
  projectId: number
  kind: EntryKind
  label: string
  hint?: string
  /** A new choice is added at the end. */
  keys: string[]
  onChange: (keys: string[]) => void
  /** A key that may not be chosen. */
  except?: string
}

export function EntryPicker({
  projectId,
  kind,
  label,
  hint,
  keys,
  onChange,
  except,
}: PickerProps): ReactElement {
  const rows = useRead('tree.outline', { projectId, kind }).data ?? []
  const [search, setSearch] = useState('')
  const text = search.trim().toLowerCase()
  const isExact = ({ key, name }: (typeof rows)[number]): number =>
    Number(key.toLowerCase() === text || name.toLowerCase() === text)
  const matches = (text ? rows : [])
    .filter(
      ({ key, name, status }) =>
        status !== 'archived' &&
        key !== except &&
        !keys.includes(key) &&
        `${name} ${key}`.toLowerCase().includes(text),
    )
    .sort((a, b) => isExact(b) - isExact(a))
    .slice(0, MATCHES_SHOWN)
  const add = (key: string): void => {
    onChange([...keys, key])
    setSearch('')
  }
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <Field label={label} hint={hint}>
        <Input
          placeholder={`Find a ${kind} by name or key`}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
          onKeyDown={(event) => {
            if (!isPress(event, 'Enter') || !text) return
            event.preventDefault()
            if (matches[0]) add(matches[0].key)
          }}
        />
      </Field>
      {matches.map(({ key, name, status }) => (
        <Button key={key} look="quiet" className="justify-start font-normal" onClick={() => add(key)}>
          <EntryIcon status={status} />
          <span className="truncate text-text">{name}</span>
          <code className="truncate text-xs">{key}</code>
        </Button>
      ))}
      {text && matches.length === 0 && <p className="text-sm text-muted">No other {kind} matches.</p>}
      <div className="flex flex-wrap gap-1.5 empty:hidden">
        {keys.map((key) => {
          const { name = key, status = null } = rows.find((row) => row.key === key) ?? {}
          return (
            <Button
              key={key}
              size="small"
              title={key}
              aria-label={`Remove ${name}`}
              className="max-w-full"
              onClick={() => onChange(keys.filter((other) => other !== key))}
            >
              <EntryIcon status={status} />
              <span className="truncate">{name}</span>
              <X className="text-muted" />
            </Button>
          )
        })}
      </div>
    </div>
  )
}

/** Chooses one feature or none. It leaves itself out of a project that has no features. */
export function FeaturePicker({
  projectId,
  featureId,
  onChange,
}: {
  projectId: number
  featureId: number | null
  onChange: (featureId: number | null) => void
}): ReactElement | null {
  const rows = useRead('tree.outline', { projectId, kind: 'feature' }).data
  if (!rows?.length) return null
  return (
    <EntryPicker
      projectId={projectId}
      kind="feature"
      label="Feature"
      keys={rows.filter(({ id }) => id === featureId).map(({ key }) => key)}
      onChange={(keys) => onChange(rows.find(({ key }) => key === keys.at(-1))?.id ?? null)}
    />
  )
}
