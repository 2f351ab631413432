/** A failure that a person can act on. Its message names the cause and the remedy. */
export class Problem extends Error {
  override name = 'Problem'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
