import type { Step } from '#shared/task.ts'

type Nothing = Record<string, never>

/** Each kind of Operation, and what its row says of the intent. */
export interface Intents {
  prepare: Nothing
  run: { inTerminal?: boolean }
  /** `for`: what called for a candidate. With null it makes only the checkpoint, and may then `discard`. */
  capture: { for: 'turn' | 'files' | null; hooks?: 'skip'; discard?: boolean }
  /** `again`: the person asked for the named check, or with `true` for all, to be run again. */
  verify: { candidateId: number; again?: string | true }
  /** `atRest`: the task was not under way when this was asked for, so being stopped is no news. */
  update: { forLanding?: boolean; atRest?: boolean }
  restore: { checkpoint: string }
  /** `merge`: its pull request is open, and GitHub is to merge it. `override`: whatever CI says. */
  land: { landingId: number; merge?: { auto: boolean; override: boolean } }
  push: { candidateId: number }
  pull: Nothing
  /** `force`: edits made after the landing are left to their checkpoint. */
  cleanup: { force?: boolean }
  opinion: { candidateId: number; instanceId: number; mayLand: boolean }
  examine: { candidateId: number; role: 'tester' | 'reviewer' }
  walk: { workflowId: number }
  spare: Nothing
  trial: Nothing
  forecast: { look: number[] }
  expire: Nothing
  record: Nothing
  audit: Nothing
  export: Nothing
}

export type OperationKind = keyof Intents

/** The kinds that belong to no task. */
export type ProjectWork = 'spare' | 'trial' | 'forecast' | 'audit' | 'export'

/** What a person is told when each Step fails. */
export const STEP_FAILURES: Record<Step, string> = {
  prepare: 'The worktree could not be prepared',
  run: 'The agent could not be started',
  capture: 'The work could not be committed',
  verify: 'The checks could not be run',
  examine: 'The work could not be tested or reviewed',
  walk: 'A workflow could not be tested',
  update: 'The update from the base failed',
  restore: 'The checkpoint could not be restored',
  land: 'The work could not land',
  push: 'The fix could not be pushed',
  pull: 'What others pushed could not be taken in',
  cleanup: 'The worktree was kept',
}

export function isStep(kind: OperationKind): kind is Step {
  return kind in STEP_FAILURES
}
