import { type Compilable, type Kysely, sql } from 'kysely'
import { reference, table, text } from './columns.ts'

export function up(db: Kysely<unknown>): Compilable[] {
  const raw = (statement: string): Compilable => ({ compile: () => sql.raw(statement).compile(db) })
  // Triggers note every change, whoever makes it. Splitting names into words takes JavaScript, and follows later.
  const trigger = (name: string, event: string, row: string): Compilable =>
    raw(`create trigger ${name} after ${event} on entries begin
      insert into searchQueue (id) values (${row}.id) on conflict do nothing;
    end`)
  const searched = 'key, name, status, description, purpose, steps, technicalNotes, files, symbols'

  return [
    ...table(db, 'secrets', { name: text, 'variable?': text, 'sealed?': { type: 'blob' } }, ['name']),
    ...table(db, 'searchEndpoint', { url: text, model: text }),
    ...table(db, 'searchQueue', {}),
    ...table(db, 'searchDocuments', { shelf: text, hash: text, text }),
    db.schema.createIndex('searchDocuments_shelf').on('searchDocuments').columns(['shelf', 'hash']),
    ...table(db, 'searchNames', { documentId: reference('searchDocuments'), name: text }, [
      'documentId',
      'name',
    ]),
    db.schema.createIndex('searchNames_name').on('searchNames').column('name'),
    ...table(db, 'searchSpellings', { word: text }, ['word']),
    ...table(db, 'searchVectors', { hash: text, model: text, vector: { type: 'blob' } }, ['hash', 'model']),
    raw(`create virtual table searchWords using fts5(
      name, prose, code, content = '', contentless_delete = 1,
      tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
    )`),
    trigger('search_added', 'insert', 'new'),
    trigger('search_changed', `update of ${searched}`, 'new'),
    trigger('search_deleted', 'delete', 'old'),
    raw('insert into searchQueue (id) select id from entries'),
  ]
}
