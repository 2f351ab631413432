import { lstat, readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { messageOf, Problem } from '#shared/problem.ts'
import type { StorageItem } from '#shared/project.ts'
import type { Handlers } from '../handlers.ts'
import { activeOperations, ended, enqueue } from '../operations/queue.ts'
import { publish } from '../store/feed.ts'
import { find, get, remove } from '../store/rows.ts'
import { all, db, transaction } from '../store/store.ts'
import type { Worktree } from '../store/tables.ts'
import { savedFolder } from './saved.ts'
import { isLent } from './scratch.ts'
import { discardWorktree } from './worktrees.ts'

/** Links are counted and not followed. What vanishes meanwhile counts for nothing. */
async function bytesIn(folder: string): Promise<number> {
  const names = await readdir(folder).catch(() => [])
  const entries = await Promise.all(
    names.map(async (name) => ({ name, stats: await lstat(join(folder, name)).catch(() => null) })),
  )
  let bytes = 0
  for (const { name, stats } of entries)
    bytes += stats?.isDirectory() ? await bytesIn(join(folder, name)) : (stats?.size ?? 0)
  return bytes
}

function keptBecause({ id, purpose, state, taskId, projectId }: Worktree): string | null {
  const task = find('tasks', taskId)
  if (state === 'removed') return task?.status === 'done' ? null : 'They come back when the task is restored.'
  if (task) return ['todo', 'done', 'cancelled'].includes(task.status) ? null : 'Its task is under way.'
  const preparing = db
    .selectFrom('operations')
    .select('id')
    .where('state', '=', 'running')
    .where('kind', '=', 'spare')
  const busy = purpose === 'spare' ? all(preparing.where('projectId', '=', projectId)).length > 0 : isLent(id)
  return busy ? 'It is in use.' : null
}

async function itemOf(worktree: Worktree): Promise<StorageItem> {
  const saved = worktree.state === 'removed'
  const path = saved ? savedFolder(worktree) : worktree.path
  const task = find('tasks', worktree.taskId)
  return {
    id: String(worktree.id),
    project: get('projects', worktree.projectId).name,
    purpose: saved ? 'saved' : worktree.purpose,
    task: task ? { id: task.id, number: task.number, title: task.title } : null,
    path,
    keptBecause: keptBecause(worktree),
    bytes: await bytesIn(path),
  }
}

/** Removes a task's worktree by the same Operation as ever, and throws if that keeps it. */
export async function cleanUpTask(taskId: number): Promise<void> {
  const task = get('tasks', taskId)
  transaction(() => enqueue('cleanup', task, { force: true }))
  const [cleanup] = activeOperations(taskId).slice(-1)
  await ended(activeOperations(taskId))
  const { failure } = get('operations', cleanup?.id ?? null)
  if (failure) throw new Problem(`The worktree of #${task.number} was kept. ${failure}`)
}

async function clean(worktree: Worktree): Promise<void> {
  if (worktree.state === 'removed') {
    await rm(savedFolder(worktree), { recursive: true, force: true })
    remove('worktrees', worktree.id)
    publish({ topic: 'storage' })
  } else if (worktree.taskId === null) await discardWorktree(worktree)
  else await cleanUpTask(worktree.taskId)
}

export const storageHandlers: Handlers<'storage.list' | 'storage.clean'> = {
  async 'storage.list'() {
    const worktrees = all(db.selectFrom('worktrees').selectAll().orderBy('id'))
    // A scratch worktree is only checked out when a landing needs one.
    return (await Promise.all(worktrees.map(itemOf))).filter(
      ({ purpose, bytes }) => purpose !== 'scratch' || bytes > 0,
    )
  },
  async 'storage.clean'({ ids }) {
    const kept: string[] = []
    for (const id of ids) {
      const worktree = find('worktrees', Number(id))
      if (worktree && !keptBecause(worktree))
        await clean(worktree).catch((error: unknown) => kept.push(messageOf(error)))
    }
    if (kept.length > 0) throw new Problem(kept.join('\n'))
  },
}
