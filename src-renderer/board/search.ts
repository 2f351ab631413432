import type { Card } from '#shared/task.ts'

/** The task whose number was typed comes before those that merely mention it. */
export function namedFirst(cards: Card[], typed: string): Card[] {
  const isNamed = ({ number }: Card): number => Number(String(number) === typed.replace('#', ''))
  return cards.toSorted((a, b) => isNamed(b) - isNamed(a))
}
