import { hash } from 'node:crypto'
import { basename } from 'node:path/posix'
import { setImmediate } from 'node:timers/promises'
import { sql } from 'kysely'
import type { Entry, EntryKind } from '#shared/tree.ts'
import { remove } from '../../store/rows.ts'
import { listed } from '../../store/rows.ts'
import { all, db, run, transaction } from '../../store/store.ts'
import { folded, indexedWords, meaningOf } from './words.ts'

/** About 10 ms of work, after which the event loop gets a turn. */
const ENTRIES_A_TURN = 25

export interface Document {
  id: number
  hash: string
  /** Only a proposed entry carries its text. The others have it in the table. */
  text?: string
}

/** The documents that one search chooses among. */
export function shelfOf({ projectId, kind }: { projectId: number; kind: EntryKind }): string {
  return `${projectId} ${kind}`
}

export function documentOf({ id, key, name, description, purpose, steps }: Entry): Required<Document> {
  const text =
    meaningOf([name.trim() || key, description, purpose, ...steps].filter(Boolean).join('. ')) || '.'
  return { id, text, hash: hash('sha256', text, 'base64url').slice(0, 22) }
}

export function removeDocument(id: number): void {
  remove('searchDocuments', id)
  run(db.deleteFrom('searchWords').where('rowid', '=', id))
}

export function addDocument(entry: Entry): void {
  const { id, key, name, description, purpose, steps, technicalNotes } = entry
  const files = [...entry.files, ...entry.symbols.flatMap(({ location }) => location ?? [])]
  const symbols = entry.symbols.map((symbol) => symbol.name)
  run(db.insertInto('searchDocuments').values({ ...documentOf(entry), shelf: shelfOf(entry) }))
  const words = {
    name: indexedWords([key, name]),
    prose: indexedWords([description, purpose, ...steps]),
    code: indexedWords([technicalNotes, ...new Set(files), ...symbols]),
  }
  run(db.insertInto('searchWords').values({ rowid: id, ...words }))
  const spellings = new Set(folded(Object.values(words).join(' ')).match(/\b[a-z]{4,20}\b/g))
  run(
    db
      .insertInto('searchSpellings')
      .orIgnore()
      .expression(sql`select * from ${listed([...spellings])}`),
  )
  const names = new Set([key, name, ...symbols, ...files, ...files.map((file) => basename(file))].map(folded))
  run(db.insertInto('searchNames').expression(sql`select ${id}, value from ${listed([...names])}`))
}

const shelves = new Map<string, Document[]>()

export function documentsOn(shelf: string): Document[] {
  const documents =
    shelves.get(shelf) ??
    all(db.selectFrom('searchDocuments').select(['id', 'hash']).where('shelf', '=', shelf))
  shelves.set(shelf, documents)
  return documents
}

export function forgetShelves(): void {
  shelves.clear()
}

/** Gives whether more may be waiting. */
function indexSome(): boolean {
  const ids = all(db.selectFrom('searchQueue').select('id').limit(ENTRIES_A_TURN)).map(({ id }) => id)
  if (ids.length === 0) return false
  forgetShelves()
  ids.forEach(removeDocument)
  all(db.selectFrom('entries').selectAll().where('id', 'in', ids).where('status', '!=', 'archived')).forEach(
    addDocument,
  )
  run(db.deleteFrom('searchQueue').where('id', 'in', ids))
  return ids.length === ENTRIES_A_TURN
}

/** Brings the keyword index up to date with the entries. Gives false if the time ran out first. */
export async function indexChanges(limitMs = Infinity): Promise<boolean> {
  const deadline = performance.now() + limitMs
  while (transaction(indexSome)) {
    if (performance.now() > deadline) return false
    await setImmediate()
  }
  return true
}
