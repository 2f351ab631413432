import type { ReactElement } from 'react'
import type { EntryKind } from '#shared/tree.ts'
import { useRead } from '../data/client.ts'
import { TopBar } from '../ui/layout.tsx'
import { Browser } from './Browser.tsx'
import { EntryPage } from './EntryPage.tsx'

interface TreeScreenProps {
  projectId: number
  kind: EntryKind
  /** The key of the entry on show. */
  selected: string | undefined
}

export function TreeScreen({ projectId, kind, selected }: TreeScreenProps): ReactElement {
  const rows = useRead('tree.outline', { projectId, kind }, { throwOnError: true }).data
  const count = (wanted: string): number | undefined => rows?.filter(({ status }) => status === wanted).length
  return (
    <>
      <TopBar>
        <h1 className="font-semibold">{kind === 'feature' ? 'Features' : 'Workflows'}</h1>
        <span className="flex-1 truncate text-muted">
          {!!rows?.length && `${count('active')} active · ${count('planned')} planned`}
        </span>
      </TopBar>
      {rows && (
        <div className="flex min-h-0 flex-1">
          <Browser projectId={projectId} kind={kind} rows={rows} selected={selected} />
          <EntryPage projectId={projectId} kind={kind} entryKey={selected} />
        </div>
      )}
    </>
  )
}
