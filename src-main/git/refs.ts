import { Problem } from '#shared/problem.ts'
import { git, gitFields, gitLines, runGit } from './run.ts'

/** More than anyone reads in a notice about a branch that moved. */
const LISTED_COMMITS = 100

export async function resolveRef(repo: string, ref: string): Promise<string | null> {
  return (await git(repo, 'rev-parse -q --verify', [ref], { expect: [0, 1] })) || null
}

/** The refs under a prefix, each without its first `strip` components. */
export function listRefs(repo: string, prefix: string, strip = 0): Promise<string[]> {
  return gitLines(repo, `for-each-ref --format=%(refname:lstrip=${strip})`, [prefix])
}

export async function findBranchTip(repo: string, branch: string): Promise<string | null> {
  // Unlike rev-parse, this reads `main~1` as a name and not as an expression.
  const ref = `refs/heads/${branch}`
  const lines = await gitLines(repo, 'for-each-ref --format=%(objectname):%(refname)', [ref])
  return lines.find((line) => line.endsWith(`:${ref}`))?.split(':')[0] ?? null
}

export async function branchTip(repo: string, branch: string): Promise<string> {
  const tip = await findBranchTip(repo, branch)
  if (tip) return tip
  throw new Problem(`The branch ${branch} no longer exists in ${repo}. Create it again, or choose another.`)
}

/** Whether `b` is `a` or descends from it. */
export async function isAncestor(repo: string, a: string, b: string): Promise<boolean> {
  return a === b || (await runGit(repo, 'merge-base --is-ancestor', [a, b], { expect: [0, 1] })).code === 0
}

export function treeOf(repo: string, commit: string): Promise<string> {
  return git(repo, 'rev-parse --verify', [`${commit}^{tree}`])
}

/** `null` for unrelated histories. */
export async function mergeBase(repo: string, a: string, b: string): Promise<string | null> {
  return a === b ? a : (await git(repo, 'merge-base', [a, b], { expect: [0, 1] })) || null
}

/**
 * The commit to diff and merge a task's work from. The merge base follows updates from the target, but
 * on a rewound target it would count the dropped commits as the task's own.
 */
export async function forkPoint(
  repo: string,
  commit: string,
  tip: string,
  recordedBase: string,
): Promise<string> {
  const base = await mergeBase(repo, commit, tip)
  return base && (await isAncestor(repo, recordedBase, base)) ? base : recordedBase
}

function forgeRef(ref: string): string {
  if (!ref.startsWith('refs/forge/')) throw new Error(`${ref} is not under refs/forge/`)
  return ref
}

/** Keeps an object from being collected. */
export async function pin(repo: string, ref: string, id: string): Promise<void> {
  await git(repo, 'update-ref', [forgeRef(ref), id])
}

/** Deletes a ref and those below it. The prefix matches whole components: `…/1` spares `…/12`. */
export async function unpin(repo: string, refPrefix: string): Promise<void> {
  const refs = await listRefs(repo, forgeRef(refPrefix))
  await git(repo, 'update-ref --stdin', [], { input: refs.map((ref) => `delete ${ref}\n`).join('') })
}

function validBranchName(wanted: string): string {
  const components = wanted
    .replaceAll(/[\p{Cc}\s~^:?*[\\"<>|=@]+|\.{2,}/gu, '-')
    .split('/')
    .map((component) => component.replaceAll(/^[.-]+|(\.lock|[.-])+$/g, ''))
  return components
    .filter(Boolean)
    .join('/')
    .replace(/^(HEAD)?$/, 'task')
}

/** A name close to `wanted` that git accepts, and that no local or remote branch has or stands in the way of. */
export async function freeBranchName(repo: string, wanted: string): Promise<string> {
  const refs = await gitLines(repo, 'for-each-ref --format=%(refname) refs/heads refs/remotes')
  // Refs are files, so on many disks two names that differ only in case are one.
  const taken = refs.map((ref) => `${ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '').toLowerCase()}/`)
  const valid = validBranchName(wanted)
  const nested = taken.some((other) => valid.toLowerCase().startsWith(other))
  const stem = nested ? valid.replaceAll('/', '-') : valid
  for (let number = 1; ; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`
    if (!taken.some((other) => other.startsWith(`${name.toLowerCase()}/`))) return name
  }
}

/** Whether any worktree has the branch checked out, or is rebasing or bisecting it. Only fetch tells all three. */
export async function isBranchInUse(repo: string, branch: string): Promise<boolean> {
  const probe =
    'fetch --dry-run --no-write-fetch-head --no-auto-gc --no-recurse-submodules --no-tags --no-prune .'
  const ref = `refs/heads/${branch}`
  // It refuses with 128. With 1 it has got past that, and tripped over a worktree that is still being made.
  return (await runGit(repo, probe, [`${ref}:${ref}`], { expect: [0, 1, 128] })).code === 128
}

/** Leaves a branch alone if it has moved from `expectedTip` or is in use. */
export async function deleteBranch(repo: string, branch: string, expectedTip: string): Promise<void> {
  if ((await findBranchTip(repo, branch)) !== expectedTip || (await isBranchInUse(repo, branch))) return
  await git(repo, 'update-ref -d', [`refs/heads/${branch}`, expectedTip])
}

const LIST_COMMITS = 'rev-list --no-commit-header --encoding=UTF-8'

/** Newest first, and without merges, whose subjects say nothing about a repository's style. */
export function recentSubjects(repo: string, commit: string, count: number): Promise<string[]> {
  return gitLines(repo, `${LIST_COMMITS} --format=%s --no-merges -n ? ? --`, [String(count), commit])
}

/** The newest commits that `to` has and `from` lacks. */
export async function commitsBetween(
  repo: string,
  from: string,
  to: string,
): Promise<{ commit: string; subject: string }[]> {
  const lines = await gitLines(repo, `${LIST_COMMITS} --format=%H:%s -n ${LISTED_COMMITS} ? --not ? --`, [
    to,
    from,
  ])
  return lines.map((line) => {
    const colon = line.indexOf(':')
    return { commit: line.slice(0, colon), subject: line.slice(colon + 1) }
  })
}

/** The object ids of those paths that exist in a commit. A folder stands for every file in it. */
export async function blobIds(repo: string, commit: string, paths: string[]): Promise<Map<string, string>> {
  const entries = paths.length > 0 ? await gitFields(repo, 'ls-tree -r -z', [commit], { paths }) : []
  return new Map(
    entries.map((entry) => {
      const tab = entry.indexOf('\t')
      return [entry.slice(tab + 1), entry.slice(entry.lastIndexOf(' ', tab) + 1, tab)]
    }),
  )
}
