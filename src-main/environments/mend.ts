import { writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { messageOf } from '#shared/problem.ts'
import { lockNamedIn } from '../git/advice.ts'
import { git } from '../git/run.ts'
import { get } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import type { Operation } from '../store/tables.ts'
import { clearStaleLock } from './locks.ts'

/** What keeps coming back was not left by a kill. */
const MAX_ATTEMPTS = 10

/** Git makes this file and then fills it. In between, or if it is killed there, no git can list the worktrees. */
const UNFINISHED_WORKTREE = /failed to read .*worktrees\/([^/]+)\/commondir/

async function finishWorktree(projectId: number, name: string): Promise<boolean> {
  const worktrees = all(db.selectFrom('worktrees').select('path').where('projectId', '=', projectId))
  if (!worktrees.some(({ path }) => basename(path) === name)) return false
  const common = await git(
    get('projects', projectId).path,
    'rev-parse --path-format=absolute --git-common-dir',
  )
  await writeFile(join(common, 'worktrees', name, 'commondir'), '../..\n', { flag: 'r+' })
  return true
}

/** Puts right what a killed git left on something of Forge's. Says whether the Operation is worth running again. */
export async function mendGit(operation: Operation, error: unknown): Promise<boolean> {
  if (operation.attempts >= MAX_ATTEMPTS) return false
  const lock = lockNamedIn(messageOf(error))
  const unfinished = UNFINISHED_WORKTREE.exec(messageOf(error))?.[1]
  try {
    if (lock) return await clearStaleLock(operation, lock)
    return unfinished ? await finishWorktree(operation.projectId, unfinished) : false
  } catch (failure) {
    // A living git has removed the file meanwhile.
    return (failure as NodeJS.ErrnoException).code === 'ENOENT'
  }
}
