import { z } from 'zod'
import {
  type Conflict,
  type Deletion,
  ENTRY_KINDS,
  ENTRY_STATUSES,
  type EntryDetail,
  type EntryFields,
  type EntryLink,
  type ExportReport,
  type Impact,
  type ImportReport,
  MAX_FILES,
  type Memory,
  MODIFICATIONS,
  type OutlineRow,
  type Proposal,
  type Saved,
  type TreeState,
} from '../tree.ts'
import { id, line, objectId, ofProject, ofTask, prose, takes, text } from './method.ts'

const oneLine = (what: string, maxChars: number): z.ZodString =>
  text(maxChars)
    .trim()
    .min(1, `${what} must not be empty`)
    .regex(/^[^\r\n]*$/, `${what} is one line`)

/** For a key that is being given. One that was imported may be anything. */
export const entryKey = oneLine('A key', 200)

/** It is also the name of the exported file. */
export const memoryName = z
  .string()
  .regex(
    /^[^./\\\p{Cc}][^/\\\p{Cc}]{0,199}$/u,
    'A memory needs a name that has no slash and begins with no dot',
  )

const known = text(4096).min(1)
const paragraphs = text(50_000)

export const entryFields = z.object({
  name: oneLine('A name', 300),
  parentKey: known.nullable(),
  status: z.enum(ENTRY_STATUSES),
  description: paragraphs,
  technicalNotes: paragraphs,
  purpose: paragraphs,
  steps: z.array(line).max(200),
  mermaid: paragraphs,
  uses: z.array(known).max(500),
  files: z.array(known).max(MAX_FILES),
  symbols: z.array(z.object({ name: line.min(1), location: known.nullable() })).max(2000),
  commits: z.array(line.min(1)).max(5000),
  confidence: text(50).trim(),
  beingModified: z.enum(MODIFICATIONS),
  importantMessage: paragraphs,
}) satisfies z.ZodType<EntryFields>

/** Values that Forge itself gave out, and so are held to no limit but their type. */
const seenFields = z
  .object({
    ...entryFields.shape,
    ...Object.fromEntries(
      ['name', 'description', 'technicalNotes', 'purpose', 'mermaid', 'confidence'].map((field) => [
        field,
        z.string(),
      ]),
    ),
  })
  .partial()

const ofKind = { ...ofProject, kind: z.enum(ENTRY_KINDS) }
const ofEntry = { ...ofKind, key: known }
/** Without `ids`, all of the task's. */
const someProposals = { ...ofTask, ids: z.array(id).max(20_000).optional() }

export const treeMethods = {
  /** Every entry of the kind, archived ones too, by key. `nest` makes the tree of them. */
  'tree.outline': takes(ofKind).returns<OutlineRow[]>(),
  /** Call it when the tree is opened: it also looks for renamed and missing files if the base has moved. */
  'tree.state': takes(ofProject).returns<TreeState>(),
  /** The features and workflows that a diff of the task touches. */
  'tree.impact': takes({ ...ofTask, from: objectId, to: objectId }).returns<Impact>(),
  /** Records a commit, by default the base's tip, on these features or else on those whose files it touches. */
  'tree.recordCommit': takes({
    ...ofProject,
    commit: line.optional(),
    keys: z.array(known).max(500).optional(),
  }).returns<{ commit: string; features: EntryLink[] }>(),
  /** Reads `.feat-tree/` and never writes to it. `preview` gives the report and changes nothing. */
  'tree.import': takes({ ...ofProject, preview: z.boolean().default(false) }).returns<ImportReport>(),
  'tree.export': takes(ofProject).returns<ExportReport>(),
  'tree.keepExported': takes({ ...ofProject, on: z.boolean() }).returns(),

  /** Null if no entry has the key. */
  'entry.get': takes(ofEntry).returns<EntryDetail | null>(),
  'entry.add': takes({
    ...ofKind,
    key: entryKey,
    fields: entryFields.partial().required({ name: true }),
  }).returns<Saved & { id: number }>(),
  /**
   * Also re-parents, archives and unarchives. `basedOn` has the changed fields as they were shown:
   * what changed since is merged, or else kept as a Conflict.
   */
  'entry.update': takes({ ...ofEntry, changes: entryFields.partial(), basedOn: seenFields }).returns<Saved>(),
  /** Every link to it follows. */
  'entry.rekey': takes({ ...ofEntry, newKey: entryKey }).returns(),
  'entry.delete': takes(ofEntry).returns<Deletion>(),
  /** Undoes `entry.delete`, hard or soft. */
  'entry.undelete': takes({ ...ofProject, id }).returns(),

  /** The project's memories, and the handoffs of its open tasks. */
  'memory.list': takes(ofProject).returns<Memory[]>(),
  /** Empty text deletes it. `taskId` picks a task's handoff. `basedOn` is the text as it was shown. */
  'memory.write': takes({
    ...ofProject,
    name: memoryName,
    taskId: id.nullable().default(null),
    text: prose,
    basedOn: z.string(),
  }).returns<Saved>(),

  'proposal.list': takes(ofTask).returns<Proposal[]>(),
  /** Applies them now, without waiting for the task to land. */
  'proposal.accept': takes(someProposals).returns<Saved>(),
  'proposal.drop': takes(someProposals).returns(),

  /** Without a project, those of all projects. */
  'conflict.list': takes({ projectId: id.optional() }).returns<Conflict[]>(),
  'conflict.settle': takes({ conflictId: id, keep: z.enum(['current', 'other']) }).returns(),

  /** The features that have tasks on the board, by name. */
  'board.features':
    takes(ofProject).returns<{ id: number; key: string; name: string; taskIds: number[] }[]>(),
}
