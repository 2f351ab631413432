/** A failure that a person can act on. Its message names the cause and the remedy. */
export class Problem extends Error {
  override name = 'Problem'
  /** Output or paths that go with the message. */
  readonly detail: string | undefined

  constructor(message: string, options?: ErrorOptions & { detail?: string }) {
    super(message, options)
    this.detail = options?.detail
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
