import type { Card, TaskDetail } from '#shared/task.ts'

export interface TaskProps {
  card: Card
  detail: TaskDetail
}

/** `doing` changes with every event of the agent, and little on a task's screen needs it. */
export const withoutDoing = (card: Card): Card => ({ ...card, doing: null })

/** An agent is running in a terminal: a terminal agent, or one that the person continued there. */
export function isInTerminal({ terminals }: TaskDetail): boolean {
  return terminals.some(({ kind, running }) => kind === 'agent' && running)
}

/** An Iteration has no code of its own until Implementation. */
export function isInStage({ kind, facts: { role } }: Card): boolean {
  return kind === 'iteration' && role !== 'implementer' && role !== 'coordinator'
}

/** No protocol says when the work is finished, so the person does. */
export function isByHand({ card, detail }: TaskProps): boolean {
  return card.facts.mode === 'manual' || detail.capabilities?.structured === false || isInTerminal(detail)
}
