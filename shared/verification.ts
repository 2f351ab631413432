/** A Verification Definition. */
export interface Check {
  name: string
  command: string
  timeLimitSeconds: number
  required: boolean
  /** Globs. If there are any, the check runs only when a changed file matches one. */
  paths: string[]
}

/** A Verification Run: what one check did on one commit. It says nothing about any other tree. */
export interface Verification {
  id: number
  name: string
  command: string
  required: boolean
  subject: 'candidate' | 'landing' | 'base'
  commit: string
  /** `void`: the files changed while it ran. `skipped`: none of its paths changed. */
  state: 'waiting' | 'running' | 'passed' | 'failed' | 'void' | 'stopped' | 'skipped'
  /** The end of the output, as plain text. While it runs, `checkTerminal` has it live. */
  output: string
  durationMs: number | null
}

export function checkTerminal(verificationId: number): string {
  return `check:${verificationId}`
}

/**
 * What the checks say about one tree. `none`: no check applies, which is never shown as green.
 * `unchecked`: a required check has no result. `failed`: a required check is red.
 */
export type Proof = 'none' | 'unchecked' | 'passed' | 'failed'

type Result = Pick<Verification, 'name' | 'command' | 'state'>

/** The latest of the results that belongs to the check as it is defined now. */
export function resultOf<T extends Result>(check: Check, results: T[]): T | undefined {
  return results.findLast(({ name, command }) => name === check.name && command === check.command)
}

export function proofOf(checks: Check[], results: Result[]): Proof {
  const states = (some: Check[]): (Result['state'] | undefined)[] =>
    some.map((check) => resultOf(check, results)?.state).filter((state) => state !== 'skipped')
  const required = states(checks.filter((check) => check.required))
  if (required.includes('failed')) return 'failed'
  if (required.some((state) => state !== 'passed')) return 'unchecked'
  return states(checks).includes('passed') ? 'passed' : 'none'
}
