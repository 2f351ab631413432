import { TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { type Conflict, FIELD_LABELS, type Saved } from '#shared/tree.ts'
import { openEntry } from '../app/route.ts'
import { act, useRead } from '../data/client.ts'
import { useProject } from '../data/projects.ts'
import { Button } from '../ui/Button.tsx'
import { toast } from '../ui/toasts.tsx'
import { textOf } from './values.ts'

export function warn({ warnings }: Saved): void {
  if (warnings.length > 0) toast({ text: warnings.join('\n') })
}

/** Both values, for a person to choose from. */
export function ConflictCard({ conflict }: { conflict: Conflict }): ReactElement {
  const { id: conflictId, field, source } = conflict
  const isDeletion = field === 'deleted'
  const sides = [
    {
      keep: 'current',
      title: 'Now',
      text: isDeletion ? 'It is kept.' : textOf(conflict.current),
      action: 'Keep this',
    },
    {
      keep: 'other',
      title: `From ${source}`,
      text: isDeletion ? 'It is deleted.' : textOf(conflict.other),
      action: 'Use this',
    },
  ] as const
  return (
    <section aria-label="Conflict" className="flex flex-col gap-2 rounded-lg bg-needs-bg p-3">
      <h3 className="flex items-center gap-1.5 font-medium text-needs">
        <TriangleAlert />
        {isDeletion
          ? 'One edit deleted what another changed'
          : `${FIELD_LABELS[field]}: two edits did not merge`}
      </h3>
      <div className="grid grid-cols-2 gap-2">
        {sides.map(({ keep, title, text, action }) => (
          <div key={keep} className="flex flex-col items-start gap-1.5 rounded-md border bg-surface p-2.5">
            <h4 className="text-xs font-medium text-muted">{title}</h4>
            <p
              tabIndex={0}
              className="max-h-60 w-full flex-1 overflow-y-auto wrap-anywhere whitespace-pre-wrap"
            >
              {text || <span className="text-muted">Empty</span>}
            </p>
            <Button size="small" onClick={() => act('conflict.settle', { conflictId, keep })}>
              {action}
            </Button>
          </div>
        ))}
      </div>
    </section>
  )
}

function Pointer({
  conflict: { projectId, kind, key, source },
  more,
}: {
  conflict: Conflict
  more: number
}): ReactElement {
  return (
    <div className="flex shrink-0 items-center gap-2 border-b bg-needs-bg px-4 py-1.5 text-needs">
      <TriangleAlert />
      <p className="flex-1 truncate">
        In {useProject(projectId)?.name}, a change to <code>{key}</code> from {source} clashes with another.
        {more > 0 && ` ${more} more to settle after it.`}
      </p>
      <Button size="small" onClick={() => openEntry(projectId, kind, key)}>
        Settle the conflict
      </Button>
    </div>
  )
}

/** Leads to the first open conflict of a project, or without one of any. `except` is the key on show. */
export function ConflictBanner({
  projectId,
  except,
}: {
  projectId?: number
  except?: string
}): ReactElement | undefined {
  const all = useRead('conflict.list', projectId ? { projectId } : {}).data ?? []
  const [first, ...rest] = all.filter(({ key }) => key !== except)
  return first && <Pointer conflict={first} more={rest.length} />
}
