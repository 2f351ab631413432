import type { ActivityItem } from '#shared/activity.ts'

/** The part of a task's activity that is in memory. */
export interface History {
  /** Consecutive items, oldest first. */
  items: ActivityItem[]
  /** How many items the task is known to have. */
  total: number
}

export const MAX_ITEMS = 600

export function hasNewer({ items, total }: History): boolean {
  return (items.at(-1)?.seq ?? -1) + 1 < total
}

/** Takes the items that replace or adjoin those in memory. Beyond the limit, the other end than `keep` goes. */
export function merged(history: History, incoming: ActivityItem[], keep: 'oldest' | 'newest'): History {
  const bySeq = new Map([...history.items, ...incoming].map((item) => [item.seq, item]))
  let first = history.items[0]?.seq ?? 0
  while (bySeq.has(first - 1)) first -= 1
  const items: ActivityItem[] = []
  for (let item = bySeq.get(first); item; item = bySeq.get(item.seq + 1)) items.push(item)
  return {
    items: keep === 'oldest' ? items.slice(0, MAX_ITEMS) : items.slice(-MAX_ITEMS),
    total: incoming.reduce((total, { seq }) => Math.max(total, seq + 1), history.total),
  }
}
