import { type ChangedFile, hasBlob } from '#shared/diff.ts'
import type { ReviewComment } from '#shared/review.ts'

/** A changed file with all that the review knows about it. */
export interface ReviewFile extends ChangedFile {
  /** Stands for this very change of this path. */
  key: string
  /** What marking it as viewed records. */
  mark: string
  viewed: boolean
  sensitive: boolean
  comments: ReviewComment[]
}

/** What the files on screen belong to. */
export interface Subject {
  taskId: number
  /** The candidate. Null for work that is not yet a revision, which can only be read. */
  commit: string | null
  /** The sides that take comments. Lines removed since a review are in no commit that a comment could follow. */
  sides: ReviewComment['side'][]
  /** A part of the diff could not be loaded. */
  onFailure: (message: string) => void
}

const LOCKFILE = /(\.lock|\.lockb|[-.]lock\.(json|ya?ml|hcl)|(^|\/)(go\.sum|npm-shrinkwrap\.json))$/
const GENERATED = /\.(min\.(js|css)|(js|css)\.map)$/
const LARGE_LINES = 1500

export function hasLines(file: ChangedFile): boolean {
  return !file.binary && file.added + file.removed > 0 && (hasBlob(file.oldMode) || hasBlob(file.newMode))
}

/** Why the file starts folded, if it does. */
export function foldReason(file: ChangedFile): string | null {
  if (LOCKFILE.test(file.path)) return 'Lockfile'
  if (GENERATED.test(file.path)) return 'Generated'
  return file.added + file.removed > LARGE_LINES ? 'Large' : null
}

export function isFolded(file: ReviewFile, folds: Record<string, boolean | undefined>): boolean {
  return folds[file.key] ?? (file.viewed || foldReason(file) !== null)
}

export function markOf({ oldMode, oldBlob, newMode, newBlob }: ChangedFile): string {
  return `${oldMode} ${oldBlob} ${newMode} ${newBlob}`
}

export interface TreeEntry {
  /** A folder's ends in a slash. */
  path: string
  name: string
  depth: number
  file?: ReviewFile
}

/** The rows of the file tree. A folder that holds only another folder shares its row. */
export function treeOf(files: ReviewFile[], closed: string[], prefix = '', depth = 0): TreeEntry[] {
  const childOf = (parent: string, path: string): string =>
    path.slice(0, path.indexOf('/', parent.length) + 1)
  const groups = Map.groupBy(files, ({ path }) => childOf(prefix, path))
  return [...groups].flatMap(([folder, inside]): TreeEntry[] => {
    if (!folder)
      return inside.map((file) => ({ path: file.path, name: file.path.slice(prefix.length), depth, file }))
    const deepest = (path: string): string => {
      const child = childOf(path, inside[0]?.path ?? '')
      return child && inside.every((file) => file.path.startsWith(child)) ? deepest(child) : path
    }
    const path = deepest(folder)
    const children = closed.includes(path) ? [] : treeOf(inside, closed, path, depth + 1)
    return [{ path, name: path.slice(prefix.length, -1), depth }, ...children]
  })
}
