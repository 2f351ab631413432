import { blobIds, resolveRef } from './refs.ts'
import { git } from './run.ts'

/**
 * The commit that Forge last brought into a worktree. It tells the project's own files and submodule
 * commits from those that an agent added. Git keeps a ref of this name apart for each worktree.
 */
const BASE = 'refs/worktree/forge-base'

export async function recordBase(cwd: string, commit: string): Promise<void> {
  await git(cwd, 'update-ref', [BASE, commit])
}

export function recordedBase(cwd: string): Promise<string | null> {
  return resolveRef(cwd, BASE)
}

export async function idsInBase(cwd: string, paths: string[]): Promise<Map<string, string>> {
  const base = paths.length > 0 && (await recordedBase(cwd))
  return base ? blobIds(cwd, base, paths) : new Map()
}
