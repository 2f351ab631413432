import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { Problem } from '#shared/problem.ts'
import { trimLogs } from '../agents/log.ts'
import { endRun } from '../agents/run.ts'
import { deleteBranch, unpin } from '../git/refs.ts'
import { removeWorktree, unrecoverable } from '../git/worktree.ts'
import { enqueue, type Perform } from '../operations/queue.ts'
import { publish } from '../store/feed.ts'
import { persist } from '../store/persist.ts'
import { get, latest, remove, update } from '../store/rows.ts'
import { all, db, run } from '../store/store.ts'
import { note } from '../tasks/activity.ts'
import { closeTerminals } from '../terminals/terminals.ts'
import { dataFolder } from '../workspace.ts'
import { savedFolder, saveIgnoredFiles } from './saved.ts'
import { saveWork } from './work.ts'
import { findPlace, type Place, refsOf } from './worktrees.ts'

/** Checkpoints can hold untracked secrets, and `git push --mirror` would send them. */
const KEPT_AFTER_DONE_MS = 30 * 24 * 3600_000
/** Long enough to read in a diagnosis. A failed Operation is kept for good. */
const OPERATIONS_KEPT_MS = 7 * 24 * 3600_000
const TIDY_EVERY_MS = 10 * 60_000

/** Saves everything in the worktree, or throws. Gives the commit that the branch may be deleted at. */
async function proveRecoverable(place: Place, force: boolean): Promise<string | undefined> {
  const { task, cwd } = place
  const obstacles = await unrecoverable(cwd)
  if (obstacles.length > 0)
    throw new Problem(`${obstacles.join(' ')} Push or remove that work in ${cwd}, then retry.`)
  const { tree, head, headTree } = await saveWork(place)
  const landing = latest('landings', task.id)
  const settled = landing?.landedAt ? get('candidates', landing.candidateId).tree : task.work?.tree
  const edited = task.doneAt !== null && tree !== settled
  if (edited && !force)
    throw new Problem(
      `${cwd} has edits that did not land. Take what you need from it, then clean it up in Settings.`,
    )
  const saved = await saveIgnoredFiles(place)
  if (saved.length > 0) {
    note(task.id, 'worktree', 'Saved the ignored files in', {
      code: savedFolder(place.worktree),
      detail: saved.join('\n'),
    })
  }
  return task.doneAt !== null && headTree === settled ? head : undefined
}

/** Removes a task's worktree, once all of its work can be brought back. */
export const cleanUp: Perform<'cleanup'> = async ({ taskId, intent }) => {
  await Promise.all([endRun(taskId), closeTerminals(taskId)])
  const place = findPlace(taskId)
  if (!place) return
  const { project, worktree, cwd, branch } = place
  const spent =
    worktree.state === 'ready' && existsSync(cwd)
      ? await proveRecoverable(place, intent.force ?? false)
      : undefined
  // From here on the folder is no record of the work, so a half-deleted one is never checkpointed.
  update('worktrees', worktree.id, { state: 'preparing' })
  await removeWorktree(project.path, cwd)
  if (spent) await deleteBranch(project.path, branch, spent)
  return () => {
    if (existsSync(savedFolder(worktree))) update('worktrees', worktree.id, { state: 'removed' })
    else remove('worktrees', worktree.id)
    note(taskId, 'worktree', 'Removed the worktree', { code: cwd })
    publish({ topic: 'storage' })
  }
}

/** Drops the checkpoints and raw logs of a task that has long been done. */
export const expire: Perform<'expire'> = async ({ taskId }) => {
  const task = get('tasks', taskId)
  await unpin(get('projects', task.projectId).path, refsOf(task, 'checkpoints'))
  await rm(dataFolder('logs', task.key), { recursive: true, force: true })
  return () => update('tasks', taskId, { checkpoint: null, work: null })
}

export function expireOldRecords(): void {
  const old = db
    .selectFrom('tasks')
    .selectAll()
    .where('doneAt', '<', Date.now() - KEPT_AFTER_DONE_MS)
  for (const task of all(old.where('checkpoint', 'is not', null))) enqueue('expire', task, {})
  const finished = db.deleteFrom('operations').where('state', 'in', ['succeeded', 'cancelled'])
  run(finished.where('createdAt', '<', Date.now() - OPERATIONS_KEPT_MS))
}

/** Forge may stay in the tray for months, so a launch is not the only time to tidy. Gives the way to stop. */
export function keepTidy(): () => void {
  const tidy = (): void => void Promise.all([persist(expireOldRecords), trimLogs(dataFolder('logs'))])
  const timer = setInterval(tidy, TIDY_EVERY_MS)
  return () => clearInterval(timer)
}
