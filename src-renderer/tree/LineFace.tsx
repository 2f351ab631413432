import { clsx } from 'clsx'
import { ChevronDown, ChevronRight } from 'lucide-react'
import { memo, type ReactElement } from 'react'
import { counted } from '#shared/format.ts'
import type { OutlineRow } from '#shared/tree.ts'
import { Badge } from '../ui/layout.tsx'
import { StatusIcon } from '../ui/status.tsx'
import type { Line } from './lines.ts'
import { EntryIcon } from './links.tsx'

function note({ status, task, progress, unready, beingModified }: OutlineRow): string | undefined {
  if (unready?.readiness === 'blocked' && !task) return `Blocked by ${unready.by}`
  if (progress && progress.done < progress.total && (progress.total > 1 || status === 'planned'))
    return `${progress.done} of ${progress.total}`
  return beingModified && `Being modified: ${beingModified}`
}

/** The one thing most worth knowing of an entry. */
function Mark({ row }: { row: OutlineRow }): ReactElement {
  const { task, goneFiles, goneSymbols, unready } = row
  if (task?.status === 'needs_you' || task?.status === 'review')
    return <Badge tone={task.status === 'review' ? 'review' : 'needs'}>#{task.number}</Badge>
  if (goneFiles) return <Badge tone="needs">{counted(goneFiles, 'file')} gone</Badge>
  if (goneSymbols) return <Badge tone="needs">{counted(goneSymbols, 'symbol')} gone</Badge>
  if (unready?.readiness === 'broken' && row.status !== 'archived') return <Badge tone="fail">Broken</Badge>
  if (task && row.progress?.total === 1) return <Badge tone="working">#{task.number}</Badge>
  // It takes its room after the name and before the key.
  return <span className="max-w-max flex-[1000_0_4rem] truncate text-sm text-muted">{note(row)}</span>
}

export const LineFace = memo(function LineFace({
  line: { key, row, children },
  open,
}: {
  line: Line
  open: boolean
}): ReactElement {
  const icon =
    row &&
    (row.task && row.status === 'planned' ? (
      <StatusIcon status={row.task.status} />
    ) : (
      <EntryIcon status={row.status} />
    ))
  const Chevron = open ? ChevronDown : ChevronRight
  return (
    <>
      {children > 0 && (
        <span data-toggle className="-mx-1.5 p-1.5 text-muted hover:text-text">
          <Chevron />
        </span>
      )}
      {children === 0 && icon}
      <span className={clsx('truncate', row?.status === 'archived' && 'text-muted')}>{row?.name ?? key}</span>
      {/* The first letters of a key say nothing, so it shows only where there is room. */}
      <span className="@container min-w-0 flex-1">
        <code className="block truncate text-xs font-normal text-muted @max-[4rem]:hidden">{row?.key}</code>
      </span>
      {row && <Mark row={row} />}
      {children > 0 && row?.status !== 'active' && icon}
      {children > 0 && !open && <span className="text-sm text-muted">{children}</span>}
    </>
  )
})
