import type { Doing } from '#shared/task.ts'
import { publish } from '../store/feed.ts'

/** More than fits on a card. */
const MAX_CHARS = 200

/** What each busy task is at. It describes live processes, so it is not stored. */
export const doing = new Map<number, Doing>()

export function setDoing(taskId: number, kind: Doing['kind'], text: string): void {
  const now = { kind, text: text.slice(0, MAX_CHARS), at: Date.now() }
  doing.set(taskId, now)
  publish({ topic: 'doing', taskId, doing: now })
}
