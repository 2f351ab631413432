import { readdir, readFile, realpath } from 'node:fs/promises'
import { join } from 'node:path'
import { Problem } from '#shared/problem.ts'
import { git, gitLines } from './run.ts'

export interface Checkout {
  gitDir: string
  commonDir: string
  head: string
  headTree: string
  /** `null` when HEAD is detached. */
  branch: string | null
}

/** The git commands that can stop half way, by the file that each leaves meanwhile. */
const UNFINISHED = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  MERGE_HEAD: 'merge',
} as const

function branchNamed(ref: string | undefined): string | null {
  return ref?.match(/^refs\/heads\/(.+)/)?.[1] ?? null
}

/** Where a checkout keeps its state and what it has checked out, as of now. */
export async function readCheckout(cwd: string): Promise<Checkout> {
  const [top = '', gitDir = '', commonDir = '', head = '', headTree = '', ref] = await gitLines(
    cwd,
    'rev-parse --path-format=absolute --show-toplevel --git-dir --git-common-dir HEAD HEAD^{tree} --symbolic-full-name HEAD',
  )
  if ((await realpath(top)) !== (await realpath(cwd))) {
    throw new Problem(
      `${cwd} is no longer a git worktree of its own. Put its .git file back, then try again.`,
    )
  }
  return { gitDir, commonDir, head, headTree, branch: branchNamed(ref) }
}

export async function unfinishedCommand({ gitDir }: Checkout): Promise<string | undefined> {
  const files = await readdir(gitDir)
  return Object.entries(UNFINISHED).find(([file]) => files.includes(file))?.[1]
}

/** The commit being merged in, while a merge is open. */
export async function mergeHead({ gitDir }: Checkout): Promise<string | undefined> {
  return (await readFile(join(gitDir, 'MERGE_HEAD'), 'utf8').catch(() => undefined))?.split('\n')[0]
}

/** Every checkout of a repository, the main one first, including those whose folder is missing. */
export async function listCheckouts(
  repo: string,
): Promise<{ path: string; branch: string | null; bare: boolean }[]> {
  const records = (await git(repo, 'worktree list --porcelain -z')).split('\0\0').filter(Boolean)
  return records.map((record) => {
    const lines = record.split('\0')
    const value = (key: string): string | undefined =>
      lines.find((line) => line.startsWith(`${key} `))?.slice(key.length + 1)
    return {
      path: join(value('worktree') ?? ''),
      branch: branchNamed(value('branch')),
      bare: lines.includes('bare'),
    }
  })
}
