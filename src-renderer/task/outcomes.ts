import type { Outcome } from '#shared/agent.ts'

export const OUTCOMES: Record<Outcome, { label: string; colour?: string }> = {
  completed: { label: 'Completed' },
  interrupted: { label: 'Interrupted' },
  failed: { label: 'Failed', colour: 'text-fail' },
  signed_out: { label: 'Not signed in', colour: 'text-fail' },
  rate_limited: { label: 'Rate-limited', colour: 'text-needs' },
  crashed: { label: 'Crashed', colour: 'text-fail' },
}
