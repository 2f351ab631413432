import type { Project } from '#shared/project.ts'
import { addWorktree, isWorktreeOf, removeWorktree, resetScratch } from '../git/worktree.ts'
import { get, update } from '../store/rows.ts'
import type { Worktree } from '../store/tables.ts'
import { copyListedFiles, runSetup } from './setup.ts'
import { discardWorktree, planWorktree, worktreesFor } from './worktrees.ts'

const lent = new Set<number>()

export function isLent(worktreeId: number): boolean {
  return lent.has(worktreeId)
}

/** Brings a worktree that holds nobody's work to exactly the commit, making it first if need be. */
export async function checkOut(
  project: Project,
  { id, path }: Worktree,
  commit: string,
  options: { signal: AbortSignal; hooks?: boolean },
): Promise<void> {
  const wanted = { commit, submodules: project.settings.submodules, ...options }
  if (await isWorktreeOf(project.path, path)) {
    try {
      return await resetScratch({ ...wanted, cwd: path, exclude: get('worktrees', id).exclude })
    } catch {
      // A kill can leave it locked or half written. Nothing in it is worth a question.
      options.signal.throwIfAborted()
    }
  }
  await removeWorktree(project.path, path)
  update('worktrees', id, { setupKey: null, exclude: [], made: [], copied: [] })
  await addWorktree({ ...wanted, repo: project.path, path })
}

/** A worktree of Forge's own, for merging and checking away from everybody's files. */
export interface Scratch {
  /** Of its worktree. */
  id: number
  path: string
  /** Checks the commit out. */
  goTo(commit: string, options?: { hooks: boolean }): Promise<void>
  /** Makes what is checked out ready for checks, and gives what snapshots must leave out. */
  setUp(): Promise<string[]>
}

/** Lends a scratch worktree. A `disposable` one is new, and is deleted afterwards. */
export async function withScratch<Result>(
  project: Project,
  { signal, disposable = false }: { signal: AbortSignal; disposable?: boolean },
  work: (scratch: Scratch) => Promise<Result>,
): Promise<Result> {
  const idle = disposable ? undefined : worktreesFor(project.id, 'scratch').find(({ id }) => !lent.has(id))
  const worktree = idle ?? planWorktree(project.id, 'scratch')
  lent.add(worktree.id)
  try {
    return await work({
      id: worktree.id,
      path: worktree.path,
      goTo: (commit, options) => checkOut(project, worktree, commit, { signal, ...options }),
      async setUp() {
        await copyListedFiles(project, worktree.id, { replace: true })
        await runSetup(project, worktree.id, signal)
        return get('worktrees', worktree.id).exclude
      },
    })
  } finally {
    if (disposable) await discardWorktree(worktree)
    lent.delete(worktree.id)
  }
}
