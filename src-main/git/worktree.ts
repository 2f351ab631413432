import { existsSync } from 'node:fs'
import { realpath, rename, rm } from 'node:fs/promises'
import { basename, dirname, join, sep } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { messageOf, Problem } from '#shared/problem.ts'
import { dataFolder } from '../workspace.ts'
import { failure, listed, outputOf } from './advice.ts'
import { recordBase, recordedBase } from './base.ts'
import { listCheckouts, readCheckout } from './checkout.ts'
import { bareName, exclusionOf } from './exclusions.ts'
import { entryAt } from './obstacles.ts'
import { deleteBranch, findBranchTip } from './refs.ts'
import { git, gitFields, type GitOptions, type GitResult, nulSeparated, runGit } from './run.ts'
import { readStatus, type Status } from './status.ts'
import { initSubmodules, workInSubmodules } from './submodules.ts'

interface Preparation {
  commit: string
  submodules: boolean
  /** True unless given. */
  hooks?: boolean
  signal?: AbortSignal
}

interface Prepared {
  /** What went wrong without making the worktree unusable. */
  warning: string | null
}

/** An untracked folder with more files than this is a tool's output rather than anyone's work. */
const LISTED_FILES = 200

/** A second, and a little for the coarse clock that stamps files. */
const NEXT_SECOND_MS = 1050

/** A failing post-checkout hook gives git its exit code, so success is judged by the state afterwards. */
function checkoutOptions({ hooks = true, signal }: Preparation): GitOptions {
  return { hooks, signal, expect: 'any', config: { 'checkout.workers': '0' } }
}

async function isAt(cwd: string, commit: string, branch: string | undefined): Promise<boolean> {
  const now = await readCheckout(cwd).catch(() => undefined)
  return now?.head === commit && now.branch === (branch ?? null)
}

/** It reads no file, which on a fresh checkout would cost half as much as writing them did. */
async function isWhole(cwd: string): Promise<boolean> {
  const missing = await Promise.all([
    git(cwd, 'ls-files --deleted'),
    git(cwd, 'diff-index --cached --name-only --diff-filter=D HEAD --'),
  ])
  return missing.join('') === ''
}

async function finish(cwd: string, preparation: Preparation, checkout: GitResult): Promise<Prepared> {
  const { submodules, hooks = true, signal } = preparation
  const warnings = checkout.code === 0 ? [] : [`The post-checkout hook failed.\n${outputOf(checkout)}`]
  try {
    if (submodules) await initSubmodules(cwd, { hooks, signal })
  } catch (error) {
    signal?.throwIfAborted()
    warnings.push(`Submodules could not be checked out.\n${messageOf(error)}`)
  }
  return { warning: warnings.join('\n\n') || null }
}

export async function isWorktreeOf(repo: string, cwd: string): Promise<boolean> {
  if (!existsSync(join(cwd, '.git'))) return false
  const command = 'rev-parse --path-format=absolute --git-common-dir'
  const [ours, theirs] = await Promise.all([git(repo, command), git(cwd, command, [], { expect: [0, 128] })])
  return ours === theirs
}

/** Nobody has worked in a worktree whose base is not yet recorded, nor in a spare left at another commit. */
async function isWorthKeeping(cwd: string, commit: string, branch: string | undefined): Promise<boolean> {
  if (!(await recordedBase(cwd))) return false
  const now = await readCheckout(cwd)
  return Boolean(branch ?? now.branch) || now.head === commit
}

/**
 * Makes a locked worktree: on `branch`, which is created at `commit` unless it exists, or else detached.
 * `commit` is the task's base either way. A finished worktree is kept, and a half-made one is made again.
 */
export async function addWorktree(
  request: Preparation & { repo: string; path: string; branch?: string },
): Promise<Prepared> {
  const { repo, path, commit, branch } = request
  let stranded: string | undefined
  if (await isWorktreeOf(repo, path)) {
    if (await isWorthKeeping(path, commit, branch)) return { warning: null }
  } else if (await entryAt(path)) {
    const aside = `${path}-${Date.now()}`
    await rename(path, aside)
    stranded = `What was in ${path} was not a worktree of this repository, and is now in ${aside}.`
  }
  const [tip] = await Promise.all([branch && findBranchTip(repo, branch), removeWorktree(repo, path)])
  try {
    const add = (flags: string, values: string[]): Promise<GitResult> =>
      runGit(repo, `worktree add -q --lock --reason Forge ${flags}`, values, checkoutOptions(request))
    const result = await (branch
      ? add(tip ? '' : '--no-track -b', tip ? [path, branch] : [branch, path, commit])
      : add('--detach', [path, commit]))
    const facts = await Promise.all([isAt(path, tip || commit, branch), isWhole(path).catch(() => false)])
    if (facts.includes(false)) {
      if (result.code !== 0) throw failure(repo, 'worktree', result)
      throw new Problem(`The checkout in ${path} is incomplete. Check the disk and the post-checkout hook.`)
    }
    const { warning } = await finish(path, request, result)
    await recordBase(path, commit)
    return { warning: [stranded, warning].filter(Boolean).join('\n\n') || null }
  } catch (error) {
    await removeWorktree(repo, path)
    if (branch && !tip) await deleteBranch(repo, branch, commit)
    throw error
  }
}

/**
 * Makes a spare quick to claim and to snapshot. Git rereads every file that was written in the same second
 * as the index, which after a checkout is most of them, until the index is saved in a later second.
 */
export async function settleSpare(cwd: string): Promise<void> {
  await setTimeout(NEXT_SECOND_MS)
  await readStatus(cwd, { refresh: true })
}

/** Turns a clean spare into a task's worktree, on a new branch at `commit`. */
export async function claimSpare(
  request: Preparation & { cwd: string; branch: string; exclude: string[] },
): Promise<Prepared> {
  const { cwd, commit, branch, exclude } = request
  const [{ modified, untracked }, now] = await Promise.all([
    readStatus(cwd, { refresh: true }),
    readCheckout(cwd),
  ])
  const exclusion = exclusionOf(exclude)
  const strays = [...modified, ...untracked.filter((path) => !exclusion(path))]
  if (strays.length > 0) throw new Problem(`The spare worktree ${cwd} has changes to ${listed(strays)}.`)
  // Without a start point, git skips looking at every file.
  const values = now.head === commit ? [branch] : [branch, commit]
  const command = now.branch === branch && now.head === commit ? 'switch -q' : 'switch -q --no-track -c'
  const result = await runGit(cwd, command, values, checkoutOptions(request))
  if (result.code !== 0 && !(await isAt(cwd, commit, branch))) throw failure(cwd, command, result)
  if (now.head !== commit) await recordBase(cwd, commit)
  return finish(cwd, request, result)
}

/** Forces a worktree that holds nobody's work to exactly `commit`. Ignored and excluded files stay. */
export async function resetScratch(request: Preparation & { cwd: string; exclude: string[] }): Promise<void> {
  const { cwd, commit, exclude, submodules, hooks = true, signal } = request
  const { gitDir, commonDir } = await readCheckout(cwd)
  if (gitDir === commonDir) throw new Error(`${cwd} is a main checkout, not a scratch worktree`)
  const command = 'checkout -q --force --detach ? --'
  const result = await runGit(cwd, command, [commit], checkoutOptions(request))
  const hookFailed = result.code === 1 && (await isAt(cwd, commit, undefined))
  if (result.code !== 0 && !hookFailed) throw failure(cwd, command, result)
  const kept = exclude.map((entry) => `/${bareName(entry).replaceAll(/[\\*?[ ]/g, '\\$&')}`)
  await Promise.all([git(cwd, `clean -q -ffd ${'-e ? '.repeat(kept.length)}`, kept), recordBase(cwd, commit)])
  if (submodules) await initSubmodules(cwd, { hooks, signal })
}

/** How a worktree differs from HEAD. A large, wholly untracked folder is one entry, ending in `/`. */
export async function localChanges(cwd: string): Promise<Status> {
  const [status, outermost] = await Promise.all([
    readStatus(cwd, { ignored: true, refresh: true }),
    gitFields(cwd, 'ls-files -z -o --directory --exclude-standard'),
  ])
  const owner = exclusionOf(outermost)
  const groups = Map.groupBy(status.untracked, (path) => owner(path))
  const untracked = [...groups].flatMap(([name, files]) =>
    name && files.length > LISTED_FILES ? `${name}/` : files,
  )
  return { ...status, untracked }
}

/** Puts tracked paths back as they are in HEAD. */
export async function discardChanges(cwd: string, paths: string[]): Promise<void> {
  if (paths.length === 0) return
  const input = nulSeparated(paths.map((path) => `:(literal)${path}`))
  await git(cwd, 'restore --source=HEAD -SW --pathspec-from-file=- --pathspec-file-nul', [], { input })
}

/** A sentence for each piece of work in a worktree that a snapshot cannot save. */
export async function unrecoverable(cwd: string): Promise<string[]> {
  const [inSubmodules, untracked] = await Promise.all([
    workInSubmodules(cwd),
    gitFields(cwd, 'ls-files -z -o --exclude-standard'),
  ])
  const nested = untracked.filter((path) => path.endsWith('/')).map(bareName)
  const own = await Promise.all(
    nested.map((path) => git(join(cwd, path), 'rev-list -n 1 --all --not --remotes')),
  )
  const withHistory = nested.filter((_, at) => own[at])
  return [...inSubmodules, ...withHistory.map((path) => `${path} is a repository with commits of its own.`)]
}

/** The path with links resolved in its parents, whether or not it exists. */
async function canonical(path: string): Promise<string> {
  const parent = dirname(path)
  return parent === path ? path : join(await realpath(parent).catch(() => canonical(parent)), basename(path))
}

async function isInDataFolder(place: string): Promise<boolean> {
  return existsSync(dataFolder()) && place.startsWith((await realpath(dataFolder())) + sep)
}

/**
 * Deletes a worktree with all that is in it, so save the work first. It never runs `worktree prune`, which
 * would also unlink the user's own worktrees on a disk that is not mounted.
 */
export async function removeWorktree(repo: string, path: string): Promise<void> {
  const [place, entry, checkouts] = await Promise.all([canonical(path), entryAt(path), listCheckouts(repo)])
  const position = checkouts.findIndex((checkout) => checkout.path === place)
  const registered = position > 0
  if (entry && !(registered && entry.isDirectory() && (await isWorktreeOf(repo, path)))) {
    // Git removes only an intact worktree. What is left of one is Forge's to delete, and nothing else is.
    const leftover = position < 0 && (await isInDataFolder(place))
    if (!registered && !leftover)
      throw new Problem(`${path} is not one of Forge's worktrees, so it was left alone.`)
    await rm(path, { recursive: true, force: true, maxRetries: 3 })
  }
  if (registered) await git(repo, 'worktree remove --force --force', [place])
}
