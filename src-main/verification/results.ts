import { type Proof, proofOf, resultOf, type Check } from '#shared/verification.ts'
import { ofTask } from '../store/rows.ts'
import { all } from '../store/store.ts'
import type { Rows } from '../store/tables.ts'

export type Result = Rows['verifications']

/** Every result that the task has on exactly this tree, oldest first. */
export function resultsOn(taskId: number, tree: string): Result[] {
  return all(
    ofTask('verifications', taskId).where('tree', '=', tree).where('subject', '!=', 'base').orderBy('id'),
  )
}

/** The latest result of each check that has one. */
export function latestResults(checks: Check[], results: Result[]): Result[] {
  return checks.flatMap((check) => {
    const result = resultOf(check, results)
    return result ? { ...result, required: check.required } : []
  })
}

export function proofOn(taskId: number, tree: string, checks: Check[]): Proof {
  return proofOf(checks, resultsOn(taskId, tree))
}

export function isRed({ required, state }: Result): boolean {
  return required && state === 'failed'
}
