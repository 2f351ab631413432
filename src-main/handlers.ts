import type { MethodName, Parsed, Result } from '#shared/contract/index.ts'

/** The functions behind contract methods. The signal is aborted when the caller goes away. */
export type Handlers<Names extends MethodName> = {
  [M in Names]: (input: Parsed<M>, signal: AbortSignal) => Result<M> | Promise<Result<M>>
}
