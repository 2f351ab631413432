import type { TurnEnd } from '#shared/agent.ts'
import { touch } from '../store/feed.ts'
import { persist } from '../store/persist.ts'
import { update } from '../store/rows.ts'
import { afterCommit, all, db, transaction } from '../store/store.ts'

/** A timer stands still while the machine sleeps, so a long wait is checked against the clock this often. */
const LONGEST_TIMER_MS = 60_000

/** For a limit with no stated end. The wait doubles with each one in a row. */
const FIRST_WAIT_MS = 60_000
const LONGEST_WAIT_MS = 30 * 60_000
/** Providers' clocks and this machine's differ a little. */
const RESET_MARGIN_MS = 2000

/** A limit on an API key states its end only in its message: "Please try again in 1.8s". */
const STATED_SECONDS = /(?:try again|retry) (?:in|after) (\d+(?:\.\d+)?) ?s(?:econds?)?\b/i

/** When to try again after so many rate limits in a row. */
export function limitLiftsAt({ resetAt = 0, detail = '' }: Omit<TurnEnd, 'outcome'>, inARow: number): number {
  if (resetAt > Date.now()) return resetAt + RESET_MARGIN_MS
  const stated = STATED_SECONDS.exec(detail)?.[1]
  const firstWait = stated ? Number(stated) * 1000 + RESET_MARGIN_MS : FIRST_WAIT_MS
  return Date.now() + Math.min(firstWait * 2 ** (inARow - 1), LONGEST_WAIT_MS)
}

let timer: NodeJS.Timeout | undefined

/** Holds the task's next turn back until then, or with null lets it go. */
export function pause(taskId: number, until: number | null): void {
  update('tasks', taskId, { pausedUntil: until })
  touch(taskId)
  if (until !== null) afterCommit(wakePaused)
}

/** Lets go of the tasks whose time has come, and waits for the next. */
export function wakePaused(): void {
  stopWaking()
  const tasks = db.selectFrom('tasks').select(['id', 'pausedUntil']).where('pausedUntil', 'is not', null)
  const waits = all(tasks).map(({ id, pausedUntil }) => ({ id, ms: (pausedUntil ?? 0) - Date.now() }))
  transaction(() => waits.filter(({ ms }) => ms <= 0).forEach(({ id }) => pause(id, null)))
  const left = waits.map(({ ms }) => ms).filter((ms) => ms > 0)
  if (left.length > 0) timer = setTimeout(() => void persist(wakePaused), Math.min(...left, LONGEST_TIMER_MS))
}

export function stopWaking(): void {
  clearTimeout(timer)
}
