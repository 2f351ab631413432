import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { Problem } from '#shared/problem.ts'
import type { Project } from '#shared/project.ts'
import { endRun } from '../agents/run.ts'
import { cleanUpTask } from '../environments/storage.ts'
import { discardWorktree, refsOf, worktreesFor } from '../environments/worktrees.ts'
import { findBranchTip, freeBranchName, treeOf, unpin } from '../git/refs.ts'
import { inspectRepository } from '../git/repository.ts'
import { git, runGit } from '../git/run.ts'
import { cancel, ended } from '../operations/queue.ts'
import { publish } from '../store/feed.ts'
import { remove, update } from '../store/rows.ts'
import { all, db, transaction } from '../store/store.ts'
import type { Operation, Task } from '../store/tables.ts'
import { attachmentFolder } from '../tasks/attachments.ts'
import { halt } from '../tasks/commands.ts'
import { admitQueued } from '../tasks/refresh.ts'
import { closeTerminals } from '../terminals/terminals.ts'
import { dataFolder } from '../workspace.ts'
import { folderOf, projectAt } from './projects.ts'

function tasksOf(projectId: number): Task[] {
  return all(db.selectFrom('tasks').selectAll().where('projectId', '=', projectId))
}

function underWay(projectId: number): Operation[] {
  return all(
    db
      .selectFrom('operations')
      .selectAll()
      .where('projectId', '=', projectId)
      .where('state', 'in', ['pending', 'running']),
  )
}

/** With Forge's records gone, only a branch would tell a person of uncommitted work. */
async function leaveWorkOnBranch(repo: string, task: Task): Promise<void> {
  const { checkpoint, branch } = task
  if (checkpoint && branch && task.doneAt === null) {
    const tip = await findBranchTip(repo, branch)
    if (!tip || (await treeOf(repo, tip)) !== checkpoint.tree) {
      await git(repo, 'branch --no-track', [
        await freeBranchName(repo, `${branch}-unfinished`),
        checkpoint.commit,
      ])
    }
  }
  for (const kind of ['checkpoints', 'candidates', 'landings'] as const) await unpin(repo, refsOf(task, kind))
}

/** If the repository is missing, its worktrees are left on disk: nothing could prove them recoverable. */
export async function removeProject({ id, path }: Project): Promise<void> {
  const open = tasksOf(id).filter(({ status }) => !['todo', 'done', 'cancelled'].includes(status))
  transaction(() => {
    for (const task of open) halt(task.id, 'none')
    cancel(underWay(id).filter(({ taskId }) => taskId === null))
  })
  await Promise.all(
    worktreesFor(id, 'task').flatMap(({ taskId }) =>
      taskId === null ? [] : [endRun(taskId), closeTerminals(taskId)],
    ),
  )
  await ended(underWay(id))
  if (existsSync(path)) {
    for (const { taskId } of worktreesFor(id, 'task')) if (taskId !== null) await cleanUpTask(taskId)
    await ended(underWay(id))
    for (const worktree of [...worktreesFor(id, 'spare'), ...worktreesFor(id, 'scratch')])
      await discardWorktree(worktree)
    for (const task of tasksOf(id)) if (task.baseCommit !== null) await leaveWorkOnBranch(path, task)
  }
  const folders = tasksOf(id).flatMap(({ key, baseCommit, attachments }) =>
    baseCommit !== null || attachments.length > 0 ? [attachmentFolder(key), dataFolder('logs', key)] : [],
  )
  transaction(() => {
    remove('projects', id)
    admitQueued()
    publish({ topic: 'projects' })
  })
  for (const folder of folders) await rm(folder, { recursive: true, force: true })
}

/** Points the project at its repository's new place, and mends the links between that and its worktrees. */
export async function relocate({ id, name }: Project, typed: string): Promise<void> {
  const { root } = await inspectRepository(await folderOf(typed))
  const other = projectAt(root)
  if (other && other.id !== id) throw new Problem(`${root} is already the project ${other.name}.`)
  const base = tasksOf(id).findLast(({ baseCommit }) => baseCommit)?.baseCommit
  if (base && (await runGit(root, 'cat-file -e', [base], { expect: 'any' })).code !== 0) {
    throw new Problem(
      `${root} is not the repository of ${name}: it lacks the commits that its tasks started from.`,
    )
  }
  const paths = all(db.selectFrom('worktrees').select('path').where('projectId', '=', id)).map(
    ({ path }) => path,
  )
  await runGit(root, 'worktree repair', paths.filter(existsSync), { expect: [0, 1] })
  update('projects', id, { path: root })
}
