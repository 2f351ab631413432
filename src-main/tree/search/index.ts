import { setImmediate, setTimeout as delay } from 'node:timers/promises'
import type { Found } from '#shared/contract/search.ts'
import { messageOf } from '#shared/problem.ts'
import type { Entry, EntryKind, Scope } from '#shared/tree.ts'
import { subscribe } from '../../store/feed.ts'
import { find, get } from '../../store/rows.ts'
import { transaction } from '../../store/store.ts'
import { storedEntry } from '../entries.ts'
import { proposedEntries } from '../read.ts'
import { builtIn, isBuiltInWarm, stopBuiltIn } from './builtIn.ts'
import {
  addDocument,
  type Document,
  documentOf,
  documentsOn,
  forgetShelves,
  indexChanges,
  removeDocument,
  shelfOf,
} from './documents.ts'
import { chosenEmbedder } from './endpoint.ts'
import { exactMatches, keywordScores } from './keywords.ts'
import { type Evidence, rank } from './rank.ts'
import { forgetVectors, isEmbedding, pruneVectors, similarities } from './vectors.ts'
import { meaningOf } from './words.ts'

const MAX_FOUND = 10
/** Long enough to span an agent's searches in one turn. Starting the model again takes about a second. */
const IDLE_MS = 60_000
/** The longest that an answer "at once" waits for an import to be indexed, or for a busy model. */
const AT_ONCE_MS = 100
/** As much of a query as the built-in model embeds well within that time. */
const AT_ONCE_CHARS = 240

let idle: NodeJS.Timeout | undefined
let unsubscribe: (() => void) | undefined

function release(): void {
  clearTimeout(idle)
  stopBuiltIn()
  forgetVectors()
  forgetShelves()
}

/** Puts off giving back the model's process and the vectors' memory. */
function stayAwake(): void {
  clearTimeout(idle)
  idle = setTimeout(() => {
    if (isEmbedding()) return stayAwake()
    release()
    if (unsubscribe) pruneVectors()
  }, IDLE_MS).unref()
}

/** Proposed entries are indexed for the length of one transaction, so that their scores compare with the rest. */
function byKeywords(shelf: string, query: string, proposed: Entry[]): Omit<Evidence, 'cosines'> {
  return transaction(() => {
    proposed.forEach(addDocument)
    const evidence = { exact: exactMatches(query), keywords: keywordScores(shelf, query) }
    for (const { id } of proposed) removeDocument(id)
    return evidence
  })
}

type Meaning = Pick<Evidence, 'cosines'> & Pick<Found, 'degraded'>

function keywordsOnly(reason: string): Meaning {
  return { cosines: new Map(), degraded: `Only keywords were searched. ${reason}` }
}

async function byMeaning(query: string, documents: Document[], atOnce: boolean): Promise<Meaning> {
  if (atOnce && !isBuiltInWarm()) return keywordsOnly('The model was not running.')
  try {
    const embedder = await chosenEmbedder()
    if (atOnce && embedder !== builtIn) return keywordsOnly('The endpoint was not waited for.')
    const text = meaningOf(atOnce ? query.slice(0, AT_ONCE_CHARS) : query)
    const cosines = await similarities(embedder, text, documents, !atOnce)
    const left = documents.length - cosines.size
    const degraded = `Indexing is under way: ${left} of ${documents.length} can so far be found only by keyword.`
    return { cosines, degraded: left > 0 ? degraded : null }
  } catch (error) {
    return keywordsOnly(messageOf(error))
  }
}

/**
 * The entries that best fit the query, as the scope sees them. It does not fail when embedding does.
 * `atOnce` starts no model and waits for no endpoint or backlog: keywords answer, unless the model is warm.
 */
export async function searchEntries(
  scope: Scope,
  kind: EntryKind,
  query: string,
  { atOnce = false } = {},
): Promise<Found> {
  get('projects', scope.projectId)
  if (!meaningOf(query.trim())) return { entries: [], degraded: null }
  const isIndexed = await indexChanges(atOnce ? AT_ONCE_MS : Infinity)
  const shelf = shelfOf({ ...scope, kind })
  const changed = proposedEntries(scope, kind)
  const replaced = new Set(changed.keys().map((key) => storedEntry(scope.projectId, kind, key)?.id))
  const live = [...changed.values()].flatMap((entry) => (entry && entry.status !== 'archived' ? entry : []))
  // Negative numbers keep them apart from the stored entries that they replace.
  const proposed = live.map((entry, at) => ({ ...entry, id: -1 - at }))
  const documents = [...proposed.map(documentOf), ...documentsOn(shelf).filter(({ id }) => !replaced.has(id))]
  if (documents.length === 0) return { entries: [], degraded: null }

  const meaning = byMeaning(query.trim(), documents, atOnce).finally(stayAwake)
  // The model works on the query meanwhile.
  await setImmediate()
  const evidence = byKeywords(shelf, query.trim(), proposed)
  const { cosines, degraded } = await (atOnce
    ? Promise.race([meaning, delay(AT_ONCE_MS, keywordsOnly('The model was busy.'))])
    : meaning)
  const best = rank(
    documents.map(({ id }) => id),
    { ...evidence, cosines },
    MAX_FOUND,
  )
  const entries = best.flatMap((id) => (id < 0 ? live[-1 - id] : find('entries', id)) ?? [])
  return {
    entries: entries.filter(({ status }) => status !== 'archived'),
    degraded: isIndexed ? degraded : 'Indexing is under way, so some entries may be missing.',
  }
}

/** Fails with the reason if the chosen model cannot embed. */
export async function tryEmbedding(): Promise<void> {
  await (await chosenEmbedder()).embed(['search']).finally(stayAwake)
}

/** Keeps the keyword index up with the tree, so that a search seldom has to. */
export function openSearch(): void {
  unsubscribe = subscribe((changes) => {
    if (!changes.some(({ topic }) => topic === 'tree')) return
    // What fails here stays queued, and fails the next search, which can say so.
    indexChanges().catch(() => {})
  })
}

export function closeSearch(): void {
  unsubscribe?.()
  unsubscribe = undefined
  release()
}
