import { randomBytes } from 'node:crypto'
import { existsSync, mkdirSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { Problem } from '#shared/problem.ts'
import type { Project } from '#shared/project.ts'
import { missingFolder } from '../git/advice.ts'
import { removeWorktree } from '../git/worktree.ts'
import { publish } from '../store/feed.ts'
import { get, insert, remove, update } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import type { Task, Worktree } from '../store/tables.ts'
import { worktreeOf } from '../tasks/facts.ts'
import { dataFolder } from '../workspace.ts'

/** Records a worktree before it exists, so that a crash leaves no folder that Forge does not know. */
export function planWorktree(
  projectId: number,
  purpose: Worktree['purpose'],
  taskId: number | null = null,
): Worktree {
  const folder = dataFolder('worktrees')
  mkdirSync(folder, { recursive: true })
  // Short, for Windows' limit on paths.
  const path = join(realpathSync(folder), randomBytes(4).toString('hex'))
  publish({ topic: 'storage' })
  return insert('worktrees', {
    projectId,
    taskId,
    purpose,
    path,
    state: 'preparing',
    exclude: [],
    made: [],
    copied: [],
  })
}

const doomed = new Set<number>()

export function worktreesFor(projectId: number, purpose: Worktree['purpose']): Worktree[] {
  return all(
    db.selectFrom('worktrees').selectAll().where('projectId', '=', projectId).where('purpose', '=', purpose),
  ).filter(({ id }) => !doomed.has(id))
}

/** Deletes a worktree that holds nobody's work. */
export async function discardWorktree({ id, projectId, path }: Worktree): Promise<void> {
  // Nothing takes it while it is being deleted, and what a crash leaves of it is a scratch worktree like any other.
  update('worktrees', id, { purpose: 'scratch', state: 'preparing' })
  doomed.add(id)
  await removeWorktree(get('projects', projectId).path, path).finally(() => doomed.delete(id))
  remove('worktrees', id)
  publish({ topic: 'storage' })
}

/** A task that has begun, and where its work is. */
export interface Place {
  task: Task
  project: Project
  worktree: Worktree
  cwd: string
  exclude: string[]
  branch: string
  target: string
  base: string
}

export function findPlace(taskId: number): Place | undefined {
  const task = get('tasks', taskId)
  const worktree = worktreeOf(taskId)
  const { branch, targetBranch: target, baseCommit: base } = task
  if (!worktree || !branch || !target || !base) return undefined
  const { path: cwd, exclude } = worktree
  return { task, project: get('projects', task.projectId), worktree, cwd, exclude, branch, target, base }
}

/** Throws unless the task's worktree is there. */
export function placeOf(taskId: number): Place {
  const place = findPlace(taskId)
  if (place?.worktree.state !== 'ready') throw new Problem('The task has no worktree. Start it first.')
  if (!existsSync(place.project.path)) throw missingFolder(place.project.path)
  if (existsSync(place.cwd)) return place
  throw new Problem(
    `The worktree ${place.cwd} is gone. Resume the task to make it again from its last checkpoint.`,
  )
}

/** The prefix of one kind of the refs that keep a task's commits from being collected. */
export function refsOf({ key, number }: Task, kind: 'checkpoints' | 'candidates' | 'landings'): string {
  return `refs/forge/${kind}/${number}-${key}`
}
