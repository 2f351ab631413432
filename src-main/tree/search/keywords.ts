import { sql } from 'kysely'
import { listed } from '../../store/rows.ts'
import { all, db, first } from '../../store/store.ts'
import { topicsOf } from './topics.ts'
import { folded, nearSpellings, queryWords, spelledOut } from './words.ts'

/** These bound the work for a long query, such as a task's whole goal. */
const MAX_WORDS = 24
const MAX_WORDS_TO_REPAIR = 4
const MAX_HITS = 200
/** What a related word counts for, beside one that was typed. */
const RELATED_WEIGHT = 0.5

/** Words hold only letters, digits and marks, so the quotes make each a plain term. */
const quoted = (word: string): string => `"${word}"`

/** The first of the terms that some document on the shelf has. */
function firstKnown(shelf: string, terms: string[]): string | undefined {
  return first(
    db
      .selectFrom(sql<{ value: string }>`json_each(${JSON.stringify(terms)})`.as('term'))
      .select('value')
      .where(
        sql<boolean>`exists (select 1 from searchWords cross join searchDocuments on searchDocuments.id = searchWords.rowid
          where searchWords match term.value and shelf = ${shelf})`,
      )
      .limit(1),
  )?.value
}

function knownSpellings(words: string[]): string[] {
  return all(db.selectFrom('searchSpellings').select('word').where('word', 'in', listed(words))).map(
    ({ word }) => word,
  )
}

/** A word that no entry has may be unfinished, mistyped, or inflected in a language that is not stemmed. */
function repaired(shelf: string, word: string): string | undefined {
  if (word.length < 3) return undefined
  const beginnings = [word]
  if (/^\P{ASCII}{5,}$/u.test(word)) beginnings.push(word.slice(0, -1), word.slice(0, -2))
  const slips =
    /^[a-z]{5,20}$/.test(word) && topicsOf([word]).length === 0 ? knownSpellings(nearSpellings(word)) : []
  return firstKnown(shelf, [
    quoted(word),
    ...beginnings.map((start) => `${quoted(start)}*`),
    ...slips.map(quoted),
  ])
}

function bm25(shelf: string, terms: string[]): Map<number, number> {
  if (terms.length === 0) return new Map()
  const hits = all(
    db
      .selectFrom('searchWords')
      .crossJoin('searchDocuments')
      .select(['id', sql<number>`-bm25(searchWords, 3, 1, 1)`.as('score')])
      .where(sql<boolean>`searchWords match ${terms.join(' OR ')}`)
      .whereRef('id', '=', 'searchWords.rowid')
      .where('shelf', '=', shelf)
      .orderBy('score', 'desc')
      .limit(MAX_HITS),
  )
  return new Map(hits.map(({ id, score }) => [id, score]))
}

/** The BM25 score of the best documents that have any word of the query, or one related to it, by id. */
export function keywordScores(shelf: string, query: string): Map<number, number> {
  const typed = queryWords(query).slice(0, MAX_WORDS)
  const mayRepair = typed.length <= MAX_WORDS_TO_REPAIR
  const scores = bm25(
    shelf,
    typed.map((word) => (mayRepair && repaired(shelf, word)) || quoted(word)),
  )
  const spelled = queryWords(spelledOut(typed.join(' ')))
  const related = queryWords([...spelled, ...topicsOf(spelled)].join(' ')).filter(
    (word) => !typed.includes(word),
  )
  for (const [id, score] of bm25(shelf, related.map(quoted)))
    scores.set(id, (scores.get(id) ?? 0) + RELATED_WEIGHT * score)
  return scores
}

/** The documents whose key, name, symbol, path or file name is the query. */
export function exactMatches(query: string): Set<number> {
  const name = folded(query).replace(/^\.\/|\(\)$/g, '')
  const rows = all(
    db
      .selectFrom('searchNames')
      .select('documentId')
      .where('name', 'in', [name, folded(query)]),
  )
  return new Set(rows.map(({ documentId }) => documentId))
}
