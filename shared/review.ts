import type { Proof, Verification } from './verification.ts'

export interface ChangeSize {
  files: number
  added: number
  removed: number
}

/** A commit that is put up for review. */
export interface Candidate extends ChangeSize {
  id: number
  number: number
  commit: string
  tree: string
  /** The commit that its changes are measured from. */
  base: string
  /** Changed check scripts, test configuration, CI files, hooks and agent settings. */
  sensitive: string[]
}

export interface Review {
  id: number
  kind: 'person' | 'agent'
  /** The agent's name, for a second opinion. */
  reviewer: string | null
  commit: string
  verdict: 'approved' | 'changes_requested'
  /** A newer candidate exists, so this says nothing about what would land. */
  stale: boolean
  summary: string
  findings: { path: string | null; line: number | null; body: string; blocking: boolean }[]
  /** The criteria that were acknowledged. */
  acknowledged: string[]
}

export interface ReviewComment {
  id: number
  /** The candidate that it was written on. */
  writtenOn: string
  path: string
  side: 'old' | 'new'
  /** Where its lines are in the latest candidate (`new`) or in that candidate's base (`old`). */
  startLine: number
  endLine: number
  /** Its lines have changed since, so it stands at the place where they were. */
  outdated: boolean
  /** The lines as they were when it was written. */
  quote: string
  body: string
  state: 'draft' | 'sent' | 'resolved'
  /** What the agent claims to have done about it. */
  reply: { agent: string; text: string } | null
}

/** "line 4", "lines 4–9". */
export function linesOf({ startLine, endLine }: Pick<ReviewComment, 'startLine' | 'endLine'>): string {
  return startLine === endLine ? `line ${startLine}` : `lines ${startLine}–${endLine}`
}

/** Everything that the review of the latest candidate shows, but for the diff and its comments. */
export interface ReviewSheet {
  candidate: Candidate
  /** The candidate that the person last gave a verdict on, if it is an earlier one. */
  lastReviewed: Candidate | null
  proof: Proof
  /** The latest result of each of the project's checks on this candidate's tree. */
  checks: Verification[]
  /** The checks on the merged result, while landing or after it failed. */
  landingChecks: Verification[]
  reviews: Review[]
  /** The agent that is writing a second opinion now. */
  reviewing: string | null
  /** Ids of the criteria ticked for this candidate. */
  acknowledged: number[]
  /** The message that it would land with. */
  message: string
  /** Why an Autonomous task needs a person after all. */
  heldBecause: string | null
}

export const AUTHORITY_LABELS: Record<Authority['by'], string> = {
  person: 'approved by you',
  agent: 'approved by an agent reviewer',
  checks: 'on its checks',
  gate: 'on its checks, as you allowed',
  external: 'outside Forge',
}

/** On whose authority work reached its target. */
export interface Authority {
  /**
   * `checks`: onto a parent's branch, whose own review follows. `gate`: the person allowed merging beforehand.
   * `external`: somebody merged it on the remote.
   */
  by: 'person' | 'agent' | 'checks' | 'gate' | 'external'
  /** The person's reason for landing over red required checks. It holds for the reviewed tree only. */
  override: string | null
}
