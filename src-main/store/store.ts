import Database from 'better-sqlite3'
import {
  type Compilable,
  DummyDriver,
  Kysely,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely'
import { messageOf, Problem } from '#shared/problem.ts'
import { migrations } from '../../migrations/index.ts'
import { damageIn } from './damage.ts'
import type { Tables } from './tables.ts'

/** Builds queries and never runs one: the functions below do, synchronously. */
export const db = new Kysely<Tables>({
  dialect: {
    createAdapter: () => new SqliteAdapter(),
    createDriver: () => new DummyDriver(),
    createIntrospector: (kysely) => new SqliteIntrospector(kysely),
    createQueryCompiler: () => new SqliteQueryCompiler(),
  },
})

type Row = Record<string, unknown>

interface Prepared {
  statement: Database.Statement<unknown[], Row>
  /** The result columns whose declared type SQLite itself does not have. */
  typed: Database.ColumnDefinition[]
}

/** Lists of varying length make statements of their own, so the cache needs a bound. */
const MAX_PREPARED = 1000

/** Forge is the only writer, and while it waits for another it can do nothing else, not even Stop. */
const LOCK_WAIT_MS = 50

let connection: Database.Database | undefined
const prepared = new Map<string, Prepared>()

function connected(): Database.Database {
  if (!connection) throw new Problem('Forge is shutting down.')
  return connection
}

export function refuseNewer(version: number): void {
  if (version > migrations.length)
    throw new Problem('The database was left as it is, since a newer Forge wrote it. Update Forge.')
}

export function openStore(file: string): void {
  try {
    connection = new Database(file, { timeout: LOCK_WAIT_MS })
    const version = connection.pragma('user_version', { simple: true }) as number
    refuseNewer(version)
    connection.pragma('journal_mode = WAL')
    connection.pragma('synchronous = NORMAL')
    connection.pragma('foreign_keys = ON')
    if (version === migrations.length) return
    transaction(() => {
      for (const migration of migrations.slice(version)) migration.up(db as Kysely<unknown>).forEach(run)
      connected().pragma(`user_version = ${migrations.length}`)
    })
  } catch (error) {
    closeStore()
    if (error instanceof Problem) throw error
    throw damageIn(error) ?? new Problem(`${file} cannot be opened: ${messageOf(error)}.`)
  }
}

export function closeStore(): void {
  prepared.clear()
  connection?.close()
  connection = undefined
}

function toSqlite(value: unknown): unknown {
  if (typeof value === 'boolean') return Number(value)
  return typeof value === 'object' && value !== null && !Buffer.isBuffer(value)
    ? JSON.stringify(value)
    : value
}

function prepare(query: Compilable): Prepared & { values: unknown[] } {
  const { sql, parameters } = query.compile()
  let known = prepared.get(sql)
  if (!known) {
    if (prepared.size === MAX_PREPARED) prepared.clear()
    const statement = connected().prepare<unknown[], Row>(sql)
    const columns = statement.reader ? statement.columns() : []
    known = { statement, typed: columns.filter(({ type }) => type === 'boolean' || type === 'json_text') }
    prepared.set(sql, known)
  }
  return { ...known, values: parameters.map(toSqlite) }
}

export function all<Result>(query: Compilable<Result>): Result[] {
  const { statement, typed, values } = prepare(query)
  const rows = statement.all(...values)
  for (const { name, type } of typed) {
    for (const row of rows) {
      if (row[name] !== null)
        row[name] = type === 'boolean' ? row[name] === 1 : JSON.parse(row[name] as string)
    }
  }
  return rows as Result[]
}

export function first<Result>(query: Compilable<Result>): Result | undefined {
  return all(query)[0]
}

/** For a query that always has a row: an aggregate, or an insert with `returning`. */
export function one<Result>(query: Compilable<Result>): Result {
  const row = first(query)
  if (!row) throw new Error(`No row from: ${query.compile().sql}`)
  return row
}

/** Gives the number of rows that it changed. */
export function run(query: Compilable): number {
  const { statement, values } = prepare(query)
  return statement.run(...values).changes
}

let open: { before: Set<() => void>; after: (() => void)[] } | undefined

/** Runs the work as one transaction, or as a savepoint in the one that is open. The work cannot await. */
export function transaction<Result>(work: () => Result): Result {
  const outer = open
  const hooks = { before: outer?.before ?? new Set<() => void>(), after: [] as (() => void)[] }
  let result: Result
  open = hooks
  try {
    ;[result] = connected().transaction(() => {
      const value = work()
      for (const hook of outer ? [] : hooks.before) {
        hooks.before.delete(hook)
        hook()
      }
      // In an array, because better-sqlite3 refuses a promise. What it does later is not in here.
      return [value] as const
    })()
  } finally {
    open = outer
  }
  hooks.after.forEach(afterCommit)
  return result
}

/** Runs the hook at the end of the open transaction, once however often it is asked for until then. */
export function beforeCommit(hook: () => void): void {
  if (open) open.before.add(hook)
  else transaction(hook)
}

/** Runs the hook if and when the open transaction commits, or at once if none is open. */
export function afterCommit(hook: () => void): void {
  if (open) open.after.push(hook)
  else hook()
}
