import type { ReactNode, ReactElement } from 'react'
import type { PlanRevision } from '#shared/plan.ts'
import { clockTime } from '../task/time.ts'
import { Select } from '../ui/fields.tsx'
import { Badge } from '../ui/layout.tsx'

function Approval({ revision, isLatest }: { revision: PlanRevision; isLatest: boolean }): ReactElement {
  if (!isLatest) return <Badge>{revision.approvedAt ? 'Approved, then replaced' : 'Replaced'}</Badge>
  return revision.approvedAt ? <Badge tone="pass">Approved</Badge> : <Badge tone="needs">Not approved</Badge>
}

interface RevisionBarProps {
  revisions: PlanRevision[]
  shown: PlanRevision
  /** The earlier revision that it is compared with. */
  against: PlanRevision | undefined
  onShow: (id: number) => void
  /** Zero ends the comparison. */
  onCompare: (id: number) => void
  children: ReactNode
}

export function RevisionBar({
  revisions,
  shown,
  against,
  onShow,
  onCompare,
  children,
}: RevisionBarProps): ReactElement {
  return (
    <div className="flex h-11 shrink-0 items-center gap-2 border-b px-3">
      <Select aria-label="Revision" value={shown.id} onChange={({ target }) => onShow(Number(target.value))}>
        {revisions.toReversed().map(({ id, number }) => (
          <option key={id} value={id}>
            Revision {number}
          </option>
        ))}
      </Select>
      {shown.number > 1 && (
        <Select
          aria-label="Compare"
          value={against?.id ?? 0}
          onChange={({ target }) => onCompare(Number(target.value))}
        >
          <option value={0}>As written</option>
          {revisions
            .slice(0, revisions.indexOf(shown))
            .toReversed()
            .map(({ id, number }) => (
              <option key={id} value={id}>
                Changes since {number}
              </option>
            ))}
        </Select>
      )}
      <Approval revision={shown} isLatest={shown === revisions.at(-1)} />
      <span className="@container flex-1">
        <span className="block truncate text-sm text-muted @max-[5rem]:hidden">
          by {shown.author === 'person' ? 'you' : 'the agent'} · {clockTime(shown.createdAt)}
        </span>
      </span>
      {children}
    </div>
  )
}
