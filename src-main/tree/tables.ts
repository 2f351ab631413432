import type { Conflict, Entry, ExportReport, Proposal, SubjectKind, Values } from '#shared/tree.ts'

export interface EntryRecord extends Entry {
  /** The task that set `beingModified`, which ends when its work reaches the base. */
  markedBy: number | null
  /** Stands for its files and symbols, and their contents, as they were when `gone` was worked out. */
  audited: string | null
}

export interface TreeRecord {
  projectId: number
  auditedTip: string | null
  importedAt: number | null
  keepExported: boolean
  /** The files in `.feat-tree/` as Forge last wrote or imported them. Any other content is the user's. */
  fileHashes: Record<string, string>
  lastExport: ExportReport | null
}

export type ProposalRecord = Omit<Proposal, 'name' | 'clashes'>

export interface TreeRows {
  entries: EntryRecord
  /** Each item of an entry's `uses`, and each file that it names, so that both can be looked up backwards. */
  entryLinks: { entryId: number; field: 'uses' | 'files'; target: string }
  /** A row has the id that its entry had. */
  deletedEntries: { id: number; projectId: number; key: string; entry: EntryRecord; taskIds: number[] }
  memories: {
    id: number
    projectId: number
    taskId: number | null
    name: string
    text: string
    updatedAt: number
  }
  proposals: ProposalRecord
  conflicts: Omit<Conflict, 'current' | 'other'> & { other: Values }
  /** What the last import read, which the next one is compared with. */
  imports: { projectId: number; kind: SubjectKind; key: string; entryId: number | null; values: Values }
  trees: TreeRecord
}
