/** One path that differs between two trees. On the side where it is absent, mode and blob are all zeros. */
export interface FileChange {
  path: string
  /** The same as `path`, unless the file was renamed. */
  oldPath: string
  change: 'added' | 'deleted' | 'modified' | 'renamed'
  oldMode: string
  newMode: string
  oldBlob: string
  newBlob: string
}

export interface ChangedFile extends FileChange {
  added: number
  removed: number
  /** Judged by content: an attribute cannot hide a text change from review. */
  binary: boolean
}

export interface ChangeSummary {
  /** Both names of a renamed file are listed. */
  paths: string[]
  files: number
  added: number
  removed: number
}

/** The mode of a tree entry that points at a submodule's commit. */
export const SUBMODULE_MODE = '160000'

export const SYMLINK_MODE = '120000'

export type BlobPair = Pick<FileChange, 'oldBlob' | 'newBlob'>

/** Two commits or trees to compare. */
export interface Span {
  from: string
  to: string
}

/** A side without lines starts at the line that follows the change. */
export interface Hunk {
  oldStart: number
  oldCount: number
  newStart: number
  newCount: number
  /** The nearest declaration above it, as git guesses. */
  heading: string
  /** Each begins with ` `, `+` or `-`, or with `\` to say that the line before has no newline. */
  lines: string[]
}

/** Whether this side of the change has content of its own: it exists, and is no submodule. */
export function hasBlob(mode: string): boolean {
  return mode !== '000000' && mode !== SUBMODULE_MODE
}

/** The blobs to compare line by line. A submodule's commit counts as an absent file. */
export function blobsOf({ oldMode, oldBlob, newMode, newBlob }: FileChange): BlobPair {
  const absent = '0'.repeat(oldBlob.length)
  return { oldBlob: hasBlob(oldMode) ? oldBlob : absent, newBlob: hasBlob(newMode) ? newBlob : absent }
}

/** The order of review: folders before files, at every level. */
export function inTreeOrder<File extends FileChange>(files: File[]): File[] {
  return files
    .map((file) => ({ file, key: file.path.replaceAll(/([^/]*)\//g, '\0$1\0') }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ file }) => file)
}
