import { type Insertable, type Kysely, type RawBuilder, type SelectQueryBuilder, sql } from 'kysely'
import { Problem } from '#shared/problem.ts'
import { db, first, one, run } from './store.ts'
import type { Rows, Tables } from './tables.ts'

type Having<Column extends string> = {
  [Name in keyof Rows]: Column extends keyof Rows[Name] ? Name : never
}[keyof Rows]

/** Kysely cannot follow a table name that is a type parameter. The signatures below keep the types. */
const untyped = db as unknown as Kysely<Record<string, Record<string, unknown>>>

/** A list for `in`, as one parameter however long it is. */
export function listed<Item extends string | number>(items: Item[]): RawBuilder<Item> {
  return sql`(select value from json_each(${JSON.stringify(items)}))`
}

export function insert<Name extends Having<'id'>>(table: Name, values: Insertable<Tables[Name]>): Rows[Name] {
  return one(untyped.insertInto<string>(table).values(values).returningAll()) as unknown as Rows[Name]
}

export function find<Name extends Having<'id'>>(table: Name, id: number | null): Rows[Name] | undefined {
  return first(untyped.selectFrom<string>(table).selectAll().where('id', '=', id)) as Rows[Name] | undefined
}

export function get<Name extends Having<'id'>>(table: Name, id: number | null): Rows[Name] {
  const row = find(table, id)
  if (!row) throw new Problem(`That is no longer among Forge's ${table}.`)
  return row
}

/** Columns that are `undefined` stay as they are. */
export function update<Name extends Having<'id'>>(
  table: Name,
  id: number,
  values: Partial<Rows[Name]>,
): void {
  if (Object.values(values).every((value) => value === undefined)) return
  run(
    untyped
      .updateTable<string>(table)
      .set(values as Record<string, unknown>)
      .where('id', '=', id),
  )
}

export function remove(table: Having<'id'>, id: number): void {
  run(untyped.deleteFrom<string>(table).where('id', '=', id))
}

/** The query for a task's rows in the table. */
export function ofTask<Name extends Having<'taskId'>>(
  table: Name,
  taskId: number,
): SelectQueryBuilder<Tables, Name, Rows[Name]> {
  return untyped.selectFrom<string>(table).selectAll().where('taskId', '=', taskId) as never
}

/** The task's newest row in the table. */
export function latest<Name extends Having<'taskId'> & Having<'id'>>(
  table: Name,
  taskId: number,
): Rows[Name] | undefined {
  const query = untyped.selectFrom<string>(table).selectAll().where('taskId', '=', taskId)
  return first(query.orderBy('id', 'desc').limit(1)) as Rows[Name] | undefined
}
