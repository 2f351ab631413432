import { keepPreviousData } from '@tanstack/react-query'
import type { ReactElement } from 'react'
import type { EntryKind } from '#shared/tree.ts'
import { useRead } from '../data/client.ts'
import { FeatureLifecycle } from '../iteration/FeatureLifecycle.tsx'
import { NoEntry } from './empty.tsx'
import { EntryHeader } from './EntryHeader.tsx'
import { Overview } from './Overview.tsx'

interface EntryPageProps {
  projectId: number
  kind: EntryKind
  entryKey: string | undefined
}

export function EntryPage({ projectId, kind, entryKey }: EntryPageProps): ReactElement {
  const { data: detail } = useRead(
    'entry.get',
    { projectId, kind, key: entryKey ?? '' },
    { enabled: entryKey !== undefined, placeholderData: keepPreviousData, throwOnError: true },
  )
  if (entryKey === undefined || !detail) {
    return (
      <div className="flex flex-1 bg-surface">
        {(entryKey === undefined || detail === null) && (
          <NoEntry projectId={projectId} kind={kind} entryKey={entryKey} />
        )}
      </div>
    )
  }
  return (
    <article
      key={detail.entry.id}
      aria-label={detail.entry.name}
      className="relative flex min-w-0 flex-1 flex-col gap-5 overflow-y-auto bg-surface px-5 py-5 xl:px-8"
    >
      <EntryHeader detail={detail} />
      {kind === 'feature' ? (
        <FeatureLifecycle detail={detail}>
          <Overview detail={detail} />
        </FeatureLifecycle>
      ) : (
        <Overview detail={detail} />
      )}
    </article>
  )
}
