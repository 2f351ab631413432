import { setImmediate, setTimeout } from 'node:timers/promises'
import { publish } from '../../store/feed.ts'
import { find } from '../../store/rows.ts'
import { listed } from '../../store/rows.ts'
import { all, db, run, transaction } from '../../store/store.ts'
import type { Document } from './documents.ts'
import type { Embedder } from './embedder.ts'
import { TOPICS, topicsOf } from './topics.ts'
import { queryWords } from './words.ts'

/** Each is a few milliseconds of work, after which the event loop gets a turn. */
const VECTORS_A_TURN = 500
const COMPARISONS_A_TURN = 2500
/** A small backlog takes a few seconds. On a slow machine or endpoint, the search answers without the rest. */
const BACKLOG_LIMIT_MS = 20_000

/** Topics are embedded and kept as documents are, under their own text in place of a hash. */
const TOPIC_MARK = 'topic: '
const TOPIC_DOCUMENTS: Document[] = TOPICS.map((text) => ({ id: 0, hash: TOPIC_MARK + text, text }))

/** One model's vectors, as far as searches have needed them. */
interface Space {
  model: string
  dimensions: number
  /** By hash. Null: the table does not have it either. */
  vectors: Map<string, Float32Array | null>
  /** The documents to embed, by hash. */
  backlog: Map<string, Document>
  filling: Promise<void> | undefined
  failure: unknown
}

let current: Space | undefined

function unit(values: number[]): Float32Array {
  const length = Math.hypot(...values) || 1
  return new Float32Array(values).map((value) => value / length)
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number)
  return sum
}

async function load(space: Space, documents: Document[]): Promise<void> {
  const hashes = documents.filter(({ hash }) => !space.vectors.has(hash)).map(({ hash }) => hash)
  while (hashes.length > 0) {
    const some = hashes.splice(0, VECTORS_A_TURN).filter((hash) => !space.vectors.has(hash))
    const rows = all(
      db
        .selectFrom('searchVectors')
        .selectAll()
        .where('model', '=', space.model)
        .where('hash', 'in', listed(some)),
    )
    for (const hash of some) space.vectors.set(hash, null)
    for (const { hash, vector } of rows) {
      // An endpoint may put another model behind the same name.
      const values = new Float32Array(new Uint8Array(vector).buffer)
      if (values.length === space.dimensions) space.vectors.set(hash, values)
    }
    await setImmediate()
  }
}

/** Halfway between the query and the topics that it names, where the space has those. */
function towardsTopics(space: Space, query: string, asked: Float32Array): Float32Array {
  const topics = topicsOf(queryWords(query)).flatMap((topic) => space.vectors.get(TOPIC_MARK + topic) ?? [])
  return asked.map((value, at) =>
    topics.reduce((sum, topic) => sum + (topic[at] ?? 0) / topics.length, value),
  )
}

/** The text, unless the entry has changed since it joined the backlog. */
function textOf({ id, hash, text }: Document): string | undefined {
  const now = text === undefined ? find('searchDocuments', id) : { hash, text }
  return now?.hash === hash ? now.text : undefined
}

async function fill(space: Space, embedder: Embedder): Promise<void> {
  while (space === current && space.backlog.size > 0) {
    const next = space.backlog.values().take(embedder.batchSize).toArray()
    const batch = next.flatMap((document) => {
      const text = textOf(document)
      return text ? { hash: document.hash, text } : []
    })
    const answers = batch.length > 0 ? await embedder.embed(batch.map(({ text }) => text)) : []
    if (space !== current) return
    transaction(() => {
      for (const [at, { hash }] of batch.entries()) {
        const vector = unit(answers[at] ?? [])
        run(
          db
            .replaceInto('searchVectors')
            .values({ hash, model: space.model, vector: Buffer.from(vector.buffer) }),
        )
        space.vectors.set(hash, vector)
      }
    })
    for (const { hash } of next) space.backlog.delete(hash)
    space.failure = undefined
  }
  if (space === current) publish({ topic: 'search' })
}

function startFilling(space: Space, embedder: Embedder, missing: Document[]): Promise<void> {
  // What this search lacks goes before what an earlier one left.
  space.backlog = new Map([
    ...missing.map((document) => [document.hash, document] as const),
    ...space.backlog,
  ])
  space.filling ??= fill(space, embedder)
    .catch((error: unknown) => void (space.failure = error))
    .finally(() => (space.filling = undefined))
  return space.filling
}

/**
 * The cosine of the query with each document that has a vector, by id. The others are embedded in the
 * background, and waited for if they are few and `mayWait`.
 */
export async function similarities(
  embedder: Embedder,
  query: string,
  documents: Document[],
  mayWait: boolean,
): Promise<Map<number, number>> {
  const { model } = embedder
  const asked = unit((await embedder.embed([query]))[0] ?? [])
  const dimensions = asked.length
  if (current?.model !== model || current.dimensions !== dimensions)
    current = {
      model,
      dimensions,
      vectors: new Map(),
      backlog: new Map(),
      filling: undefined,
      failure: undefined,
    }
  const space = current
  const needed = embedder.needsTopics ? TOPIC_DOCUMENTS.concat(documents) : documents
  await load(space, needed)

  const missing = needed.filter(({ hash }) => !space.vectors.get(hash))
  if (missing.length > 0) {
    const filled = startFilling(space, embedder, missing)
    if (mayWait && space.backlog.size <= embedder.smallBacklog)
      await Promise.race([filled, setTimeout(BACKLOG_LIMIT_MS, null, { ref: false })])
    if (space.failure) throw space.failure
  }
  const wanted = towardsTopics(space, query, asked)
  const cosines = new Map<number, number>()
  for (let at = 0; at < documents.length; at += COMPARISONS_A_TURN) {
    if (at > 0) await setImmediate()
    documents.slice(at, at + COMPARISONS_A_TURN).forEach(({ id, hash }) => {
      const vector = space.vectors.get(hash)
      if (vector) cosines.set(id, dot(wanted, vector))
    })
  }
  return cosines
}

export function isEmbedding(): boolean {
  return current?.filling !== undefined
}

/** Frees their memory, and gives up the backlog until the next search. */
export function forgetVectors(): void {
  current = undefined
}

/** Deletes some of the vectors whose text no entry has any more. */
export function pruneVectors(): void {
  const unused = db
    .selectFrom('searchVectors')
    .select('hash')
    .where('hash', 'not in', db.selectFrom('searchDocuments').select('hash'))
    .where(
      'hash',
      'not in',
      TOPIC_DOCUMENTS.map(({ hash }) => hash),
    )
    .limit(VECTORS_A_TURN)
  run(db.deleteFrom('searchVectors').where('hash', 'in', unused))
}
