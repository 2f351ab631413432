import { exclusionOf } from '../git/exclusions.ts'
import { withScratch } from './scratch.ts'
import { copyListedFiles, runSetup, runSetupCommand, type SetupChanges } from './setup.ts'
import type { Place } from './worktrees.ts'

function among(paths: string[], others: string[]): string[] {
  const [covering, covered] = [exclusionOf(others), exclusionOf(paths)]
  // A large folder is one entry, so the two lists need not name the same files alike.
  return [...new Set([...paths.filter(covering), ...others.filter(covered)])]
}

/**
 * Runs setup again in a task's worktree if its inputs have changed, and says whether it did. A person may be at
 * work there, so a change counts as setup's only if setup also makes it in a checkout that nobody else touches.
 */
export function rerunSetup(
  { project, worktree }: Place,
  commit: string,
  signal: AbortSignal,
): Promise<boolean> {
  const rehearse = (): Promise<SetupChanges> =>
    withScratch(project, { signal, disposable: true }, async (scratch) => {
      await scratch.goTo(commit, { hooks: false })
      await copyListedFiles(project, scratch.id)
      return (await runSetupCommand(project, scratch.id, signal)).changes
    })
  return runSetup(project, worktree.id, signal, async (seen) => {
    if (Object.values(seen).flat().length === 0) return seen
    const alone = await rehearse()
    return {
      untracked: among(seen.untracked, alone.untracked),
      modified: among(seen.modified, alone.modified),
      ignored: among(seen.ignored, alone.ignored),
    }
  })
}
