import { id, ofProject, takes } from './method.ts'

export interface Day {
  /** Local midnight. */
  start: number
  landed: number
  /** Summed over tasks, so a day can hold more than 24 hours. */
  workingMs: number
  waitingMs: number
  costUsd: number
}

interface Share {
  passed: number
  of: number
}

/** How an agent's first revisions fared. */
export interface FirstTries {
  agent: string
  checks: Share
  review: Share
}

export const insightMethods = {
  insights: takes({ ...ofProject, days: id.max(366) }).returns<{ days: Day[]; agents: FirstTries[] }>(),
}
