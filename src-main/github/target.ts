import { messageOf, Problem } from '#shared/problem.ts'
import type { Project } from '#shared/project.ts'
import { branchTip, resolveRef } from '../git/refs.ts'
import { fetchBranch, type RemoteBranch, trackingRef } from '../git/remote.ts'
import type { Task } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { parentOf } from '../tasks/behaviour.ts'
import { landsOnRemote, routeOf } from './records.ts'

/** The branch that the task lands on, or without a task the project's base. `remote` is null for a local one. */
export function targetOf(
  { baseBranch, settings }: Project,
  task?: Task,
): { remote: string | null; branch: string } {
  const onRemote = task ? landsOnRemote(routeOf(task)) : settings.landing !== 'local'
  const branch = task && (task.targetBranch ?? parentOf(task)?.branch)
  return { remote: onRemote ? settings.remote : null, branch: branch ?? baseBranch }
}

async function lastFetched(repo: string, target: RemoteBranch): Promise<string> {
  return (await resolveRef(repo, trackingRef(target))) ?? fetchBranch(repo, target)
}

/** The tip of that branch. On a remote it is the one last fetched. */
export function targetTip(project: Project, task?: Task): Promise<string> {
  const { remote, branch } = targetOf(project, task)
  return remote ? lastFetched(project.path, { remote, branch }) : branchTip(project.path, branch)
}

/** Brings a target on a remote up to date. Offline, the task is told that it goes on from the last one. */
export async function fetchTarget(project: Project, task: Task, signal: AbortSignal): Promise<void> {
  const { remote, branch } = targetOf(project, task)
  if (!remote) return
  try {
    await fetchBranch(project.path, { remote, branch }, signal)
  } catch (error) {
    if (signal.aborted || !(await resolveRef(project.path, trackingRef({ remote, branch })))) throw error
    note(task.id, 'worktree', `${remote} cannot be reached, so this uses ${branch} as it was last fetched`, {
      tone: 'warn',
      detail: (error instanceof Problem && error.detail) || messageOf(error),
    })
  }
}
