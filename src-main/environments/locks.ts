import { readdir, readFile, readlink, realpath, rm, stat } from 'node:fs/promises'
import { uptime } from 'node:os'
import { basename } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { find, get } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import type { Operation } from '../store/tables.ts'

/** Editors that have git built in hold a lock for moments at a time. */
const WATCH_MS = 500

/** The folders in which git could be holding the lock, or nothing if the lock is not on something of Forge's. */
function placesOfUse(lock: string, { projectId, taskId }: Operation): string[] | undefined {
  const task = find('tasks', taskId)
  const own = [task, find('tasks', task?.parentId ?? null)].flatMap((each) => each ?? [])
  const worktrees = all(db.selectFrom('worktrees').selectAll().where('projectId', '=', projectId))
  const within = worktrees.find(({ path }) => lock.includes(`/worktrees/${basename(path)}/`))
  if (within) return [within.path]
  if (
    !lock.includes('/refs/forge/') &&
    !own.some(({ branch }) => lock.endsWith(`/refs/heads/${branch}.lock`))
  )
    return undefined
  const used = worktrees.filter((worktree) => own.some(({ id }) => id === worktree.taskId))
  return [get('projects', projectId).path, ...used.map(({ path }) => path)]
}

/** Git works from the top of a checkout, wherever in it it was started. Linux only. */
async function gitProcessesIn(folders: string[]): Promise<Set<string>> {
  const real = await Promise.all(folders.map((folder) => realpath(folder).catch(() => folder)))
  const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name))
  const isThere = async (pid: string): Promise<boolean> =>
    (await readFile(`/proc/${pid}/comm`, 'utf8')).startsWith('git') &&
    real.includes(await readlink(`/proc/${pid}/cwd`))
  const found = await Promise.all(pids.map((pid) => isThere(pid).catch(() => false)))
  return new Set(pids.filter((_, at) => found[at]))
}

/** Its owner is dead if the lock is older than the boot, or outlasts every git that could have made it. */
async function isStale(lock: string, folders: string[]): Promise<boolean> {
  const { mtimeMs, ino } = await stat(lock)
  if (mtimeMs < Date.now() - uptime() * 1000) return true
  if (process.platform !== 'linux') return false
  const suspects = await gitProcessesIn(folders)
  await setTimeout(WATCH_MS)
  if (!suspects.isDisjointFrom(await gitProcessesIn(folders))) return false
  const now = await stat(lock)
  return now.mtimeMs === mtimeMs && now.ino === ino
}

/** Deletes the lock if it is on a worktree, branch or ref of Forge's and has no owner. The person judges their own. */
export async function clearStaleLock(operation: Operation, lock: string): Promise<boolean> {
  const folders = placesOfUse(lock, operation)
  if (!folders || !(await isStale(lock, folders))) return false
  await rm(lock)
  return true
}
