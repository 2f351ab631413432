import type { ReactElement } from 'react'
import type { EntryDetail } from '#shared/tree.ts'
import { Badge } from '../ui/layout.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { READINESS, STANDINGS } from './links.tsx'

export function EntryHeader({ detail }: { detail: EntryDetail }): ReactElement {
  const { entry, readiness } = detail
  return (
    <header className="flex flex-col gap-2">
      <div className="flex items-start gap-1.5">
        <div className="flex min-w-0 flex-1 flex-wrap items-center gap-x-1.5">
          <h2 className="text-xl font-semibold wrap-anywhere">{entry.name}</h2>
          <code className="wrap-anywhere text-muted select-all">{entry.key}</code>
          <Badge>{STANDINGS[entry.status].label}</Badge>
          {entry.kind === 'workflow' && (
            <Badge tone={READINESS[readiness].tone}>{READINESS[readiness].label}</Badge>
          )}
          {entry.beingModified !== 'none' && (
            <Badge tone="working" className="capitalize">
              {entry.beingModified}
            </Badge>
          )}
        </div>
      </div>
      {entry.description && <Markdown>{entry.description}</Markdown>}
    </header>
  )
}
