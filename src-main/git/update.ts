import { randomUUID } from 'node:crypto'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { Problem } from '#shared/problem.ts'
import { failure } from './advice.ts'
import { recordBase } from './base.ts'
import { treeChanges } from './changes.ts'
import { mergeHead, readCheckout } from './checkout.ts'
import { commitWork } from './commit.ts'
import { exclusionOf } from './exclusions.ts'
import { filesWithMarkers } from './markers.ts'
import { commitTree, MERGE_CONFIG, mergeTrees } from './merge.ts'
import { obstacles, refuseToOverwrite } from './obstacles.ts'
import { isAncestor, mergeBase } from './refs.ts'
import { git, gitFields, runGit } from './run.ts'
import { snapshot } from './snapshot.ts'
import { followSubmodules } from './submodules.ts'

interface Update {
  cwd: string
  branch: string
  exclude: string[]
  tip: string
  signal?: AbortSignal
}

/** Git merges only commits, so uncommitted work is one for a moment. This message is how it is known after a crash. */
const SAVED = 'Uncommitted work, held by Forge during an update'

async function saveUncommitted(update: Update): Promise<string> {
  const outcome = await commitWork({
    ...update,
    message: SAVED,
    snapshot: await snapshot(update.cwd, update.exclude),
    mergeFrom: update.tip,
    hooks: false,
  })
  if (outcome.kind === 'committed') return outcome.commit
  throw new Problem(outcome.kind === 'refused' ? outcome.reason : outcome.output)
}

function lastOwnCommit(cwd: string): Promise<string> {
  return git(cwd, 'rev-list -1 --first-parent --invert-grep -F --grep ? HEAD --', [SAVED])
}

/** Removes setup's files from where the merge will write, since the project now has its own. */
async function makeRoom({ cwd, exclude, tip }: Update, head: string): Promise<void> {
  const base = await mergeBase(cwd, head, tip)
  if (!base) throw new Problem('The target shares no history with this task. Start a new task from it.')
  const { tree } = await mergeTrees(cwd, { base, ours: head, theirs: tip })
  const inTheWay = await obstacles(cwd, await treeChanges(cwd, head, tree))
  const exclusion = exclusionOf(exclude)
  refuseToOverwrite(inTheWay.filter((path) => !exclusion(path)))
  await Promise.all(inTheWay.map((path) => rm(join(cwd, path))))
}

/** Commits the work so far, and merges `tip` into the files without concluding the merge. */
export async function openMerge(update: Update): Promise<void> {
  const { cwd, branch, tip } = update
  const head = await saveUncommitted(update)
  await makeRoom(update, head)
  await git(cwd, 'read-tree --reset', [head])
  await recordBase(cwd, tip)
  const command = 'merge --ff --no-commit -s ort --no-autostash --no-verify-signatures'
  const config = { ...MERGE_CONFIG, [`branch.${branch}.mergeOptions`]: '' }
  const result = await runGit(cwd, command, [tip], { config, expect: [0, 1] })
  if (result.code !== 0 && !(await mergeHead(await readCheckout(cwd)))) throw failure(cwd, command, result)
}

/** A commit that holds both. Where they conflict it has `theirs`, since the resolution is uncommitted work. */
async function joinCommits(cwd: string, ours: string, theirs: string, message: string): Promise<string> {
  const base = (await mergeBase(cwd, ours, theirs)) ?? theirs
  if (base === theirs) return ours
  if (base === ours) return theirs
  let { tree, conflicts } = await mergeTrees(cwd, { base, ours, theirs })
  if (conflicts.length > 0) {
    const file = join((await readCheckout(cwd)).gitDir, `forge-index-${randomUUID()}`)
    const index = { env: { GIT_INDEX_FILE: file } }
    try {
      await git(cwd, 'read-tree', [tree], index)
      await git(cwd, 'reset -q', [theirs], { ...index, paths: conflicts })
      tree = await git(cwd, 'write-tree', [], index)
    } finally {
      await rm(file, { force: true })
    }
  }
  return commitTree(cwd, { tree, parents: [ours, theirs], message })
}

/** Leaves on the branch its own commits and what has been merged in. The files and the index stay as they are. */
async function closeMerge({ cwd, tip }: Update, message: string): Promise<void> {
  const [checkout, own] = await Promise.all([readCheckout(cwd), lastOwnCommit(cwd)])
  const merged = (await mergeHead(checkout)) ?? (await mergeBase(cwd, checkout.head, tip)) ?? own
  await git(cwd, 'update-ref HEAD', [await joinCommits(cwd, own, merged, message), checkout.head])
  await git(cwd, 'merge --quit')
}

/**
 * Merges `tip` into the branch and the files, without hooks. Uncommitted work stays uncommitted, so that the hooks
 * see it later. With none, conflicts leave the merge open, for `commitWork` to conclude once they are resolved.
 */
export async function mergeIntoWorktree(
  update: Update & { message: string },
): Promise<{ conflicts: string[] }> {
  const { cwd, branch, exclude, tip, message, signal } = update
  const before = await readCheckout(cwd)
  const isMerged = (await mergeHead(before)) === tip || (await isAncestor(cwd, tip, before.head))
  try {
    // On another branch, this refuses.
    if (!isMerged || before.branch !== branch) await openMerge(update)
  } finally {
    if ((await lastOwnCommit(cwd)) !== (await readCheckout(cwd)).head) await closeMerge(update, message)
  }
  await followSubmodules(cwd, { signal })
  const taken = await snapshot(cwd, exclude)
  const found = await Promise.all([
    gitFields(cwd, 'diff-files -z --name-only --diff-filter=U'),
    filesWithMarkers(cwd, tip, taken.tree),
  ])
  const conflicts = [...new Set(found.flat())]
  if (conflicts.length === 0 && (await mergeHead(taken))) await closeMerge(update, message)
  return { conflicts }
}

/** Applies the reverse of a landed commit to the files, uncommitted. Done twice, it changes nothing more. */
export async function revertInWorktree(cwd: string, commit: string): Promise<{ conflicts: string[] }> {
  const { tree, conflicts } = await mergeTrees(cwd, { base: commit, ours: 'HEAD', theirs: `${commit}^1` })
  refuseToOverwrite(await obstacles(cwd, await treeChanges(cwd, await git(cwd, 'write-tree'), tree)))
  await git(cwd, 'update-index -q --refresh')
  await git(cwd, 'read-tree -m -u HEAD', [tree])
  await followSubmodules(cwd)
  return { conflicts }
}
