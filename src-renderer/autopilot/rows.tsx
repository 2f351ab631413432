import { clsx } from 'clsx'
import { ChevronRight } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import type { NightRecord, RecordKind } from '#shared/autopilot.ts'
import { clockTime } from '../task/time.ts'
import { Badge, Section } from '../ui/layout.tsx'
import { Markdown } from '../ui/Markdown.tsx'

/** A part of the report. It leaves itself out when it has no rows. */
export function Group({ title, children }: { title: string; children: ReactElement[] }): ReactElement | null {
  if (children.length === 0) return null
  return (
    <Section title={title} action={<span className="text-xs text-muted">{children.length}</span>}>
      <div className="divide-y overflow-hidden rounded-lg border bg-surface">{children}</div>
    </Section>
  )
}

interface RowProps {
  icon: ReactElement
  name: string
  code: string
  aside: ReactNode
  /** Stands under the heading, open or not. */
  summary?: ReactNode
  /** Stands there until it is opened. */
  preview?: ReactNode
  startsOpen?: boolean
  children: ReactNode
}

export function Row({
  icon,
  name,
  code,
  aside,
  summary,
  preview,
  startsOpen,
  children,
}: RowProps): ReactElement {
  const [open, setOpen] = useState(startsOpen ?? false)
  const under = summary || (!open && preview)
  return (
    <article aria-label={name}>
      <button
        type="button"
        title={name}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex h-9 w-full items-center gap-2 px-3 text-left hover:bg-sunken"
      >
        {icon}
        <span className="truncate font-medium">{name}</span>
        <code className="max-w-1/4 shrink-0 truncate text-muted">{code}</code>
        <span className="ml-auto flex shrink-0 items-center gap-2.5 pl-2 text-sm text-muted">{aside}</span>
        <ChevronRight className={clsx('text-muted', open && 'rotate-90')} />
      </button>
      {under && <div className="pt-1 pr-8.5 pb-2 pl-8.5">{under}</div>}
      {open && <div className="flex flex-col gap-3.5 pt-1 pr-8.5 pb-3.5 pl-8.5">{children}</div>}
    </article>
  )
}

/** A titled part of an open row. It is no landmark, as every row has the same parts. */
export function RowPart({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <div role="group" aria-label={title} className="flex flex-col gap-1.5">
      <h3 className="text-xs font-medium text-muted">{title}</h3>
      {children}
    </div>
  )
}

const CLAIMS: Record<Exclude<RecordKind, 'blockers'>, string> = {
  handoff: 'Implementer’s handoff',
  'test-spec': 'Implementer’s test spec',
  'test-results': 'Tester’s results',
  review: 'Reviewer’s verdict',
  workflows: 'Tester’s results',
}

/** What the agents wrote, oldest first. */
export function Claims({ records }: { records: NightRecord[] }): ReactElement | null {
  const claims = records.flatMap(({ kind, ...record }) =>
    kind === 'blockers' ? [] : { ...record, title: CLAIMS[kind] },
  )
  if (claims.length === 0) return null
  return (
    <RowPart title="The agents say">
      {claims.map(({ id, title, passed, markdown, at }) => (
        <div key={id} className="border-l-2 py-0.5 pl-3">
          <p className="mb-0.5 flex items-center gap-2 text-sm text-muted">
            {title}
            {passed !== null && <Badge tone={passed ? 'pass' : 'fail'}>{passed ? 'Passed' : 'Failed'}</Badge>}
            <span className="ml-auto tabular-nums">{clockTime(at)}</span>
          </p>
          <div tabIndex={0} className="max-h-72 overflow-y-auto">
            <Markdown>{markdown}</Markdown>
          </div>
        </div>
      ))}
    </RowPart>
  )
}
