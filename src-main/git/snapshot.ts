import { randomUUID } from 'node:crypto'
import { copyFile, rm, stat, utimes } from 'node:fs/promises'
import { join } from 'node:path'
import { idsInBase } from './base.ts'
import { treeChanges } from './changes.ts'
import { type Checkout, mergeHead, readCheckout } from './checkout.ts'
import { exclusionOf } from './exclusions.ts'
import { FORGE_IDENTITY, writeCommit } from './merge.ts'
import { entryAt, obstacles, refuseToOverwrite } from './obstacles.ts'
import { pin } from './refs.ts'
import { git, gitFields, type GitOptions, nulSeparated } from './run.ts'
import { followSubmodules } from './submodules.ts'

export interface Snapshot extends Checkout {
  /** Every file in the worktree that is neither ignored nor excluded. */
  tree: string
}

/** The first would hide every edit, and the second makes `add` fail on mixed line endings. */
const STAGING_CONFIG = { 'core.ignoreStat': 'false', 'core.safecrlf': 'false', 'core.splitIndex': 'false' }

async function updateIndex(cwd: string, flags: string, entries: string[], index: GitOptions): Promise<void> {
  if (entries.length === 0) return
  await git(cwd, `update-index -z ${flags}`, [], { ...index, input: nulSeparated(entries) })
}

/** The paths in `ls-files -v` output whose tag matches. */
function tagged(listing: string[], tag: RegExp): string[] {
  return listing.filter((entry) => tag.test(entry)).map((entry) => entry.slice(2))
}

/** Clears the marks that make git overlook an edit, except on files that a sparse checkout leaves out. */
async function revealEdits(cwd: string, listing: string[], index: GitOptions): Promise<void> {
  await updateIndex(cwd, '--no-assume-unchanged --stdin', tagged(listing, /^[hs]/), index)
  const skipped = tagged(listing, /^s/i)
  const present = await Promise.all(skipped.map((path) => entryAt(cwd, path)))
  await updateIndex(
    cwd,
    '--no-skip-worktree --stdin',
    skipped.filter((_, at) => present[at]),
    index,
  )
}

/** Brings an index up to date with the files. */
async function stage(
  cwd: string,
  { head }: Checkout,
  listing: string[],
  exclude: string[],
  index: GitOptions,
): Promise<void> {
  const exclusion = exclusionOf(exclude)
  await revealEdits(cwd, listing, index)

  // Git stores the files of a nested repository only if the index already has an entry inside it.
  // That entry names no real file, so `add` drops it again.
  let untracked = tagged(listing, /^\?/)
  for (;;) {
    const nested = untracked.filter((path) => path.endsWith('/') && !exclusion(path))
    if (nested.length === 0) break
    const seeds = nested.map((folder) => `100644 ${head}\t${folder}.forge-seed`)
    await updateIndex(cwd, '--index-info', seeds, index)
    untracked = await gitFields(cwd, 'ls-files -z -o --exclude-standard', [], index)
  }

  // `add` fails if told to leave out an ignored path, so it hears only of those that it would take.
  const leftOut = new Set(untracked.flatMap((path) => exclusion(path) ?? []))
  const input = nulSeparated(['.', ...[...leftOut].map((name) => `:(exclude,literal)${name}`)])
  await git(cwd, 'add -A --sparse --pathspec-from-file=- --pathspec-file-nul', [], { ...index, input })

  // An excluded path that is tracked was added by the agent, unless the project itself has since got it.
  const tracked = exclude.length > 0 ? tagged(listing, /^[^?]/).filter(exclusion) : []
  const own = await idsInBase(cwd, [...new Set(tracked.flatMap((path) => exclusion(path) ?? []))])
  await updateIndex(
    cwd,
    '--force-remove --stdin',
    tracked.filter((path) => !own.has(path)),
    index,
  )
  if (own.size > 0) await git(cwd, 'add -u --sparse', [], index)
}

/** Stages the worktree in a copy of its index, which lasts while `act` runs. */
async function withSnapshot<T>(
  cwd: string,
  exclude: string[],
  act: (taken: Snapshot, index: GitOptions) => T | Promise<T>,
): Promise<T> {
  const [listing, checkout] = await Promise.all([
    gitFields(cwd, 'ls-files -z -v -c -o --exclude-standard'),
    readCheckout(cwd),
  ])
  const real = join(checkout.gitDir, 'index')
  const copy = join(checkout.gitDir, `forge-index-${randomUUID()}`)
  const index = { env: { GIT_INDEX_FILE: copy }, config: STAGING_CONFIG }
  try {
    // Git rereads files that are as new as the index. A newer copy would hide a same-size edit to them.
    const written = Math.floor((await stat(real)).mtimeMs / 1000)
    await copyFile(real, copy)
    await utimes(copy, written, written)
    await stage(cwd, checkout, listing, exclude, index)
    const tree = await git(cwd, 'write-tree', [], index)
    return await act({ ...checkout, tree }, index)
  } finally {
    await rm(copy, { force: true })
  }
}

/** Stores the worktree's files as a tree. It runs no hooks and leaves the real index as it was. */
export function snapshot(cwd: string, exclude: string[]): Promise<Snapshot> {
  return withSnapshot(cwd, exclude, (taken) => taken)
}

/**
 * A snapshot kept at `ref`. Its parent is the actual HEAD, so commits made off the branch are kept too. While a
 * merge is open, the commit that is being merged in is its second parent.
 */
export async function checkpoint(
  cwd: string,
  exclude: string[],
  ref: string,
): Promise<Snapshot & { commit: string }> {
  const taken = await snapshot(cwd, exclude)
  const merging = await mergeHead(taken)
  const draft = {
    tree: taken.tree,
    parents: merging ? [taken.head, merging] : [taken.head],
    message: 'Checkpoint',
  }
  const commit = await writeCommit(cwd, draft, { env: FORGE_IDENTITY })
  await pin(cwd, ref, commit)
  return { ...taken, commit }
}

/** Makes the files equal `tree`, and leaves HEAD and the real index alone. Make a checkpoint first. */
export function restoreTree(cwd: string, exclude: string[], tree: string): Promise<void> {
  return withSnapshot(cwd, exclude, async (now, index) => {
    refuseToOverwrite(await obstacles(cwd, await treeChanges(cwd, now.tree, tree)))
    await git(cwd, 'read-tree -m -u --no-sparse-checkout', [now.tree, tree], index)
    await followSubmodules(cwd, index)
  })
}
