import type { Status, TaskLink } from './task.ts'

export const ENTRY_KINDS = ['feature', 'workflow'] as const
export const ENTRY_STATUSES = ['planned', 'active', 'archived'] as const
export const MODIFICATIONS = ['none', 'building', 'refactoring', 'fixing', 'extending'] as const
export type EntryKind = (typeof ENTRY_KINDS)[number]
export type EntryStatus = (typeof ENTRY_STATUSES)[number]
export type Modification = (typeof MODIFICATIONS)[number]

/** Whose tree: the project's own, or with a task the tree as its proposals would leave it. */
export interface Scope {
  projectId: number
  taskId: number | null
}

export interface CodeSymbol {
  name: string
  /** The file that holds it. With null it is looked for in the feature's files. */
  location: string | null
}

/** What can be edited of a Feature or a Workflow. Links are keys, and may name what does not exist. */
export interface EntryFields {
  name: string
  parentKey: string | null
  status: EntryStatus
  description: string
  technicalNotes: string
  purpose: string
  steps: string[]
  mermaid: string
  /** The features that a feature uses, or that a workflow depends on. */
  uses: string[]
  files: string[]
  symbols: CodeSymbol[]
  commits: string[]
  /** By convention HIGH, MEDIUM or LOW. */
  confidence: string
  beingModified: Modification
  importantMessage: string
}

/** Landing records no more files on a feature than this. */
export const MAX_FILES = 5000

export type Field = keyof EntryFields

export const BLANK_FIELDS: EntryFields = {
  name: '',
  parentKey: null,
  status: 'planned',
  description: '',
  technicalNotes: '',
  purpose: '',
  steps: [],
  mermaid: '',
  uses: [],
  files: [],
  symbols: [],
  commits: [],
  confidence: '',
  beingModified: 'none',
  importantMessage: '',
}

/** With the one field of a memory, and the question of whether to delete. */
export const FIELD_LABELS: Record<Field | 'text' | 'deleted', string> = {
  name: 'Name',
  parentKey: 'Parent',
  status: 'Status',
  description: 'Description',
  technicalNotes: 'Technical notes',
  purpose: 'Purpose',
  steps: 'Steps',
  mermaid: 'Diagram',
  uses: 'Uses',
  files: 'Files',
  symbols: 'Symbols',
  commits: 'Commits',
  confidence: 'Confidence',
  beingModified: 'Being modified',
  importantMessage: 'Important message',
  text: 'Text',
  deleted: 'Deleted',
}

export interface Entry extends EntryFields {
  /** Never changes. It is negative while the entry is only proposed. */
  id: number
  projectId: number
  kind: EntryKind
  key: string
  /** The files, and the names of the symbols, that the base's tip does not have. Only for active features. */
  gone: { files: string[]; symbols: string[] }
  /** Imported columns and values that Forge has no field for. */
  extra: Record<string, unknown>
  createdAt: number
  updatedAt: number
  archivedAt: number | null
}

/** The other end of a link. `status` is null, and `name` is the key, when no entry has the key. */
export interface EntryLink {
  key: string
  name: string
  status: EntryStatus | null
}

export type Readiness = 'ready' | 'blocked' | 'broken'

/** A dependency that is archived or missing breaks a workflow, and one that is planned blocks it. */
export function readinessOf(uses: Pick<EntryLink, 'status'>[]): Readiness {
  if (uses.some(({ status }) => status === null || status === 'archived')) return 'broken'
  return uses.some(({ status }) => status === 'planned') ? 'blocked' : 'ready'
}

export interface WorkflowLink extends EntryLink {
  readiness: Readiness
  /** How many of the features that it depends on are active. */
  ready: number
  total: number
}

/** Cancelled tasks do not count. */
export interface Progress {
  done: number
  total: number
}

export interface EntryDetail {
  entry: Entry
  parent: EntryLink | null
  children: EntryLink[]
  uses: EntryLink[]
  readiness: Readiness
  /** These four are empty for a workflow. */
  usedBy: EntryLink[]
  workflows: WorkflowLink[]
  tasks: TaskLink[]
  progress: Progress
  conflicts: Conflict[]
}

/** What the tree shows of an entry. Whatever does not apply is left out, to keep a large tree small. */
export interface OutlineRow {
  id: number
  key: string
  name: string
  status: EntryStatus
  parentKey: string | null
  beingModified?: Modification
  goneFiles?: number
  goneSymbols?: number
  /** Left out when all that it uses is active. `by` names the first feature that is not. */
  unready?: { readiness: Exclude<Readiness, 'ready'>; by: string }
  progress?: Progress
  /** The task under way that most needs a person. */
  task?: { id: number; number: number; status: Status }
}

export interface TreeNode<Row> {
  key: string
  /** Null for a group, which stands for a prefix that no entry has as its key. */
  row: Row | null
  children: TreeNode<Row>[]
}

/**
 * The roots of the tree, in the order given. A row with no parent, or a missing one, goes under the
 * part of its key before the first dot: the entry with that key, or else a group.
 */
export function nest<Row extends { key: string; parentKey: string | null }>(rows: Row[]): TreeNode<Row>[] {
  const nodes = new Map<string, TreeNode<Row>>(
    rows.map((row) => [row.key, { key: row.key, row, children: [] }]),
  )
  const parents = new Map<string, string>()
  const adopt = (key: string, parentKey: string): void => {
    let above: string | undefined = parentKey
    while (above !== undefined && above !== key) above = parents.get(above)
    if (above === undefined) parents.set(key, parentKey)
  }
  for (const { key, parentKey } of rows) if (parentKey !== null && nodes.has(parentKey)) adopt(key, parentKey)
  for (const { key } of rows)
    if (!parents.has(key) && key.indexOf('.') > 0) adopt(key, key.split('.')[0] ?? key)

  const roots: TreeNode<Row>[] = []
  for (const node of nodes.values()) {
    const key = parents.get(node.key)
    if (key === undefined) {
      if (node.row) roots.push(node)
      continue
    }
    const parent = nodes.get(key) ?? { key, row: null, children: [] }
    if (!nodes.has(key)) roots.push(parent)
    nodes.set(key, parent)
    parent.children.push(node)
  }
  return roots
}

/** `context` is the product context. Any other name may be added. */
export const USUAL_MEMORIES = ['context', 'handoff', 'user', 'scope', 'decisions'] as const

export interface Memory {
  name: string
  /** Markdown. A memory with no text does not exist. */
  text: string
  /** For a handoff: the task that it belongs to. */
  task: { id: number; number: number } | null
  updatedAt: number
}

export type SubjectKind = EntryKind | 'memory'
export type FieldValue = EntryFields[Field]
export type Values = Partial<EntryFields & { text: string }>

/** A change to an entry or a memory, made inside a task. It applies when the task's work reaches the base. */
export interface Proposal {
  id: number
  taskId: number
  kind: SubjectKind
  /** An entry's key or a memory's name. */
  key: string
  name: string
  action: 'add' | 'update' | 'delete'
  /** The changed fields, as the task found them and as it left them. */
  before: Values
  after: Values
  /** The fields that have changed meanwhile in a way that does not merge. */
  clashes: (keyof Values)[]
}

/** Two edits that did not merge. `current` is in force until a person settles it. */
export interface Conflict {
  id: number
  projectId: number
  kind: SubjectKind
  key: string
  /** `deleted`: one side deleted what the other changed. It was kept, and taking the other side deletes it. */
  field: keyof Values | 'deleted'
  current: FieldValue
  other: FieldValue
  /** Where `other` comes from: "#12", "the import", "your edit". */
  source: string
  createdAt: number
}

export interface Saved {
  /** Links to keys that do not exist, and edits that were kept as conflicts. */
  warnings: string[]
}

/** A planned entry is removed, which `entry.undelete` can undo by its id. Any other is archived. */
export interface Deletion {
  type: 'hard' | 'soft'
  id: number
}

/** What a set of changed files touches. */
export interface Impact {
  features: (EntryLink & { files: string[]; usedBy: number })[]
  /** `through`: the keys of the touched features that it depends on. */
  workflows: (EntryLink & { through: string[] })[]
}

export interface ImportReport {
  /** For each kind: how many are new, how many changed since the last import, and how many did not. */
  counts: Record<SubjectKind, { added: number; updated: number; unchanged: number }>
  conflicts: number
  /** What was odd, in words. At most the first 500 of `oddityCount`. */
  oddities: string[]
  oddityCount: number
}

/** Paths are relative to `.feat-tree/`. */
export interface ExportReport {
  written: string[]
  skipped: { path: string; reason: string }[]
}

export interface TreeState {
  /** The main checkout has a Feature Tree database, product context or memories that Forge did not write. */
  importable: boolean
  importedAt: number | null
  keepExported: boolean
  lastExport: ExportReport | null
}
