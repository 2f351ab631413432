import { clsx } from 'clsx'
import { Route } from 'lucide-react'
import { type ReactElement, useMemo } from 'react'
import type { EntryDetail } from '#shared/tree.ts'
import { openEntry } from '../app/route.ts'
import { Diagram } from '../ui/Diagram.tsx'
import { EntryIcon } from './links.tsx'

const NODE = { width: 184, height: 32 }
const BOX = 'flex items-center gap-2 rounded-lg border px-2.5 text-left'

export function WorkflowPicture({ detail: { entry, uses } }: { detail: EntryDetail }): ReactElement {
  const edges = useMemo(
    () =>
      uses
        .map(({ status }, index) => ({ from: String(index), to: 'workflow', isMet: status === 'active' }))
        .reverse(),
    [uses],
  )
  return (
    <div className="flex rounded-lg border bg-canvas">
      <Diagram edges={edges} size={NODE}>
        {(id, style) => {
          const link = uses[Number(id)]
          return link ? (
            <button
              key={id}
              type="button"
              title={`${link.name} (${link.key})`}
              style={style}
              onClick={() => openEntry(entry.projectId, 'feature', link.key)}
              className={clsx(BOX, 'bg-surface hover:border-muted/50')}
            >
              <EntryIcon status={link.status} />
              <span className="truncate">{link.name}</span>
            </button>
          ) : (
            <p key={id} style={style} className={clsx(BOX, 'bg-sunken font-medium')}>
              <Route />
              <span className="truncate">{entry.name}</span>
            </p>
          )
        }}
      </Diagram>
    </div>
  )
}
