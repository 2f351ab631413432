import { Archive, CircleCheck, CircleDashed, CircleX, type LucideIcon, Route } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { EntryKind, EntryLink, EntryStatus, Readiness } from '#shared/tree.ts'
import { openEntry } from '../app/route.ts'
import type { Tone } from '../ui/layout.tsx'

export const STANDINGS: Record<EntryStatus | 'missing', { label: string; icon: LucideIcon; colour: string }> =
  {
    planned: { label: 'Planned', icon: CircleDashed, colour: 'text-muted' },
    active: { label: 'Active', icon: CircleCheck, colour: 'text-pass' },
    archived: { label: 'Archived', icon: Archive, colour: 'text-muted' },
    missing: { label: 'Does not exist', icon: CircleX, colour: 'text-fail' },
  }

export const READINESS: Record<Readiness, { label: string; tone: Tone }> = {
  ready: { label: 'Ready', tone: 'pass' },
  blocked: { label: 'Blocked', tone: 'plain' },
  broken: { label: 'Broken', tone: 'fail' },
}

export function EntryIcon({ status }: Pick<EntryLink, 'status'>): ReactElement {
  const { label, icon: Icon, colour } = STANDINGS[status ?? 'missing']
  return <Icon role="img" aria-label={label} className={colour} />
}

interface LinkProps {
  projectId: number
  kind: EntryKind
  link: EntryLink
  /** Stands at the right. */
  children?: ReactNode
}

export function LinkLine({ projectId, kind, link, children }: LinkProps): ReactElement {
  const isLost = link.status === null || link.status === 'archived'
  return (
    <button
      type="button"
      title={`${link.name} (${link.key})`}
      onClick={() => openEntry(projectId, kind, link.key)}
      className="group flex items-center gap-2 text-left"
    >
      {kind === 'workflow' ? <Route className="text-muted" /> : <EntryIcon status={link.status} />}
      <span className="flex-1 truncate group-hover:underline">{link.name}</span>
      <span className="shrink-0 text-sm text-muted">
        {isLost ? STANDINGS[link.status ?? 'missing'].label : children}
      </span>
    </button>
  )
}
