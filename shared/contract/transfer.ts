import { z } from 'zod'
import type { ExportPage } from '../export.ts'
import { line, ofProject, prose, scriptable, takes, text } from './method.ts'
import { title } from './tasks.ts'

const MAX_IMPORT_TASKS = 20_000

const incoming = z.object({
  /** Its id where it comes from, such as `SHOP-12` or an issue's address. Empty if it has none that lasts. */
  source: line,
  /** The name by which the others in the same import refer to it. */
  label: line,
  title,
  goal: prose,
  criteria: z.array(line.min(1)).max(100),
  /** The labels of those that must land first. */
  after: z.array(line).max(200),
  /** It is finished or cancelled where it comes from. */
  closed: z.boolean(),
})

export type IncomingTask = z.output<typeof incoming>

export interface ImportPreview {
  /** `exists` is the number of the task that it already is, or 0 if an earlier row of the import is the same. */
  tasks: (IncomingTask & { exists: number | null })[]
  /** How the input was read, and what was left out. */
  notes: string[]
}

const source = z.discriminatedUnion('kind', [
  /** A table or a list. `name` is the file's, if it is one. */
  z.object({ kind: z.literal('text'), name: line, text: text(30_000_000) }),
  z.object({ kind: z.literal('github') }),
])

export const transferMethods = {
  'import.preview': takes({ ...ofProject, source }, scriptable).returns<ImportPreview>(),
  /** Adds to To do those that the project lacks, and gives how many that were. */
  'import.apply': takes(
    { ...ofProject, tasks: z.array(incoming).max(MAX_IMPORT_TASKS) },
    scriptable,
  ).returns<number>(),
  'export.tasks': takes(
    { ...ofProject, format: z.enum(['csv', 'json']), afterNumber: z.int().min(0) },
    scriptable,
  ).returns<ExportPage>(),
  /** Clones into a new folder inside `parent`, and gives its path. Progress comes through the feed. */
  'clone.start': takes({ url: line.min(1), parent: line.min(1) }).returns<string>(),
  'clone.cancel': takes({}).returns(),
}
