import picomatch from 'picomatch'
import type { Project } from '#shared/project.ts'
import { type Check, checkTerminal, type Verification } from '#shared/verification.ts'
import { type Scratch, withScratch } from '../environments/scratch.ts'
import { changeSummary } from '../git/diff.ts'
import { treeOf } from '../git/refs.ts'
import { snapshot } from '../git/snapshot.ts'
import { targetTip } from '../github/target.ts'
import type { Perform } from '../operations/queue.ts'
import { publish, touch } from '../store/feed.ts'
import { persist } from '../store/persist.ts'
import { get, insert, update } from '../store/rows.ts'
import { db, run } from '../store/store.ts'
import { setDoing } from '../tasks/doing.ts'
import { runScript } from '../terminals/script.ts'
import { showTerminal } from '../terminals/terminals.ts'
import type { Result } from './results.ts'

/** One commit, checked out and ready. */
export interface Subject {
  projectId: number
  taskId: number | null
  subject: Verification['subject']
  commit: string
  tree: string
  /** What `FORGE_BASE_SHA` names, and what a check's paths are measured from. The base has none. */
  base: string | null
  cwd: string
  exclude: string[]
}

function applies({ paths }: Check, changed: string[]): boolean {
  // People write a folder as `src`, `src/` or `./src`.
  const globs = paths
    .map((path) => path.replaceAll(/^\.?\/|\/$/g, '') || '**')
    .flatMap((glob) => [glob, `${glob}/**`])
  const matches = picomatch(
    globs.flatMap((glob) => (glob.includes('/') ? glob : [glob, `**/${glob}`])),
    { dot: true, nonegate: true },
  )
  return changed.some((path) => matches(path))
}

function change(result: Result, values: Partial<Result>): void {
  Object.assign(result, values)
  void persist(() => {
    update('verifications', result.id, values)
    if (result.taskId === null) publish({ topic: 'projects' })
    else touch(result.taskId)
  })
}

/**
 * Runs the checks in turn and records each against the commit. If the files stop being that commit's,
 * the result is void and the rest do not run.
 */
export async function runChecks(checks: Check[], on: Subject, signal: AbortSignal): Promise<Result[]> {
  const { projectId, taskId, subject, commit, tree, base, cwd, exclude } = on
  const changed =
    base && checks.some(({ paths }) => paths.length > 0) && (await changeSummary(cwd, base, tree)).paths
  const planned = checks.map((check) => {
    const { name, command, required } = check
    const state = changed && check.paths.length > 0 && !applies(check, changed) ? 'skipped' : 'waiting'
    return {
      check,
      result: insert('verifications', {
        projectId,
        taskId,
        name,
        command,
        required,
        subject,
        commit,
        tree,
        state,
        output: '',
      }),
    }
  })
  const due = planned.filter(({ result }) => result.state === 'waiting')
  try {
    for (const [at, { check, result }] of due.entries()) {
      const where = subject === 'base' ? ' on the base' : ''
      if (taskId !== null)
        setDoing(taskId, 'check', `Checking ${at + 1} of ${due.length}${where}: ${check.name}`)
      const { passed, output, durationMs } = await runScript({
        line: check.command,
        cwd,
        variables: { FORGE_BASE_SHA: base ?? commit },
        timeLimitMs: check.timeLimitSeconds * 1000,
        signal,
        onStart(terminal) {
          showTerminal(checkTerminal(result.id), terminal)
          change(result, { state: 'running' })
        },
      })
      const after = (await snapshot(cwd, exclude)).tree
      if (after === tree) change(result, { state: passed ? 'passed' : 'failed', output, durationMs })
      else {
        const { paths } = await changeSummary(cwd, tree, after)
        change(result, {
          state: 'void',
          output: `These files changed while it ran:\n${paths.slice(0, 50).join('\n')}`,
          durationMs,
        })
        break
      }
    }
  } finally {
    for (const { result } of due)
      if (result.state === 'waiting' || result.state === 'running') change(result, { state: 'stopped' })
  }
  return planned.map(({ result }) => result)
}

/** Runs checks on a commit in a scratch worktree, which has no ignored file that setup did not make. */
export async function runInScratch(
  scratch: Scratch,
  checks: Check[],
  on: Pick<Subject, 'projectId' | 'taskId' | 'subject' | 'commit' | 'base'>,
  signal: AbortSignal,
): Promise<Result[]> {
  await scratch.goTo(on.commit)
  const [exclude, tree] = await Promise.all([scratch.setUp(), treeOf(scratch.path, on.commit)])
  return runChecks(checks, { ...on, tree, cwd: scratch.path, exclude }, signal)
}

export function checkBase(
  project: Project,
  taskId: number | null,
  commit: string,
  checks: Check[],
  signal: AbortSignal,
): Promise<Result[]> {
  const on = { projectId: project.id, taskId, subject: 'base', commit, base: null } as const
  return withScratch(project, { signal }, (scratch) => runInScratch(scratch, checks, on, signal))
}

/** Shows whether the project's setup and checks work before any agent depends on them. */
export const tryOnBase: Perform<'trial'> = async ({ projectId }, signal) => {
  const project = get('projects', projectId)
  run(db.deleteFrom('verifications').where('projectId', '=', projectId).where('taskId', 'is', null))
  await checkBase(project, null, await targetTip(project), project.settings.checks, signal)
}

/** At launch no check is running. */
export function recoverChecks(): void {
  run(db.updateTable('verifications').set({ state: 'stopped' }).where('state', 'in', ['waiting', 'running']))
}
