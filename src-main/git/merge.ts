import { failure } from './advice.ts'
import { git, type GitOptions, runGit } from './run.ts'

/** For commits that only Forge sees. They must not depend on the user having an identity. */
export const FORGE_IDENTITY = {
  GIT_AUTHOR_NAME: 'Forge',
  GIT_AUTHOR_EMAIL: 'forge@localhost',
  GIT_COMMITTER_NAME: 'Forge',
  GIT_COMMITTER_EMAIL: 'forge@localhost',
}

/** Git's defaults, so that a merge comes out the same for every user and in every command. */
export const MERGE_CONFIG = {
  'merge.conflictStyle': 'merge',
  'merge.renames': 'true',
  'merge.directoryRenames': 'conflict',
  'rerere.enabled': 'false',
}

/** Conflict markers name the commits, so a fixed date makes a repeated merge give the same tree. */
const FIXED_DATE = { GIT_AUTHOR_DATE: '@1 +0000', GIT_COMMITTER_DATE: '@1 +0000' }

interface NewCommit {
  tree: string
  parents: string[]
  message: string
}

export function writeCommit(
  repo: string,
  { tree, parents, message }: NewCommit,
  { sign, ...options }: GitOptions & { sign?: boolean },
): Promise<string> {
  const command = `commit-tree ${sign ? '-S' : ''} ${'-p ? '.repeat(parents.length)} -F -`
  return git(repo, command, [...parents, `${tree}^{tree}`], { ...options, input: `${message.trim()}\n` })
}

/** A commit with the user's identity and signing, on no branch. It meets no hooks. */
export async function commitTree(repo: string, commit: NewCommit): Promise<string> {
  const sign = (await git(repo, 'config --type=bool --default false commit.gpgSign')) === 'true'
  return writeCommit(repo, commit, { sign })
}

/**
 * A three-way merge of commits or trees that touches no file. With conflicts, the tree holds markers.
 * Merge drivers are chosen by the `.gitattributes` files in `cwd`.
 */
export async function mergeTrees(
  cwd: string,
  { base, ours, theirs }: { base: string; ours: string; theirs: string },
): Promise<{ tree: string; conflicts: string[] }> {
  // Before git 2.40 merge-tree cannot be told the base, so it is given a history that has no other.
  const standIn = (tree: string, parents: string[]): Promise<string> =>
    writeCommit(cwd, { tree, parents, message: 'Merge input' }, { env: { ...FORGE_IDENTITY, ...FIXED_DATE } })
  const root = await standIn(base, [])
  const sides = await Promise.all([standIn(ours, [root]), standIn(theirs, [root])])
  const command = 'merge-tree --write-tree -z --name-only --no-messages'
  const result = await runGit(cwd, command, sides, { expect: [0, 1], config: MERGE_CONFIG })
  const [tree, ...conflicts] = result.text.split('\0').filter(Boolean)
  if (!tree) throw failure(cwd, command, result)
  // Some conflicts over renamed folders belong to no file, and must still not pass for a clean merge.
  return { tree, conflicts: result.code === 1 && conflicts.length === 0 ? ['.'] : conflicts }
}
