import { Problem } from '#shared/problem.ts'
import { outputOf } from './advice.ts'
import { commitTree, mergeTrees } from './merge.ts'
import { isAncestor, treeOf } from './refs.ts'
import { git, gitLines, type GitOptions, runGit } from './run.ts'

export interface RemoteBranch {
  remote: string
  branch: string
}

/** A network that swallows packets must not hold a task up for good. */
const FETCH_LIMIT_MS = 60_000

export function trackingRef({ remote, branch }: RemoteBranch): string {
  return `refs/remotes/${remote}/${branch}`
}

export function listRemotes(repo: string): Promise<string[]> {
  return gitLines(repo, 'remote')
}

/** The remote's URL after `insteadOf`, which may spell out a shorthand, and before it, which may name a mirror. */
export async function remoteUrls(repo: string, remote: string): Promise<string[]> {
  const written = await git(repo, 'config --get', [`remote.${remote}.url`], { expect: [0, 1] })
  if (written) return [await git(repo, 'remote get-url', [remote]), written]
  throw new Problem(
    `${repo} has no remote called ${remote}. Add it, or choose another in the project's settings.`,
  )
}

async function overNetwork(
  cwd: string,
  command: string,
  values: string[],
  advice: string,
  options: GitOptions,
): Promise<string> {
  const result = await runGit(cwd, command, values, { ...options, network: true, expect: 'any' })
  if (result.code !== 0) throw new Problem(advice, { detail: outputOf(result) })
  return result.text
}

function unreachable({ remote, branch }: RemoteBranch): string {
  return `${branch} could not be fetched from ${remote}. Check the network, and that git can sign in without asking.`
}

/** Two fetches of one ref would fail on its lock. */
const lastFetch = new Map<string, Promise<unknown>>()

/** Moves the remote-tracking ref and nothing else. Gives its commit. */
export async function fetchBranch(repo: string, from: RemoteBranch, signal?: AbortSignal): Promise<string> {
  const ref = trackingRef(from)
  const limit = AbortSignal.timeout(FETCH_LIMIT_MS)
  const command = 'fetch -q --no-tags --no-prune --no-write-fetch-head --no-recurse-submodules --refmap='
  const fetching = Promise.allSettled([lastFetch.get(repo + ref)]).then(() =>
    overNetwork(repo, command, [from.remote, `+refs/heads/${from.branch}:${ref}`], unreachable(from), {
      signal: AbortSignal.any(signal ? [signal, limit] : [limit]),
    }),
  )
  lastFetch.set(repo + ref, fetching)
  await fetching.catch((error: unknown) => {
    throw limit.aborted ? new Problem(unreachable(from)) : error
  })
  return git(repo, 'rev-parse --verify', [ref])
}

/** Fetches the branch, or gives null if the remote has none of that name. */
export async function fetchIfThere(
  repo: string,
  from: RemoteBranch,
  signal: AbortSignal,
): Promise<string | null> {
  const ref = `refs/heads/${from.branch}`
  const listing = await overNetwork(repo, 'ls-remote', [from.remote, ref], unreachable(from), { signal })
  return listing.split(/\s/).includes(ref) ? fetchBranch(repo, from, signal) : null
}

/** Never forces. The pre-push hook runs, as Git LFS depends on it. */
export async function pushCommit(
  cwd: string,
  { remote, branch }: RemoteBranch,
  commit: string,
  signal: AbortSignal,
): Promise<void> {
  const advice = `${branch} could not be pushed to ${remote}. Put right what git reports, then retry.`
  const values = [remote, `${commit}:refs/heads/${branch}`]
  await overNetwork(cwd, 'push --no-follow-tags --recurse-submodules=no', values, advice, {
    hooks: true,
    signal,
  })
}

/** Whether any commit that `commit` has and the `known` ones lack touches one of the paths. */
export async function historyTouches(
  repo: string,
  commit: string,
  known: string[],
  paths: string[],
): Promise<boolean> {
  const command = 'rev-list -n 1 --full-history ? --not'
  return paths.length > 0 && (await git(repo, command, [commit, ...known], { paths })) !== ''
}

interface Work {
  commit: string
  base: string
}

/**
 * The commit that puts the work on top of the remote's `head`. That is the work's own commit, unless its
 * history was rewritten or holds a `withheld` file: then it is a new one with the same tree.
 */
export async function commitToPush(
  repo: string,
  { commit, base }: Work,
  { head, withheld, message }: { head: string | null; withheld: string[]; message: string },
): Promise<string> {
  const follows = !head || (await isAncestor(repo, head, commit))
  if (follows && !(await historyTouches(repo, commit, head ? [base, head] : [base], withheld))) return commit
  const parents = head && (await isAncestor(repo, base, head)) ? [head] : [head ?? [], base].flat()
  return commitTree(repo, { tree: commit, parents, message })
}

/** The first commit on the way to `tip` that has all of the work, be it merged, squashed or rebased. */
export async function commitHolding(
  repo: string,
  { commit, base }: Work,
  tip: string,
): Promise<string | null> {
  const holds = async (other: string): Promise<boolean> => {
    if (await isAncestor(repo, commit, other)) return true
    const { tree, conflicts } = await mergeTrees(repo, { base, ours: other, theirs: commit })
    return conflicts.length === 0 && tree === (await treeOf(repo, other))
  }
  if (!(await holds(tip))) return null
  let found = tip
  for (const earlier of await gitLines(repo, 'rev-list --first-parent --skip=1 ? --not ? --', [tip, base])) {
    if (!(await holds(earlier))) break
    found = earlier
  }
  return found
}
