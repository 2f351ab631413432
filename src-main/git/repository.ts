import { existsSync } from 'node:fs'
import { mkdir, realpath } from 'node:fs/promises'
import { join } from 'node:path'
import { Problem } from '#shared/problem.ts'
import { MISSING_IDENTITY, MISSING_LFS } from './advice.ts'
import { listCheckouts } from './checkout.ts'
import { listRefs, resolveRef } from './refs.ts'
import { git, gitFields, gitLines, runGit } from './run.ts'
import { readStatus } from './status.ts'

export interface RepositoryFacts {
  /** The top of the main checkout. */
  root: string
  /** `null` until there is a commit. */
  baseBranch: string | null
  hasIdentity: boolean
  branches: string[]
}

const USUAL_BASES = ['main', 'master', 'trunk', 'develop']

/** `merge-tree --write-tree`, which every landing needs, came with git 2.38. */
async function requireRecentGit(cwd: string): Promise<void> {
  const [version, major, minor] = /(\d+)\.(\d+)/.exec(await git(cwd, 'version')) ?? []
  if (Number(major) === 2 ? Number(minor) < 38 : Number(major) < 2) {
    throw new Problem(`Forge needs git 2.38 or newer, and found ${version}. Update git, then try again.`)
  }
}

export async function hasIdentity(repo: string): Promise<boolean> {
  const config = { 'user.useConfigOnly': 'true' }
  return (await runGit(repo, 'var GIT_COMMITTER_IDENT', [], { config, expect: [0, 128] })).code === 0
}

async function mainCheckout(path: string): Promise<string> {
  const [top = '', gitDir, commonDir] = await gitLines(
    path,
    'rev-parse --path-format=absolute --show-toplevel --git-dir --git-common-dir',
    [],
    { env: { GIT_CEILING_DIRECTORIES: '' } },
  )
  const [main] = gitDir === commonDir ? [] : await listCheckouts(top)
  // The worktrees of a bare repository have no main checkout, so each stands for itself.
  return realpath(main && !main.bare ? main.path : top)
}

/** No repository holds the folder. One that git refuses to read, as another user's, still counts as one. */
export async function isOutsideGit(path: string): Promise<boolean> {
  const options = { expect: [0, 128], env: { GIT_CEILING_DIRECTORIES: '' } }
  return (await runGit(path, 'rev-parse --git-dir', [], options)).stderr.includes(
    'not a git repository (or any',
  )
}

/** Finds the repository that holds `path`. It runs nothing from it, so it is safe before the user trusts it. */
export async function inspectRepository(path: string): Promise<RepositoryFacts> {
  await requireRecentGit(path)
  const root = await mainCheckout(path)
  const [branches, remoteHead, current, identified] = await Promise.all([
    listRefs(root, 'refs/heads', 2),
    git(root, 'symbolic-ref -q refs/remotes/origin/HEAD', [], { expect: [0, 1] }),
    git(root, 'branch --show-current'),
    hasIdentity(root),
  ])
  const preferred = [remoteHead.replace('refs/remotes/origin/', ''), ...USUAL_BASES, current, ...branches]
  const baseBranch = preferred.find((name) => branches.includes(name)) ?? null
  return { root, baseBranch, hasIdentity: identified, branches }
}

/** Throws what would otherwise stop a task half way. */
export async function requireRepository(repo: string): Promise<void> {
  const [identified, lfs] = await Promise.all([
    hasIdentity(repo),
    runGit(repo, 'grep --cached -q -E ^[^#]*filter=lfs -- :(glob)**/.gitattributes', [], { expect: [0, 1] }),
    requireRecentGit(repo),
  ])
  if (!identified) throw new Problem(MISSING_IDENTITY)
  if (lfs.code === 0 && (await runGit(repo, 'lfs version', [], { expect: 'any' })).code !== 0) {
    throw new Problem(MISSING_LFS)
  }
}

export async function setIdentity(repo: string, name: string, email: string): Promise<void> {
  await git(repo, 'config --local user.name', [name])
  await git(repo, 'config --local user.email', [email])
}

/** Makes `path` a repository whose first commit holds what is there. One that has commits gets no more. */
export async function initRepository(
  path: string,
  { identity }: { identity?: { name: string; email: string } } = {},
): Promise<void> {
  await mkdir(path, { recursive: true })
  if (!existsSync(join(path, '.git'))) {
    await git(path, 'init -b', [await git(path, 'config --default main init.defaultBranch')])
  }
  if (identity) await setIdentity(path, identity.name, identity.email)
  if (await resolveRef(path, 'HEAD')) return
  await requireRepository(path)
  await git(path, 'add -A')
  await git(path, 'commit -q --allow-empty -F -', [], { input: 'Initial commit' })
}

/** The ignored, untracked files that match. An ignored folder is searched only by a pattern that names it. */
export async function ignoredFiles(repo: string, pathspecs: string[]): Promise<string[]> {
  const asGlob = (pattern: string): string => `:(glob)${pattern}`
  if (pathspecs.length === 0) return []
  const { ignored } = await readStatus(repo, { ignored: true, pathspecs: pathspecs.map(asGlob) })
  const folders = ignored.filter((path) => path.endsWith('/'))
  const inside = pathspecs.filter((pattern) => folders.some((folder) => `${pattern}/`.startsWith(folder)))
  const found =
    inside.length > 0
      ? await gitFields(repo, 'ls-files -z -o -i --exclude-standard --', inside.map(asGlob))
      : []
  return [...new Set([...ignored, ...found])].filter((path) => !path.endsWith('/')).toSorted()
}
