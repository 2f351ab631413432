import { existsSync } from 'node:fs'
import type { Project } from '#shared/project.ts'
import type { Card } from '#shared/task.ts'
import { measureWork } from '../environments/work.ts'
import { findPlace } from '../environments/worktrees.ts'
import { changeSummary } from '../git/diff.ts'
import { mergeTrees } from '../git/merge.ts'
import { snapshot } from '../git/snapshot.ts'
import { targetOf, targetTip } from '../github/target.ts'
import type { Perform } from '../operations/queue.ts'
import { touch } from '../store/feed.ts'
import { get, update } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import type { Task } from '../store/tables.ts'

/** Git's objects never change, so what was worked out about them holds. This bounds how much is kept. */
const MAX_REMEMBERED = 2000
const remembered = new Map<string, unknown>()

async function once<Result>(key: unknown[], work: () => Promise<Result>): Promise<Result> {
  const name = JSON.stringify(key)
  if (remembered.size > MAX_REMEMBERED) remembered.clear()
  if (!remembered.has(name)) remembered.set(name, await work())
  return remembered.get(name) as Result
}

function merge(repo: string, base: string, ours: string, theirs: string): ReturnType<typeof mergeTrees> {
  return once([repo, base, ours, theirs], () => mergeTrees(repo, { base, ours, theirs }))
}

async function lookAt(taskId: number): Promise<void> {
  const place = findPlace(taskId)
  if (place?.worktree.state !== 'ready' || !existsSync(place.cwd)) return
  const [files, tip] = await Promise.all([
    snapshot(place.cwd, place.exclude),
    targetTip(place.project, place.task),
  ])
  await measureWork(place, files, tip)
}

/** Merges for real, in memory, every task with its target and every two that touch the same file. */
async function conflictsAmong(
  project: Project,
  tasks: Task[],
  signal: AbortSignal,
): Promise<Map<number, Card['conflicts']>> {
  const repo = project.path
  const tip = await targetTip(project, tasks[0])
  const found = new Map<number, Card['conflicts']>()
  const clean: { task: Task; tree: string; paths: Set<string> }[] = []
  for (const task of tasks) {
    if (!task.work) continue
    const { base, tree: own } = task.work
    const { tree, conflicts } =
      base === tip ? { tree: own, conflicts: [] } : await merge(repo, base, tip, own)
    const mine: Card['conflicts'] = { tasks: [], target: conflicts.length > 0 }
    found.set(task.id, mine)
    if (mine.target) continue
    const paths = await once(
      [repo, base, own],
      async () => new Set((await changeSummary(repo, base, own)).paths),
    )
    for (const other of clean) {
      signal.throwIfAborted()
      if (
        paths.isDisjointFrom(other.paths) ||
        (await merge(repo, tip, other.tree, tree)).conflicts.length === 0
      )
        continue
      mine.tasks.push(other.task.number)
      found.get(other.task.id)?.tasks.push(task.number)
    }
    clean.push({ task, tree, paths })
  }
  return found
}

/** Finds the conflicts that landing would meet, while there is still time to steer. */
export const forecast: Perform<'forecast'> = async ({ projectId, intent }, signal) => {
  // A worktree in the middle of a change fails to be read, and is read again after the change.
  for (const taskId of intent.look) await lookAt(taskId).catch(() => {})
  const project = get('projects', projectId)
  const tasks = all(
    db
      .selectFrom('tasks')
      .selectAll()
      .where('projectId', '=', projectId)
      .where('status', 'in', ['queued', 'working', 'needs_you', 'review'])
      .where('work', 'is not', null),
    // Asked to sort, SQLite would read every task by number.
  ).toSorted((a, b) => a.number - b.number)
  const groups = [...Map.groupBy(tasks, (task) => JSON.stringify(targetOf(project, task))).values()]
  const found = await Promise.all(groups.map((group) => conflictsAmong(project, group, signal)))
  return () => {
    for (const [taskId, conflicts] of found.flatMap((some) => [...some])) {
      const task = get('tasks', taskId)
      if (task.doneAt !== null || JSON.stringify(task.conflicts) === JSON.stringify(conflicts)) continue
      update('tasks', taskId, { conflicts })
      touch(taskId)
    }
  }
}
