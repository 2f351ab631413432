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
import { MERGE_CONFIG, mergeTrees } from './merge.ts'
import { obstacles, refuseToOverwrite } from './obstacles.ts'
import { mergeBase } from './refs.ts'
import { git, gitFields, runGit } from './run.ts'
import { type Snapshot, snapshot } from './snapshot.ts'
import { followSubmodules } from './submodules.ts'

interface Update {
  cwd: string
  branch: string
  exclude: string[]
  tip: string
  signal?: AbortSignal
}

async function commitWithoutHooks(update: Update, taken: Snapshot, message: string): Promise<string> {
  const outcome = await commitWork({
    ...update,
    message,
    snapshot: taken,
    mergeFrom: update.tip,
    hooks: false,
  })
  if (outcome.kind === 'committed') return outcome.commit
  throw new Problem(outcome.kind === 'refused' ? outcome.reason : outcome.output)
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
  const { cwd, branch, exclude, tip } = update
  const head = await commitWithoutHooks(update, await snapshot(cwd, exclude), 'Save work in progress')
  await makeRoom(update, head)
  await git(cwd, 'read-tree --reset', [head])
  await recordBase(cwd, tip)
  const command = 'merge --ff --no-commit -s ort --no-autostash --no-verify-signatures'
  const config = { ...MERGE_CONFIG, [`branch.${branch}.mergeOptions`]: '' }
  const result = await runGit(cwd, command, [tip], { config, expect: [0, 1] })
  if (result.code !== 0 && !(await mergeHead(await readCheckout(cwd)))) throw failure(cwd, command, result)
}

/**
 * Commits the work so far and merges `tip` into it, without hooks. With conflicts the merge stays open,
 * for `commitWork` to conclude once they are resolved.
 */
export async function mergeIntoWorktree(
  update: Update & { message: string },
): Promise<{ conflicts: string[] }> {
  const { cwd, exclude, tip, message, signal } = update
  if ((await mergeHead(await readCheckout(cwd))) !== tip) await openMerge(update)
  await followSubmodules(cwd, { signal })
  const taken = await snapshot(cwd, exclude)
  const found = await Promise.all([
    gitFields(cwd, 'diff-files -z --name-only --diff-filter=U'),
    filesWithMarkers(cwd, tip, taken.tree),
  ])
  const conflicts = [...new Set(found.flat())]
  if (conflicts.length === 0) await commitWithoutHooks(update, taken, message)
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
