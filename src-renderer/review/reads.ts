import type { Result } from '#shared/contract/index.ts'
import { type BlobPair, blobsOf, type ChangedFile, type Hunk, type Span } from '#shared/diff.ts'
import type { Candidate, ReviewComment } from '#shared/review.ts'
import { act, call, queries, type Read, readOf } from '../data/client.ts'
import { foldReason, hasLines, type ReviewFile } from './files.ts'
import { setFold } from './view.ts'

/** Content that has left the screen is cheap to read again, and can be large. */
export const BRIEFLY = { gcTime: 30_000, structuralSharing: false }

/** More files than fit a screen. A change with several times as many shows these while the rest are counted. */
const FIRST_FILES = 24
/** As many as usually fill the first screen. */
const FIRST_OPENED = 4
const BATCH_SIZE = 60

export type Listing = Span & { first?: number }

/** The files to list first: all of them, unless the change is large. */
export function openingOf({ base: from, commit: to, files }: Candidate): Listing {
  return files > 4 * FIRST_FILES ? { from, to, first: FIRST_FILES } : { from, to }
}

/** It brings the first screen's hunks along, so that the diff is drawn in one go. */
export function filesRead(taskId: number, listing: Listing, live = false): Read<ChangedFile[]> {
  return {
    queryKey: ['diff.files', taskId, listing, live],
    async queryFn() {
      const files = await call('diff.files', { taskId, ...listing })
      const opened = files.filter((file) => hasLines(file) && !foldReason(file)).slice(0, FIRST_OPENED)
      await Promise.all(opened.map((file) => queries.prefetchQuery(hunksRead(taskId, file))))
      return files
    },
  }
}

/** Asks for the first screen of a task's diff. Left to the components, each read would wait for a render. */
export async function readAhead(taskId: number): Promise<void> {
  const sheet = readOf('review.sheet', { taskId })
  await queries.prefetchQuery(sheet)
  const { candidate } = queries.getQueryData<Result<'review.sheet'>>(sheet.queryKey) ?? {}
  if (candidate) await queries.prefetchQuery(filesRead(taskId, openingOf(candidate)))
}

let batch: { taskId: number; pairs: BlobPair[]; hunks: Promise<Result<'diff.hunks'>> } | undefined

/** The files that come into view together are read in one call. */
async function readHunks(taskId: number, pair: BlobPair): Promise<Hunk[]> {
  if (batch?.taskId !== taskId || batch.pairs.length === BATCH_SIZE) {
    const pairs: BlobPair[] = []
    const hunks = Promise.resolve().then(() => {
      batch = undefined
      return call('diff.hunks', { taskId, pairs })
    })
    batch = { taskId, pairs, hunks }
  }
  const index = batch.pairs.push(pair) - 1
  return (await batch.hunks)[index] ?? []
}

/** There are none if the change is too large to show. */
export function hunksRead(taskId: number, file: ChangedFile): Read<Hunk[]> {
  const pair = blobsOf(file)
  return { queryKey: ['diff.hunks', taskId, pair], queryFn: () => readHunks(taskId, pair), ...BRIEFLY }
}

export function reloadDiff(): void {
  void queries.resetQueries({
    predicate: ({ queryKey, state }) => String(queryKey[0]).startsWith('diff.') && state.status === 'error',
  })
}

export function setViewed(taskId: number, { path, key, mark }: ReviewFile, viewed: boolean): void {
  const queryKey = ['viewed.list', { taskId }]
  queries.setQueryData<Result<'viewed.list'>>(queryKey, (marks = []) => [
    ...marks.filter((other) => other.path !== path),
    ...(viewed ? [{ path, mark }] : []),
  ])
  setFold(key, undefined)
  act('viewed.set', { taskId, path, mark: viewed ? mark : null })
}

/** Comments change with each key, so they are patched here and stay out of the change feed. */
export function patchComment(taskId: number, id: number, comment: ReviewComment | null): void {
  queries.setQueryData<ReviewComment[]>(['comment.list', { taskId }], (comments = []) =>
    [...comments.filter((other) => other.id !== id), ...(comment ? [comment] : [])].sort(
      (a, b) => a.id - b.id,
    ),
  )
}
