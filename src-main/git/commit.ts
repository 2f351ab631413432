import { readdir, realpath } from 'node:fs/promises'
import { resolve } from 'node:path'
import { SUBMODULE_MODE } from '#shared/diff.ts'
import { listed, outputOf } from './advice.ts'
import { treeChanges } from './changes.ts'
import { type Checkout, mergeHead, readCheckout, unfinishedCommand } from './checkout.ts'
import { filesWithMarkers } from './markers.ts'
import { isAncestor, mergeBase } from './refs.ts'
import { git, runGit } from './run.ts'
import { type Snapshot, snapshot } from './snapshot.ts'
import { declaredSubmodules, hasSubmodules, workInSubmodules } from './submodules.ts'

export interface Work {
  cwd: string
  branch: string
  exclude: string[]
  message: string
  /** Taken just now, with the same `exclude`. */
  snapshot: Snapshot
  /** The target's tip. An open merge of it, or of an ancestor, is concluded by the commit. */
  mergeFrom: string
  hooks: boolean
  signal?: AbortSignal
}

export type CommitOutcome =
  | { kind: 'committed'; commit: string; tree: string }
  /** The reason is an instruction that an agent can act on. */
  | { kind: 'refused'; reason: string }
  | { kind: 'hook_failed'; output: string }

/** A formatter settles after one pass. A hook that stamps the time into a file never does. */
const COMMIT_ATTEMPTS = 3

async function stateRefusal(
  { cwd, branch, mergeFrom }: Work,
  checkout: Checkout,
): Promise<string | undefined> {
  const [command, merging] = await Promise.all([unfinishedCommand(checkout), mergeHead(checkout)])
  const isUpdate = command === 'merge' && merging && (await isAncestor(cwd, merging, mergeFrom))
  if (command && !isUpdate) {
    return `A ${command} is unfinished. Finish it with \`git ${command} --continue\`, or give it up with \`git ${command} --abort\`.`
  }
  if (checkout.branch === branch) return undefined
  return `The worktree is on ${checkout.branch ?? 'a detached HEAD'}, not on the task's branch. Run \`git switch ${branch}\` and bring your work there.`
}

async function strayRepositories(cwd: string, base: string, tree: string): Promise<string[]> {
  const links = (await treeChanges(cwd, base, tree))
    .filter(({ oldMode, newMode }) => newMode === SUBMODULE_MODE && oldMode !== SUBMODULE_MODE)
    .map(({ path }) => path)
  const declared = links.length > 0 ? await declaredSubmodules(cwd, tree) : []
  return links.filter((path) => !declared.includes(path))
}

async function contentRefusal(cwd: string, base: string, tree: string): Promise<string | undefined> {
  const [marked, stray, inSubmodules] = await Promise.all([
    filesWithMarkers(cwd, base, tree),
    strayRepositories(cwd, base, tree),
    hasSubmodules(cwd) ? workInSubmodules(cwd) : [],
  ])
  if (marked.length > 0) {
    return `Conflict markers remain in ${listed(marked)}. Resolve each conflict and remove its markers. If a file is meant to hold such lines, give it \`conflict-marker-size=32\` in .gitattributes.`
  }
  if (stray.length > 0) {
    return `Only a link to the repository in ${listed(stray)} was added, not its files. Run \`git rm --cached\` on it to have the files committed, or declare it with \`git submodule add\`.`
  }
  if (inSubmodules.length === 0) return undefined
  return `${inSubmodules.join(' ')} A commit here cannot hold that work. Undo it, or have it committed and pushed in the submodule's own repository.`
}

/** The folder that git takes this worktree's hooks from, or `null` if it has none at all. */
export async function hooksFolder(cwd: string): Promise<string | null> {
  const [path, configured] = await Promise.all([
    git(cwd, 'rev-parse --git-path hooks', [], { hooks: true }),
    git(cwd, 'config --get-regexp ^hook\\.', [], { expect: [0, 1] }),
  ])
  const folder = resolve(await realpath(cwd), path)
  const names = await readdir(folder).catch(() => [])
  return configured || names.some((name) => !name.endsWith('.sample')) ? folder : null
}

/** Commits a snapshot on the task's branch as the user would. Once committed, the files equal the commit. */
export async function commitWork(work: Work): Promise<CommitOutcome> {
  const { cwd, exclude, message, mergeFrom, hooks, signal } = work
  let checkout = work.snapshot
  let output = ''
  for (let attempt = 0; ; attempt++) {
    const { tree } = checkout
    const merging = await mergeHead(checkout)
    // Judged from where the task left its target, since the agent may have made commits of its own.
    const base = merging ?? (await mergeBase(cwd, checkout.head, mergeFrom)) ?? checkout.head
    const reason = (await stateRefusal(work, checkout)) ?? (await contentRefusal(cwd, base, tree))
    if (reason) return { kind: 'refused', reason }
    if (tree === checkout.headTree && !merging) return { kind: 'committed', commit: checkout.head, tree }
    if (attempt === COMMIT_ATTEMPTS) {
      return { kind: 'hook_failed', output: `The files changed again after every commit.\n${output}`.trim() }
    }

    const [, hooked] = await Promise.all([git(cwd, 'read-tree --reset', [tree]), hooks && hooksFolder(cwd)])
    // A hook's refusal is exit code 1. Git's own failures, such as signing or a lock, are 128.
    const result = await runGit(cwd, 'commit -q --allow-empty --cleanup=whitespace -F -', [], {
      input: message,
      expect: hooked ? [0, 1] : [0],
      hooks,
      signal,
    })
    output = outputOf(result)
    const after = hooked ? await snapshot(cwd, exclude) : { ...(await readCheckout(cwd)), tree }
    // A hook that fails after repairing the files, as formatters do, gets another try.
    if (result.code !== 0 && after.tree === tree) return { kind: 'hook_failed', output }
    if (result.code === 0 && after.tree === tree && after.headTree === tree) {
      return { kind: 'committed', commit: after.head, tree }
    }
    checkout = after
  }
}
