import { z } from 'zod'
import type { ChangedFile, Hunk, Span } from '../diff.ts'
import type { ReviewComment } from '../review.ts'
import { id, objectId, ofTask, prose, takes, text } from './method.ts'

/** Not trimmed: a file's name may end in a space. */
const path = text(4096).min(1)
const ofComment = { commentId: id }

export const diffMethods = {
  /** The files as they are now. Null while the task has no work to show. */
  'diff.work': takes(ofTask).returns<Span | null>(),
  /** The tree of candidate `reviewed`, had it been made on the base of candidate `commit`. */
  'diff.replay': takes({ ...ofTask, reviewed: objectId, commit: objectId }).returns<{
    tree: string
    conflicts: string[]
  }>(),
  /** In tree order. `first` gives only so many, without waiting for the lines of the rest to be counted. */
  'diff.files': takes({ ...ofTask, from: objectId, to: objectId, first: id.max(100).optional() }).returns<
    ChangedFile[]
  >(),
  /** The hunks of each pair of blobs, or null for one that is too large to show. */
  'diff.hunks': takes({
    ...ofTask,
    pairs: z.array(z.object({ oldBlob: objectId, newBlob: objectId })).max(500),
  }).returns<(Hunk[] | null)[]>(),
  /** Null if it is too large to show. */
  'diff.blob': takes({ ...ofTask, blob: objectId }).returns<Uint8Array | null>(),

  'viewed.list': takes(ofTask).returns<{ path: string; mark: string }[]>(),
  /** `mark` stands for the change that was seen, so a file that changes again is no longer viewed. */
  'viewed.set': takes({ ...ofTask, path, mark: text(200).nullable() }).returns(),

  'comment.list': takes(ofTask).returns<ReviewComment[]>(),
  /** Starts an empty draft on the latest candidate. On the `old` side, `path` is the name in its base. */
  'comment.add': takes({
    ...ofTask,
    commit: objectId,
    path,
    side: z.enum(['old', 'new']),
    startLine: id,
    endLine: id,
  }).returns<ReviewComment>(),
  'comment.edit': takes({ ...ofComment, body: prose }).returns(),
  'comment.resolve': takes({ ...ofComment, resolved: z.boolean() }).returns(),
  'comment.delete': takes(ofComment).returns(),
  /** Undoes `comment.delete`, for a comment that had words. */
  'comment.undelete': takes(ofComment).returns<ReviewComment>(),
}
