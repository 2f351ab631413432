import { existsSync } from 'node:fs'
import { join } from 'node:path'
import PQueue from 'p-queue'
import { SUBMODULE_MODE } from '#shared/diff.ts'
import { idsInBase } from './base.ts'
import { blobIds } from './refs.ts'
import { git, gitFields, type GitOptions } from './run.ts'
import { readStatus } from './status.ts'

/** Registering submodules writes the config that all worktrees share, and git does not wait for its lock. */
const registrations = new PQueue({ concurrency: 1 })

export function hasSubmodules(cwd: string): boolean {
  return existsSync(join(cwd, '.gitmodules'))
}

async function populated(cwd: string, options?: GitOptions): Promise<string[]> {
  const entries = await gitFields(cwd, 'ls-files -z --stage', [], options)
  return entries
    .filter((entry) => entry.startsWith(SUBMODULE_MODE))
    .map((entry) => entry.slice(entry.indexOf('\t') + 1))
    .filter((path) => existsSync(join(cwd, path, '.git')))
}

/** Fetches and checks out every submodule, discarding edits in them. */
export async function initSubmodules(cwd: string, options: GitOptions): Promise<void> {
  if (!hasSubmodules(cwd)) return
  await registrations.add(() => git(cwd, 'submodule init'))
  await git(cwd, 'submodule update --init --recursive --force', [], { ...options, network: true })
}

/** Moves populated submodules to the commits in the index. One left behind would be committed as a revert. */
export async function followSubmodules(cwd: string, options: GitOptions = {}): Promise<void> {
  const paths = hasSubmodules(cwd) ? await populated(cwd, options) : []
  if (paths.length === 0) return
  await git(cwd, 'submodule update --recursive --checkout', [], { ...options, paths, network: true })
}

/** The paths that a tree's `.gitmodules` declares. */
export async function declaredSubmodules(cwd: string, tree: string): Promise<string[]> {
  const entries = await gitFields(
    cwd,
    'config -z --blob ? --get-regexp ^submodule\\..*\\.path$',
    [`${tree}:.gitmodules`],
    { expect: [0, 1] },
  )
  return entries.map((entry) => entry.slice(entry.indexOf('\n') + 1))
}

async function workIn(top: string, path: string, pinned: string | undefined): Promise<string[]> {
  const cwd = join(top, path)
  const [{ modified, untracked }, unpushed, inner] = await Promise.all([
    readStatus(cwd),
    // The commit that the project pins came from elsewhere, even if no remote branch holds it.
    git(cwd, 'rev-list -n 1 --ignore-missing --all --not --remotes --tags', pinned ? [pinned] : []),
    populated(cwd),
  ])
  const pins = await blobIds(cwd, 'HEAD', inner)
  const deeper = await Promise.all(inner.map((name) => workIn(top, `${path}/${name}`, pins.get(name))))
  return [
    ...(modified.length + untracked.length > 0 ? [`The submodule ${path} has uncommitted changes.`] : []),
    ...(unpushed ? [`The submodule ${path} has commits that were never pushed.`] : []),
    ...deeper.flat(),
  ]
}

/** A sentence for each piece of work that exists only in this worktree's submodules, and would die with it. */
export async function workInSubmodules(cwd: string): Promise<string[]> {
  const paths = await populated(cwd)
  const pins = await idsInBase(cwd, paths)
  return (await Promise.all(paths.map((path) => workIn(cwd, path, pins.get(path))))).flat()
}
