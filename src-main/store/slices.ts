import { setImmediate } from 'node:timers/promises'
import { type SelectQueryBuilder, sql } from 'kysely'
import { all, transaction } from './store.ts'
import type { Tables } from './tables.ts'

/** Short enough that agents' output and the window's calls are not held up. */
const SLICE_MS = 12
const PAGE_ROWS = 250

/** The query's rows in the order of a unique column. Each page is read only when `inSlices` asks for it. */
export function* pagesOf<Table extends keyof Tables, Row>(
  query: SelectQueryBuilder<Tables, Table, Row>,
  column: keyof Row & string,
): Generator<Row[]> {
  const ordered = query.orderBy(sql.ref(column)).limit(PAGE_ROWS)
  for (let page = all(ordered); page.length > 0;) {
    yield page
    page = all(ordered.where(sql.ref(column), '>', page.at(-1)?.[column]))
  }
}

/** Works through a long list in short transactions, and lets other work run between them. */
export async function inSlices<Item>(items: Iterable<Item>, work: (item: Item) => void): Promise<void> {
  const rest = items[Symbol.iterator]()
  const slice = (): boolean => {
    for (const end = performance.now() + SLICE_MS; performance.now() < end;) {
      const next = rest.next()
      if (next.done) return false
      work(next.value)
    }
    return true
  }
  while (transaction(slice)) await setImmediate()
}
