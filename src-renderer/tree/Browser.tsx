import type { ReactElement } from 'react'
import type { EntryKind, OutlineRow } from '#shared/tree.ts'
import { LinkLine } from './links.tsx'

export function Browser({
  projectId,
  kind,
  rows,
}: {
  projectId: number
  kind: EntryKind
  rows: OutlineRow[]
  selected: string | undefined
}): ReactElement {
  return (
    <div className="flex w-76 shrink-0 flex-col gap-2 overflow-y-auto border-r p-4 xl:w-105">
      {rows.map((row) => (
        <LinkLine key={row.id} projectId={projectId} kind={kind} link={row} />
      ))}
    </div>
  )
}
