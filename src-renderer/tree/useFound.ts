import { keepPreviousData } from '@tanstack/react-query'
import { useDebounce } from 'use-debounce'
import type { Found } from '#shared/contract/search.ts'
import { useRead } from '../data/client.ts'
import type { Tree } from './entryActions.tsx'

/** A search by meaning may call an endpoint, so it waits for a pause in the typing. */
const PAUSE_MS = 200

/** Keywords answer at once, and meaning takes over when it is ready. */
export function useFound(
  { projectId, kind }: Tree,
  query: string,
): (Found & { pending: boolean }) | undefined {
  const [paused] = useDebounce(query, PAUSE_MS)
  const input = { projectId, kind, query }
  const quick = useRead(
    'tree.search',
    { ...input, atOnce: true },
    { enabled: query !== '', placeholderData: keepPreviousData },
  )
  const full = useRead('tree.search', input, { enabled: query !== '' && paused === query })
  if (!query) return undefined
  if (full.data) return { ...full.data, pending: false }
  return { entries: quick.data?.entries ?? [], degraded: full.error?.message ?? null, pending: !full.error }
}
