import { existsSync, readdirSync, statSync } from 'node:fs'
import { mkdir, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import PQueue from 'p-queue'
import type { Backup } from '#shared/contract/diagnostics.ts'
import { messageOf, Problem } from '#shared/problem.ts'
import { dataFolder } from '../workspace.ts'
import { Damage, reportDamage } from './damage.ts'
import { publish } from './feed.ts'

const COPIER = join(import.meta.dirname, import.meta.filename.endsWith('.ts') ? 'copier.ts' : 'copier.cjs')

/** Counted apart, so that no run of one kind pushes out the others. */
const KEPT: Record<Backup['reason'], number> = { daily: 3, upgrade: 2, manual: 2 }
const NAME = /^(daily|upgrade|manual)-(\d+)\.db$/

const DAY_MS = 24 * 3600_000
/** The launch, and the work that it resumes, come first. */
const FIRST_LOOK_MS = 60_000
/** A timer stands still while the computer sleeps, so one of a whole day would be days late. */
const LOOK_INTERVAL_MS = 3600_000

const oneAtATime = new PQueue({ concurrency: 1 })
let failure: string | null = null

/** Why the last attempt made no backup, if it made none. */
export function backupFailure(): string | null {
  return failure
}

/** Newest first. */
export function listBackups(): Backup[] {
  const folder = dataFolder('backups')
  return (existsSync(folder) ? readdirSync(folder) : [])
    .flatMap((name) => {
      const [, reason, at] = NAME.exec(name) ?? []
      const path = join(folder, name)
      return reason
        ? { path, reason: reason as Backup['reason'], at: Number(at), bytes: statSync(path).size }
        : []
    })
    .toSorted((a, b) => b.at - a.at)
}

/** Throws Damage unless the database is whole, and only then copies it. */
export async function checkAndCopy(
  paths: [source: string, copy?: string],
  signal?: AbortSignal,
): Promise<void> {
  const { execa } = await import('execa')
  const { stdout, stderr, failed } = await execa(
    process.execPath,
    ['--no-warnings', COPIER, ...(paths as string[])],
    {
      env: { ELECTRON_RUN_AS_NODE: '1' },
      stdin: 'ignore',
      cancelSignal: signal,
      reject: false,
    },
  )
  if (stdout) throw new Damage(stdout)
  if (failed) throw new Error(stderr || 'the copy was cut short')
}

/** A backup gets its name only once it is complete, and only then does an older one go. */
async function copyAndRotate(reason: Backup['reason'], signal?: AbortSignal): Promise<void> {
  const partial = dataFolder('backups', 'partial')
  const discard = (): Promise<unknown> =>
    Promise.all([partial, `${partial}-journal`].map((path) => rm(path, { force: true })))
  await mkdir(dataFolder('backups'), { recursive: true, mode: 0o700 })
  await discard()
  try {
    await checkAndCopy([dataFolder('forge.db'), partial], signal)
    const earlier = listBackups().filter((backup) => backup.reason === reason)
    await rename(partial, dataFolder('backups', `${reason}-${Date.now()}.db`))
    for (const { path } of earlier.slice(KEPT[reason] - 1)) await rm(path)
  } finally {
    await discard()
  }
}

export async function backUp(reason: Backup['reason'], signal?: AbortSignal): Promise<void> {
  try {
    await oneAtATime.add(() => copyAndRotate(reason, signal))
    failure = null
  } catch (error) {
    signal?.throwIfAborted()
    const advice = `Check that ${dataFolder('backups')} is a folder that can be written to, and that its disk has room.`
    const problem =
      error instanceof Damage ? error : new Problem(`No backup could be made: ${messageOf(error)}. ${advice}`)
    failure = problem.message
    throw problem
  } finally {
    publish({ topic: 'diagnostics' })
  }
}

/** Checks and backs up the database once a day. Gives the function that stops this. */
export function keepBackedUp(firstLookMs = FIRST_LOOK_MS): () => void {
  const stopped = new AbortController()
  async function look(): Promise<void> {
    timer = setTimeout(() => void look(), LOOK_INTERVAL_MS).unref()
    try {
      // A backup from the future, by a clock that was wrong, excuses none.
      const isFresh = ({ reason, at }: Backup): boolean =>
        reason === 'daily' && Math.abs(Date.now() - at) < DAY_MS
      if (!listBackups().some(isFresh)) await backUp('daily', stopped.signal)
    } catch (error) {
      if (stopped.signal.aborted) return
      console.error('The daily backup failed.', messageOf(error))
      reportDamage(error)
    }
  }
  let timer = setTimeout(() => void look(), firstLookMs).unref()
  return () => {
    clearTimeout(timer)
    stopped.abort()
  }
}
