import { copyFile, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { z } from 'zod'
import { messageOf, Problem } from '#shared/problem.ts'
import {
  BLANK_FIELDS,
  type Entry,
  ENTRY_KINDS,
  ENTRY_STATUSES,
  type EntryFields,
  type EntryKind,
  MODIFICATIONS,
} from '#shared/tree.ts'
import { inSlices } from '../../store/slices.ts'
import { withPaths, withRelativePaths } from '../paths.ts'
import { statOf } from './folder.ts'

type Times = Partial<Pick<Entry, 'createdAt' | 'updatedAt' | 'archivedAt'>>

/** A row of a Feature Tree database, in Forge's terms. */
export interface OriginalRow extends Pick<Entry, 'kind' | 'key' | 'extra'> {
  fields: EntryFields
  times: Times
}

const words = z.union([z.string(), z.number().transform(String)])

function listOf<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  const parsed = z.string().transform((text, context): unknown => {
    try {
      return JSON.parse(text) ?? []
    } catch {
      context.addIssue('It is not JSON')
      return z.NEVER
    }
  })
  return parsed.pipe(z.array(item))
}

const symbol = z.union([
  words.transform((name) => ({ name, location: null })),
  z
    .object({ name: words, location: z.string().nullish() })
    .transform(({ name, location }) => ({ name, location: location || null })),
])

/** SQLite's own timestamps name no zone, and are in UTC. */
const time = z
  .string()
  .transform((text) => Date.parse(/(Z|[+-]\d\d:\d\d)$/.test(text) ? text : `${text.replace(' ', 'T')}Z`))
  .pipe(z.number())

const FIELDS: Record<string, [keyof EntryFields, z.ZodType]> = {
  name: ['name', words],
  parent_id: ['parentKey', words],
  status: ['status', z.enum(ENTRY_STATUSES)],
  description: ['description', words],
  technical_notes: ['technicalNotes', words],
  purpose: ['purpose', words],
  steps: ['steps', listOf(words)],
  mermaid: ['mermaid', words],
  uses: ['uses', listOf(words)],
  depends_on: ['uses', listOf(words)],
  files: ['files', listOf(words)],
  code_symbols: ['symbols', listOf(symbol)],
  commit_ids: ['commits', listOf(words)],
  confidence: ['confidence', words],
  being_modified: ['beingModified', z.enum(MODIFICATIONS)],
  important_message: ['importantMessage', words],
}

const TIMES: Record<string, [keyof Times, z.ZodType]> = {
  created_at: ['createdAt', time],
  updated_at: ['updatedAt', time],
  archived_at: ['archivedAt', time],
}

const COLUMNS = new Map(Object.entries({ ...FIELDS, ...TIMES }))

const OLD_STATUSES = new Map<unknown, Partial<EntryFields>>([
  ['done', { status: 'active' }],
  ['in-progress', { status: 'active', beingModified: 'building' }],
  ['in_progress', { status: 'active', beingModified: 'building' }],
  ['deleted', { status: 'archived' }],
])

/** The original rebuilds these from its two tables. */
const DERIVED_TABLES = /^(sqlite_|(features|workflows)_fts|embedding_queue$)/

/** Symbols with nothing but what Forge keeps, and `valid`, which it works out for itself. */
const plainSymbols = listOf(
  z.union([
    words,
    z.strictObject({ name: words, location: z.unknown().optional(), valid: z.unknown().optional() }),
  ]),
)

function translate(
  kind: EntryKind,
  key: string,
  row: Record<string, unknown>,
  checkout: string,
  oddities: Set<string>,
): OriginalRow {
  const fields = { ...BLANK_FIELDS, name: key }
  const times: Times = {}
  const extra: Entry['extra'] = {}
  for (const [column, value] of Object.entries(row)) {
    if (column === 'id' || value === null || value === '') continue
    const [field, schema] =
      (column === (kind === 'feature' ? 'depends_on' : 'uses') ? null : COLUMNS.get(column)) ?? []
    const parsed = schema?.safeParse(value)
    if (field && parsed?.success) {
      Object.assign(column in TIMES ? times : fields, { [field]: parsed.data })
      if (column !== 'code_symbols' || plainSymbols.safeParse(value).success) continue
    }
    extra[column] = Buffer.isBuffer(value) ? { base64: value.toString('base64') } : value
    const old = column === 'status' && OLD_STATUSES.get(value)
    if (old) oddities.add(`The old status ${JSON.stringify(value)} was read as ${old.status}.`)
    else if (field)
      oddities.add(
        `${key}: its ${column} was not fully understood, and is kept as it was: ${JSON.stringify(extra[column]).slice(0, 80)}`,
      )
    else if (column !== 'embedding_status')
      oddities.add(`The ${kind}s have a column ${column}, which is kept with each.`)
  }
  const slashed = withPaths({ ...fields, ...OLD_STATUSES.get(row.status) }, (path) =>
    path.replaceAll('\\', '/'),
  )
  const relative = withRelativePaths(slashed, [checkout])
  for (const path of relative.files.filter((one) => /^(\/|[a-z]:\/|\.\.\/)/i.test(one)))
    oddities.add(`${key}: ${path} is outside the repository.`)
  return { kind, key, fields: relative, times, extra }
}

async function readCopy(file: string, checkout: string, oddities: Set<string>): Promise<OriginalRow[]> {
  const database = new Database(file)
  try {
    const tables = database
      .prepare<[], string>("select name from sqlite_master where type = 'table'")
      .pluck()
      .all()
    const kinds = ENTRY_KINDS.filter((kind) => tables.includes(`${kind}s`))
    if (kinds.length === 0) throw new Error('it has no table of features')
    for (const table of tables.filter(
      (name) => !DERIVED_TABLES.test(name) && !/^(feature|workflow)s$/.test(name),
    ))
      oddities.add(`The table ${table} is unknown, and stays in the original database.`)
    const rows: OriginalRow[] = []
    for (const kind of kinds) {
      const keys = new Set<string>()
      await inSlices(
        database.prepare<[], Record<string, unknown>>(`select * from ${kind}s`).iterate(),
        (row) => {
          const id = words.safeParse(row.id).data ?? ''
          let key = id || 'unnamed'
          for (let count = 2; keys.has(key); count++) key = `${id || 'unnamed'}-${count}`
          if (key !== id) oddities.add(`A ${kind} without an id of its own was given the key ${key}.`)
          keys.add(key)
          rows.push(translate(kind, key, row, checkout, oddities))
        },
      )
    }
    return rows
  } finally {
    database.close()
  }
}

/** Reads a copy, as even a read-only connection makes and changes files beside a database with a log. */
export async function readOriginal(
  file: string,
  checkout: string,
  oddities: Set<string>,
): Promise<OriginalRow[]> {
  const folder = await mkdtemp(join(tmpdir(), 'forge-import-'))
  const copy = join(folder, 'features.db')
  try {
    for (const suffix of ['', '-wal', '-journal'])
      if ((await statOf(file + suffix))?.isFile()) await copyFile(file + suffix, copy + suffix)
    return await readCopy(copy, checkout, oddities)
  } catch (error) {
    throw new Problem(`${file} cannot be read: ${messageOf(error)}. Nothing was imported.`)
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}
