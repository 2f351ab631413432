import { type Compilable, type CreateTableBuilder, type Kysely, sql } from 'kysely'

interface Column {
  type: string
  references?: { table: string; onDelete: 'cascade' | 'set null' }
}

export const text: Column = { type: 'text' }
export const integer: Column = { type: 'integer' }
export const real: Column = { type: 'real' }
/** The store reads these two declared types back as a boolean and as parsed JSON. */
export const flag: Column = { type: 'boolean' }
export const json: Column = { type: 'json_text' }

export function reference(to: string, onDelete: 'cascade' | 'set null' = 'cascade'): Column {
  return { type: 'integer', references: { table: to, onDelete } }
}

/**
 * A table and an index on each of its references. A column whose name ends in `?` may be null.
 * Without a `key` the table gets an `id` that is never reused.
 */
export function table(
  db: Kysely<unknown>,
  name: string,
  columns: Record<string, Column>,
  key?: string[],
): Compilable[] {
  let builder: CreateTableBuilder<string, string> = db.schema.createTable(name)
  builder = key
    ? builder.addPrimaryKeyConstraint(`${name}_key`, key)
    : builder.addColumn('id', 'integer', (id) => id.primaryKey().autoIncrement())
  const indexes: Compilable[] = []
  for (const [spelling, { type, references }] of Object.entries(columns)) {
    const column = spelling.replace('?', '')
    builder = builder.addColumn(column, sql.raw(type), (definition) => {
      const sized = column === spelling ? definition.notNull() : definition
      return references ? sized.references(`${references.table}.id`).onDelete(references.onDelete) : sized
    })
    if (references && key?.[0] !== column) {
      indexes.push(db.schema.createIndex(`${name}_${column}`).on(name).column(column))
    }
  }
  return [builder, ...indexes]
}
