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
