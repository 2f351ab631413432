import type { Card, TaskDetail } from '#shared/task.ts'

export interface TaskProps {
  card: Card
  detail: TaskDetail
}

/** An agent is running in a terminal: a terminal agent, or one that the person continued there. */
export function isInTerminal({ terminals }: TaskDetail): boolean {
  return terminals.some(({ kind, running }) => kind === 'agent' && running)
}

/** No protocol says when the work is finished, so the person does. */
export function isByHand({ card, detail }: TaskProps): boolean {
  return card.facts.mode === 'manual' || detail.capabilities?.structured === false || isInTerminal(detail)
}
