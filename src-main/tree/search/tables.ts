export interface SearchRows {
  /** The endpoint that Settings named: one row, or none. */
  searchEndpoint: { id: number; url: string; model: string }
  /** The entries that have changed since they were indexed. */
  searchQueue: { id: number }
  /** An entry that is not archived, under its id. `text` is what is embedded, and `hash` stands for it. */
  searchDocuments: { id: number; shelf: string; hash: string; text: string }
  /** What a query may spell out exactly. */
  searchNames: { documentId: number; name: string }
  searchWords: { rowid: number; name: string; prose: string; code: string }
  /** The words that have ever been indexed, unstemmed, among which a mistyped one is looked for. */
  searchSpellings: { word: string }
  searchVectors: { hash: string; model: string; vector: Buffer }
}
