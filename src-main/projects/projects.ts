import { existsSync, statSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, dirname, isAbsolute, join } from 'node:path'
import { Problem } from '#shared/problem.ts'
import {
  DEFAULT_PROJECT_SETTINGS,
  type Inspection,
  type Project,
  type ProjectSettings,
} from '#shared/project.ts'
import { expandHome } from '../agents/program.ts'
import { MISSING_IDENTITY } from '../git/advice.ts'
import { branchTip } from '../git/refs.ts'
import {
  hasIdentity,
  initRepository,
  inspectRepository,
  isOutsideGit,
  setIdentity,
} from '../git/repository.ts'
import { enqueue } from '../operations/queue.ts'
import { publish } from '../store/feed.ts'
import { get, insert } from '../store/rows.ts'
import { all, db, first, transaction } from '../store/store.ts'
import { changeProjectSettings } from './settings.ts'
import { suggest } from './suggestions.ts'

export function listProjects(): Project[] {
  return all(db.selectFrom('projects').selectAll().orderBy('id'))
}

export function projectAt(root: string): Project | undefined {
  return first(db.selectFrom('projects').selectAll().where('path', '=', root))
}

/** The folder as a person typed or pasted it, with links resolved. */
export async function folderOf(typed: string): Promise<string> {
  const path = expandHome(typed.replace(/^(["'])(.*)\1$/, '$2'))
  if (!isAbsolute(path))
    throw new Problem(`Give the whole path of ${path}, from the top of the disk or from ~.`)
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new Problem(`There is no folder at ${path}.`)
  return realpath(path)
}

/** The folder and those around it, innermost first. */
function enclosing(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...enclosing(dirname(folder))]
}

export async function inspect(typed: string): Promise<Inspection> {
  const folder = await folderOf(typed)
  if (await isOutsideGit(folder)) {
    if (enclosing(await realpath(homedir())).includes(folder))
      throw new Problem(`${folder} is not a git repository. Pick the folder of one project.`)
    const advice = `${folder} is not a git repository. Run \`git init\` there and make a first commit.`
    return { kind: 'not_repository', root: folder, hasIdentity: await hasIdentity(folder), advice }
  }
  const { root, baseBranch, branches, hasIdentity: identified } = await inspectRepository(folder)
  const known = projectAt(root)
  if (!identified) return { kind: 'no_identity', root, hasIdentity: false, advice: MISSING_IDENTITY }
  if (known) return { kind: 'known', projectId: known.id }
  if (baseBranch) return { kind: 'ready', root, baseBranch, branches, suggestions: await suggest(root) }
  return {
    kind: 'no_commits',
    root,
    hasIdentity: true,
    advice: `${root} has no commits yet. Make a first commit, so that tasks have a base to start from.`,
  }
}

export async function repair(path: string, identity?: { name: string; email: string }): Promise<Inspection> {
  const found = await inspect(path)
  // An identity is all that the person was asked for, so a first commit is a step of its own.
  if (found.kind === 'no_identity' && identity) await setIdentity(found.root, identity.name, identity.email)
  if (found.kind === 'not_repository' || found.kind === 'no_commits')
    await initRepository(found.root, { identity })
  return inspect(path)
}

export function tryProject({ id: projectId, settings }: Project): void {
  if (settings.setupCommand || settings.checks.length > 0) enqueue('trial', { projectId }, {})
}

export async function addProject(
  path: string,
  settings: Partial<ProjectSettings>,
  branch?: string,
): Promise<Project> {
  const found = await inspect(path)
  if (found.kind === 'known') return get('projects', found.projectId)
  if (found.kind !== 'ready') throw new Problem(found.advice)
  const { root } = found
  if (branch) await branchTip(root, branch)
  return transaction(() => {
    const known = projectAt(root)
    if (known) return known
    const { id } = insert('projects', {
      name: basename(root),
      path: root,
      baseBranch: branch ?? found.baseBranch,
      settings: DEFAULT_PROJECT_SETTINGS,
    })
    changeProjectSettings(id, settings)
    const project = get('projects', id)
    tryProject(project)
    if (project.settings.spare) enqueue('spare', { projectId: id }, {})
    publish({ topic: 'projects' })
    return project
  })
}

/** The project that holds the folder. It asks git only about a worktree that Forge did not make. */
export async function findProject(typed: string): Promise<Project> {
  const folder = await folderOf(typed)
  const around = enclosing(folder)
  const worktree = first(db.selectFrom('worktrees').select('projectId').where('path', 'in', around))
  if (worktree) return get('projects', worktree.projectId)
  const top = around.find((path) => existsSync(join(path, '.git'))) ?? folder
  const project =
    projectAt(top) ??
    around.map(projectAt).find(Boolean) ??
    ((await isOutsideGit(top)) ? undefined : projectAt((await inspectRepository(top)).root))
  if (project) return project
  const lost = listProjects().find(({ path }) => !existsSync(path))
  const moved = lost
    ? ` If ${lost.name} was moved here from ${lost.path}, open it in Forge and choose Locate.`
    : ''
  throw new Problem(
    `${folder} is not in a Forge project. Add it with \`forge project add\`, or name one with --project.${moved}`,
  )
}

/** What `forge` opens in a folder: its project, a repository that may become one, or outside git nothing. */
export async function repositoryAt(
  typed: string,
): Promise<{ folder: string; projectId: number | null } | null> {
  const folder = await folderOf(typed)
  const project = await findProject(folder).catch(() => null)
  if (project) return { folder, projectId: project.id }
  return (await isOutsideGit(folder)) ? null : { folder, projectId: null }
}
