import { z } from 'zod'
import type { ExportPage } from '../export.ts'
import { line, ofProject, scriptable, takes, text } from './method.ts'

export const MAX_IMPORT_TASKS = 20_000

export interface PreviewRow {
  title: string
  /** The opening words of its goal. */
  excerpt: string
  criteria: number
  /** It is finished or cancelled where it comes from. */
  closed: boolean
  /** The number of the task that it already is, or 0 if an earlier row of the import is the same. */
  exists: number | null
}

export interface ImportPreview {
  previewId: string
  tasks: PreviewRow[]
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
  /** Adds to To do the preview's rows at these indexes that the project lacks, and gives how many that were. */
  'import.apply': takes(
    { previewId: line, rows: z.array(z.int().min(0)).max(MAX_IMPORT_TASKS) },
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
