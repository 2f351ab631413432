import { Pencil } from 'lucide-react'
import type { ReactElement } from 'react'
import type { EntryDetail } from '#shared/tree.ts'
import { IconButton } from '../ui/Button.tsx'
import { Badge, Notice } from '../ui/layout.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { Menu } from '../ui/Menu.tsx'
import { ConflictCard } from './conflicts.tsx'
import { editEntry, entryActions } from './entryActions.tsx'
import { READINESS, STANDINGS } from './links.tsx'

export function EntryHeader({ detail }: { detail: EntryDetail }): ReactElement {
  const { entry, readiness, conflicts } = detail
  const tree = { projectId: entry.projectId, kind: entry.kind }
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
          {entry.confidence && <Badge className="lowercase">{entry.confidence} confidence</Badge>}
        </div>
        <IconButton icon={Pencil} label="Edit" onClick={() => editEntry(tree, entry.key)} />
        <Menu items={entryActions(tree, entry)} />
      </div>
      {entry.description && <Markdown>{entry.description}</Markdown>}
      {entry.importantMessage && <Notice tone="needs">{entry.importantMessage}</Notice>}
      {conflicts.map((conflict) => (
        <ConflictCard key={conflict.id} conflict={conflict} />
      ))}
    </header>
  )
}
