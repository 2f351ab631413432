import { existsSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { requireRepository } from '../git/repository.ts'
import { settleSpare } from '../git/worktree.ts'
import { targetTip } from '../github/target.ts'
import type { Perform } from '../operations/queue.ts'
import { publish } from '../store/feed.ts'
import { get, update } from '../store/rows.ts'
import type { Worktree } from '../store/tables.ts'
import { checkOut } from './scratch.ts'
import { copyListedFiles, runSetup } from './setup.ts'
import { discardWorktree, planWorktree, worktreesFor } from './worktrees.ts'

/** A spare is asked for just as an agent starts or a landing ends, and those come first. */
const HEAD_START_MS = 1500

export function readySpare(projectId: number): Worktree | undefined {
  return worktreesFor(projectId, 'spare').find(({ state, path }) => state === 'ready' && existsSync(path))
}

/** Hands the project's ready spare, if there is one, to the task. */
export function takeSpare(projectId: number, taskId: number): Worktree | undefined {
  const spare = readySpare(projectId)
  if (spare) update('worktrees', spare.id, { purpose: 'task', taskId, state: 'preparing' })
  return spare
}

/** Keeps one worktree checked out at the base branch and set up, so that a task starts at once. */
export const keepSpare: Perform<'spare'> = async ({ projectId }, signal) => {
  await setTimeout(HEAD_START_MS, null, { signal })
  const project = get('projects', projectId)
  const tip = await targetTip(project)
  const [kept] = worktreesFor(projectId, 'spare')
  if (kept) update('worktrees', kept.id, { state: 'preparing' })
  if (!project.settings.spare) return kept && discardWorktree(kept)
  await requireRepository(project.path)
  const spare = kept ?? planWorktree(projectId, 'spare')
  await checkOut(project, spare, tip, { signal })
  await copyListedFiles(project, spare.id, { replace: true })
  await runSetup(project, spare.id, signal)
  await settleSpare(spare.path)
  return () => {
    update('worktrees', spare.id, { state: 'ready' })
    publish({ topic: 'storage' })
  }
}
