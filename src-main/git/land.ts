import { existsSync } from 'node:fs'
import { readlink } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { failure, listed, lockAdvice } from './advice.ts'
import { treeChanges } from './changes.ts'
import { type Checkout, listCheckouts, readCheckout, unfinishedCommand } from './checkout.ts'
import { entryAt, obstacles } from './obstacles.ts'
import { findBranchTip, isAncestor, isBranchInUse } from './refs.ts'
import { git, gitFields, gitLines, type GitResult, nulSeparated, runGit } from './run.ts'

interface Move {
  repo: string
  branch: string
  from: string
  to: string
}

export type MoveOutcome =
  | { kind: 'moved' }
  | { kind: 'target_moved' }
  /** `paths` are the local files in the way, if that is the reason. */
  | { kind: 'blocked'; reason: string; paths: string[] }

/** A post-merge hook may install packages for minutes, or hang. After this it carries on unwatched. */
const POST_MERGE_WAIT_MS = 5000
/** Editors hold the index lock for moments at a time, which is no reason to ask a person. */
const LOCK_WAIT_MS = 500

function blocked(reason: string, paths: string[] = []): MoveOutcome {
  return { kind: 'blocked', reason, paths }
}

/** What the ref says has happened, or nothing while it is still at `from`. Exit codes are not to be trusted. */
async function outcomeByRef({ repo, branch, from, to }: Move): Promise<MoveOutcome | undefined> {
  const tip = await findBranchTip(repo, branch)
  if (tip === from && from !== to) return undefined
  return tip && (await isAncestor(repo, to, tip)) ? { kind: 'moved' } : { kind: 'target_moved' }
}

async function heldLock({ gitDir, commonDir }: Checkout, branch: string): Promise<string | undefined> {
  const own = ['index', 'HEAD', 'ORIG_HEAD'].map((name) => join(gitDir, name))
  const locks = [...own, join(commonDir, 'refs/heads', branch)].map((file) => `${file}.lock`)
  if (locks.some(existsSync)) await setTimeout(LOCK_WAIT_MS)
  return locks.find(existsSync)
}

/** The blob ids that the files and links at these paths would have. Nothing is stored. */
async function idsOnDisk(cwd: string, paths: string[]): Promise<Map<string, string | undefined>> {
  const entries = await Promise.all(paths.map((path) => entryAt(cwd, path)))
  const files = paths.filter((_, at) => entries[at]?.isFile())
  const input = files
    .map((path) => `"${path.replaceAll(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`)
    .join('')
  const hashes = await gitLines(cwd, 'hash-object --stdin-paths', [], { input })
  const ids = new Map(files.map((path, at) => [path, hashes[at]]))
  for (const link of paths.filter((_, at) => entries[at]?.isSymbolicLink())) {
    ids.set(link, await git(cwd, 'hash-object --stdin', [], { input: await readlink(join(cwd, link)) }))
  }
  return ids
}

/** Sorts the local files that a move concerns into the user's own and those that already hold the result. */
async function survey(cwd: string, { from, to }: Move): Promise<{ inTheWay: string[]; arrived: string[] }> {
  const stagedSince = async (commit: string): Promise<Set<string>> =>
    new Set(await gitFields(cwd, 'diff-index --cached -z --name-only ? --', [commit]))
  const [changes, notOld, notNew] = await Promise.all([
    treeChanges(cwd, from, to),
    stagedSince(from),
    stagedSince(to),
  ])
  const byPath = new Map(changes.map((change) => [change.path, change]))
  const ids = await idsOnDisk(cwd, [...byPath.keys()])
  const arrived = new Set(ids.keys().filter((path) => ids.get(path) === byPath.get(path)?.newBlob))
  const edited = ids.keys().filter((path) => ids.get(path) !== byPath.get(path)?.oldBlob)
  const onDisk = new Set([...edited, ...(await obstacles(cwd, changes))]).difference(arrived)
  const staged = notOld.intersection(notNew).intersection(byPath)
  return { inTheWay: [...onDisk.union(staged)].toSorted(), arrived: [...arrived] }
}

/** Runs without hooks and outside any Family, so that nothing holds it up or ends it half way. */
async function fastForward(cwd: string, { branch, from, to }: Move): Promise<GitResult | undefined> {
  // Left to itself, merge would also move a rewound target, or a branch that the user has just switched to.
  const now = await readCheckout(cwd)
  if (now.branch !== branch || now.head !== from) return undefined
  return runGit(
    cwd,
    'merge -q --ff-only -s ort --no-autostash --no-overwrite-ignore --no-verify-signatures',
    [to],
    {
      config: { [`branch.${branch}.mergeOptions`]: '' },
      expect: 'any',
    },
  )
}

async function moveCheckedOut(cwd: string, move: Move): Promise<MoveOutcome> {
  const checkout = await readCheckout(cwd)
  const command = await unfinishedCommand(checkout)
  if (command) return blocked(`A ${command} is unfinished in ${cwd}. Finish or abort it, then try again.`)
  const lock = await heldLock(checkout, move.branch)
  if (lock) return blocked(lockAdvice(lock))

  let result = await fastForward(cwd, move)
  if (result && !(await outcomeByRef(move))) {
    const { inTheWay, arrived } = await survey(cwd, move)
    if (inTheWay.length > 0) {
      const reason = `Landing would overwrite your changes to ${listed(inTheWay)} in ${cwd}. Commit, stash or move them, then try again.`
      return blocked(reason, inTheWay)
    }
    // An earlier move was killed after writing these files. Once they are staged, git takes them as done.
    await git(cwd, 'update-index --add --replace -z --stdin', [], { input: nulSeparated(arrived) })
    result = await fastForward(cwd, move)
  }
  const outcome = await outcomeByRef(move)
  if (result && outcome?.kind === 'moved') {
    const hook = git(cwd, 'hook run --ignore-missing post-merge -- 0', [], { hooks: true })
    await Promise.race([Promise.allSettled([hook]), setTimeout(POST_MERGE_WAIT_MS, null, { ref: false })])
  }
  const switched = `${cwd} left ${move.branch} during the landing. Try again.`
  return outcome ?? blocked(result ? failure(cwd, 'merge', result).message : switched)
}

async function moveRef(move: Move): Promise<MoveOutcome> {
  const { repo, branch, from, to } = move
  // Aborting a rebase would put the branch back, and so erase the landing.
  if (await isBranchInUse(repo, branch)) {
    return blocked(`${branch} is being rebased or bisected. Finish that, then try again.`)
  }
  const values = ['Forge: land', `refs/heads/${branch}`, to, from]
  const result = await runGit(repo, 'update-ref -m', values, { expect: 'any' })
  return (await outcomeByRef(move)) ?? blocked(failure(repo, 'update-ref', result).message)
}

/**
 * Moves a branch from `from` to its descendant `to`, along with the files of the checkout that has it.
 * It overwrites nothing of the user's, and is safe to call again after a crash at any point.
 */
export async function moveBranch(move: Move): Promise<MoveOutcome> {
  const { repo, branch } = move
  const [outcome, checkouts] = await Promise.all([outcomeByRef(move), listCheckouts(repo)])
  if (outcome) return outcome
  const [holder, ...others] = checkouts
    .filter((checkout) => checkout.branch === branch)
    .map(({ path }) => path)
  if (!holder) return moveRef(move)
  if (others.length > 0) {
    return blocked(
      `${branch} is checked out in ${listed([holder, ...others])}. Switch all but one to another branch.`,
    )
  }
  if (!existsSync(holder)) {
    return blocked(
      `${branch} is checked out in ${holder}, which is missing. Bring it back, or run git worktree remove on it.`,
    )
  }
  // A main checkout whose git folder lives elsewhere, as a submodule's does, is listed under that folder.
  const misplaced = holder === checkouts[0]?.path && !existsSync(join(holder, '.git'))
  return moveCheckedOut(misplaced ? repo : holder, move)
}
