import { createHash } from 'node:crypto'
import { cp, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { Problem } from '#shared/problem.ts'
import type { Project } from '#shared/project.ts'
import { entryAt } from '../git/obstacles.ts'
import { blobIds } from '../git/refs.ts'
import { ignoredFiles } from '../git/repository.ts'
import { git } from '../git/run.ts'
import { discardChanges, localChanges } from '../git/worktree.ts'
import { get, update } from '../store/rows.ts'
import type { Worktree } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { setDoing } from '../tasks/doing.ts'
import { runScript } from '../terminals/script.ts'
import { showTerminal, taskTerminal } from '../terminals/terminals.ts'
import { saveWork } from './work.ts'
import { placeOf } from './worktrees.ts'

/** Longer than a cold install of a large project, and short of a night lost to one that hangs. */
const SETUP_LIMIT_MS = 30 * 60_000

/** The files at the top of a repository that decide what setup installs. */
const MANIFESTS =
  `package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml pnpm-workspace.yaml yarn.lock
  bun.lock bun.lockb .nvmrc Cargo.toml Cargo.lock go.mod go.sum pyproject.toml uv.lock poetry.lock Pipfile.lock
  requirements.txt Gemfile Gemfile.lock composer.json composer.lock mix.lock Makefile`.split(/\s+/)

/** The command itself failed, and what it left has been dealt with. */
export class SetupFailed extends Problem {}

function union(...lists: string[][]): string[] {
  return [...new Set(lists.flat())]
}

function without(list: string[], others: string[]): string[] {
  return [...new Set(list).difference(new Set(others))]
}

/** Copies the listed ignored files from the person's checkout. `replace` renews earlier copies. */
export async function copyListedFiles(
  project: Project,
  worktreeId: number,
  { replace = false } = {},
): Promise<void> {
  const { path, exclude, copied } = get('worktrees', worktreeId)
  const wanted = await ignoredFiles(project.path, project.settings.copyFiles)
  const tracked = await blobIds(path, 'HEAD', union(wanted, copied))
  const own = (files: string[]): string[] => files.filter((file) => !tracked.has(file))
  if (replace) await Promise.all(own(copied).map((file) => rm(join(path, file), { force: true })))
  // Recorded first: a crash must not leave a secret in the worktree that a commit would take.
  update('worktrees', worktreeId, {
    copied: union(copied, own(wanted)),
    exclude: union(exclude, own(wanted)),
  })
  for (const file of own(wanted)) {
    if (!(await entryAt(path, file)))
      await cp(join(project.path, file), join(path, file), { dereference: true })
  }
}

async function setupKeyOf({ settings: { setupCommand } }: Project, { path }: Worktree): Promise<string> {
  // A script that the command names, such as `./bin/setup`, is an input too.
  const named = setupCommand
    .split(/\s+/)
    .filter((word) => /^(\.\/)?\w[\w./-]*$/.test(word) && !word.includes('..'))
  const inputs = await blobIds(path, 'HEAD', [...MANIFESTS, ...named])
  return createHash('sha256')
    .update(JSON.stringify([setupCommand, ...inputs]))
    .digest('hex')
}

export type SetupChanges = Record<'untracked' | 'modified' | 'ignored', string[]>

/** Runs the setup command, and gives how the files then differ from HEAD, less what was known to before. */
export async function runSetupCommand(
  { settings: { setupCommand: line } }: Project,
  worktreeId: number,
  signal: AbortSignal,
): Promise<{ passed: boolean; output: string; changes: SetupChanges }> {
  const { path, taskId, state, exclude } = get('worktrees', worktreeId)
  // Ignored files from before this run are an agent's or a person's, unless nobody has been here.
  const others = state === 'ready' && taskId !== null ? (await localChanges(path)).ignored : []
  if (taskId !== null) setDoing(taskId, 'setup', line)
  const { passed, output } = await runScript({
    line,
    cwd: path,
    timeLimitMs: SETUP_LIMIT_MS,
    signal,
    onStart(terminal) {
      if (taskId !== null)
        showTerminal(taskTerminal(taskId, 'setup'), terminal, { taskId, kind: 'setup', url: null })
    },
  })
  const { untracked, modified, ignored } = await localChanges(path)
  const changes = { untracked: without(untracked, exclude), modified, ignored: without(ignored, others) }
  return { passed, output, changes }
}

/**
 * Runs the setup command in a worktree whose files equal HEAD, unless it has run there on the same inputs, and
 * says whether it did. What it creates is kept out of every commit, and what it changes is put back.
 * `ownPart` picks setup's changes from all that were seen, where somebody else may have made some.
 */
export async function runSetup(
  project: Project,
  worktreeId: number,
  signal: AbortSignal,
  ownPart?: (seen: SetupChanges) => Promise<SetupChanges>,
): Promise<boolean> {
  const line = project.settings.setupCommand
  const worktree = get('worktrees', worktreeId)
  const { path, taskId } = worktree
  const setupKey = line && (await setupKeyOf(project, worktree))
  if (!line || setupKey === worktree.setupKey) return false
  const { passed, output, changes } = await runSetupCommand(project, worktreeId, signal)
  const madeAt = Date.now()
  const { untracked, modified, ignored } = (await ownPart?.(changes)) ?? changes
  update('worktrees', worktreeId, {
    exclude: union(worktree.exclude, untracked),
    madeAt,
    made: union(worktree.made, ignored),
  })
  if (modified.length > 0 && taskId !== null) {
    const detail = await git(path, 'diff-index -p HEAD --', [], { maxBytes: 100_000 })
    // A person may have edited the same files meanwhile.
    const undo = worktree.state === 'ready' ? (await saveWork(placeOf(taskId))).commit : undefined
    note(taskId, 'worktree', 'Undid what setup changed in tracked files', { detail, undo, tone: 'warn' })
  }
  await discardChanges(path, modified)
  if (!passed) {
    const what = worktree.state === 'ready' && taskId !== null ? "the task's files, or the command" : 'it'
    throw new SetupFailed(`The setup command failed: ${line}. Mend ${what} in the project's settings.`, {
      detail: output,
    })
  }
  update('worktrees', worktreeId, { setupKey })
  return true
}
