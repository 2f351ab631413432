/** What a point of BM25 is worth, in standard deviations of the cosine. */
const KEYWORD_WEIGHT = 0.25

/** What is known of a query's fit with the documents, by id. */
export interface Evidence {
  exact: Set<number>
  keywords: Map<number, number>
  cosines: Map<number, number>
}

/** The best of the ids that anything speaks for: exact matches, then by meaning and keywords together. */
export function rank(ids: number[], { exact, keywords, cosines }: Evidence, count: number): number[] {
  const values = [...cosines.values()]
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length
  const deviation = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length)
  const standard = (cosine: number): number => (deviation > 0 ? (cosine - mean) / deviation : 0)
  const bestMeaning = standard(values.reduce((best, value) => Math.max(best, value), -1))
  const bestKeywords = Math.max(...keywords.values())

  function scoreOf(id: number): number {
    const words = keywords.get(id) ?? 0
    const cosine = cosines.get(id)
    // One that is not embedded yet is taken to fit in meaning as well as it does in words.
    const meaning = cosine === undefined ? words && (bestMeaning * words) / bestKeywords : standard(cosine)
    return (exact.has(id) ? 1e6 : 0) + meaning + KEYWORD_WEIGHT * words
  }

  // Sorting every document would cost more than comparing it did.
  const best: { id: number; score: number }[] = []
  for (const id of ids) {
    if (!cosines.has(id) && !keywords.has(id) && !exact.has(id)) continue
    const score = scoreOf(id)
    if (score <= (best[count - 1]?.score ?? -Infinity)) continue
    best.push({ id, score })
    best.sort((a, b) => b.score - a.score).splice(count)
  }
  return best.map(({ id }) => id)
}
