import { dirname } from 'node:path'
import { publish } from './feed.ts'
import { afterCommit, transaction } from './store.ts'

/** Nothing announces that a disk has room again. */
const TRY_AGAIN_MS = 1000
/** The window's message fades, so it is given again for as long as it holds. */
const TRIES_PER_MESSAGE = 8

const REMEDIES: [RegExp, string][] = [
  [/^(SQLITE_FULL|ENOSPC|EDQUOT)/, 'The disk is full, so Forge cannot save. Free some space.'],
  [/^SQLITE_IOERR/, 'Forge cannot write to its database. Check that the disk has room and is connected.'],
  [/^SQLITE_BUSY/, "Another program has locked Forge's database, so Forge cannot save. Close that program."],
]

/** The cause and the remedy, if a write failed for a reason that a person can lift. */
export function whyUnwritable(error: unknown): string | undefined {
  const { code = '', dest, path } = Object(error) as NodeJS.ErrnoException & { dest?: string }
  if (code === 'EROFS' || (code === 'EACCES' && dest))
    return `Forge may not write to ${dirname(dest ?? path ?? '')}. Make it writable.`
  return REMEDIES.find(([codes]) => codes.test(code))?.[1]
}

const backlog: (PromiseWithResolvers<void> & { work: () => void })[] = []
let patient = true
let timer: NodeJS.Timeout | undefined

function drain(tries = 0): void {
  clearTimeout(timer)
  for (let next = backlog[0]; next; next = backlog[0]) {
    const { work } = next
    let committed = false
    try {
      transaction(() => {
        afterCommit(() => (committed = true))
        work()
      })
      next.resolve()
    } catch (error) {
      const why = !committed && whyUnwritable(error)
      if (why && patient) {
        if (tries % TRIES_PER_MESSAGE === 0) publish({ topic: 'trouble', text: `${why} Work then goes on.` })
        timer = setTimeout(drain, TRY_AGAIN_MS, tries + 1)
        return
      }
      if (why) next.resolve()
      else next.reject(error)
    }
    backlog.shift()
  }
}

/**
 * A transaction that records what has already happened, and so cannot be refused. It runs at once, or else
 * in order as soon as the database takes writes again. The work may run more than once.
 */
export function persist(work: () => void): Promise<void> {
  const write = { work, ...Promise.withResolvers<void>() }
  if (backlog.push(write) === 1) drain()
  return write.promise
}

/** Forge does not wait for the disk in order to quit: the next launch recovers as from a crash. */
export function waitForDisk(wait: boolean): void {
  patient = wait
  drain()
}
