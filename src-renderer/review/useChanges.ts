import { skipToken, useQuery } from '@tanstack/react-query'
import { useEffect, useMemo } from 'react'
import type { ChangedFile, Span } from '#shared/diff.ts'
import type { Candidate, ReviewComment } from '#shared/review.ts'
import type { Card } from '#shared/task.ts'
import { call, useRead } from '../data/client.ts'
import { markOf, type ReviewFile } from './files.ts'
import { filesRead, type Listing, openingOf } from './reads.ts'

/** Each look at live work snapshots the worktree, so it waits for a pause in the agent's activity. */
const SETTLE_MS = 1000

export interface Changes {
  /** Undefined until they have loaded. */
  files: ReviewFile[] | undefined
  /** `files` are all of them, not just the first. */
  complete: boolean
  /** Comments whose file is not among them. */
  elsewhere: ReviewComment[]
  /** The files in which the reviewed work conflicts with the new base. */
  conflicts: string[]
  error: Error | null
}

function useFiles(
  taskId: number,
  listing: Listing | null | undefined,
  live: boolean,
): { data?: ChangedFile[]; error: Error | null } {
  return useQuery({
    ...(listing ? filesRead(taskId, listing, live) : { queryKey: ['diff.files'], queryFn: skipToken }),
    // One candidate's files must never stand in for another's.
    placeholderData: (previous, query) => (live && query?.queryKey[3] ? previous : undefined),
  })
}

function useWork(card: Card, enabled: boolean): { data?: Span | null; error: Error | null } {
  const { data, error, refetch } = useRead(
    'diff.work',
    { taskId: card.id },
    { enabled, gcTime: 0, staleTime: 0 },
  )
  const { step, turnRunning } = card.facts
  useEffect(() => {
    if (!enabled) return undefined
    const look = (): void => void refetch({ cancelRefetch: false })
    const timer = setTimeout(look, SETTLE_MS)
    window.addEventListener('focus', look)
    return () => {
      clearTimeout(timer)
      window.removeEventListener('focus', look)
    }
  }, [enabled, refetch, step, turnRunning, card.doing?.kind, card.doing?.text])
  return enabled ? { data, error } : { error: null }
}

const NONE: never[] = []

/** The changes of the candidate, or those `since` an earlier one, or with `'live'` of the work so far. */
export function useChanges(
  card: Card,
  shown: Candidate | 'live' | undefined,
  since: Candidate | null,
): Changes {
  const taskId = card.id
  const live = shown === 'live'
  const candidate = live ? undefined : shown
  const work = useWork(card, live)
  const span = candidate ? { from: candidate.base, to: candidate.commit } : work.data
  const opening = useFiles(taskId, candidate && openingOf(candidate), false)
  const whole = useFiles(taskId, live || opening.data ? span : null, live)
  const replay = useQuery({
    queryKey: ['diff.replay', taskId, since?.id, candidate?.id],
    queryFn:
      since && candidate
        ? () => call('diff.replay', { taskId, reviewed: since.commit, commit: candidate.commit })
        : skipToken,
  })
  const recent = useFiles(
    taskId,
    candidate && replay.data && { from: replay.data.tree, to: candidate.commit },
    false,
  )
  const marks = useRead('viewed.list', { taskId })
  const comments = useRead('comment.list', { taskId }).data ?? NONE
  const all = work.data === null ? NONE : (since ? recent : whole).data
  const listed = all ?? (since ? undefined : opening.data)

  const files = useMemo(() => {
    if (!listed || marks.isPending) return undefined
    const seen = new Map(marks.data?.map(({ path, mark }) => [path, mark]))
    const inWhole = new Map(whole.data?.map((file) => [file.path, file]))
    return listed.map((file): ReviewFile => {
      const mark = markOf(inWhole.get(file.path) ?? file)
      return {
        ...file,
        key: `${file.path} ${markOf(file)}`,
        mark,
        viewed: !live && seen.get(file.path) === mark,
        sensitive: !!candidate?.sensitive.some((path) => path === file.path || path === file.oldPath),
        comments: comments.filter(({ side, path }) =>
          side === 'new' ? !live && path === file.path : !live && !since && path === file.oldPath,
        ),
      }
    })
  }, [listed, whole.data, marks.data, marks.isPending, comments, candidate, live, since])

  const placed = new Set(files?.flatMap((file) => file.comments))
  return {
    files,
    complete: !!files && !!all,
    elsewhere: live || !all ? [] : comments.filter((comment) => !placed.has(comment)),
    conflicts: replay.data?.conflicts ?? [],
    error: work.error ?? opening.error ?? whole.error ?? replay.error ?? recent.error,
  }
}
