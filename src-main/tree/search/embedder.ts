export interface Embedder {
  /** Vectors can be compared only with others of the same model. */
  model: string
  batchSize: number
  /** How many texts it embeds in a few seconds. A search waits for no more than that. */
  smallBacklog: number
  /** It relates single words too loosely to do without the thesaurus. */
  needsTopics: boolean
  /** One vector for each text, none of which may be empty. */
  embed(texts: string[]): Promise<number[][]>
}
