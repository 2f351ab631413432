import type { Place } from '../environments/worktrees.ts'
import { recordBase } from '../git/base.ts'
import { mergeTrees } from '../git/merge.ts'
import { isAncestor, mergeBase } from '../git/refs.ts'
import { git } from '../git/run.ts'
import { restoreTree, type Snapshot } from '../git/snapshot.ts'
import { latest, update } from '../store/rows.ts'
import { all, db } from '../store/store.ts'

/**
 * The last commit of the branch that the task started on, if that was a parent's and has since been squashed
 * into `tip`. The target then has what the task started from, but not its history.
 */
export async function squashedParent({ project, base }: Place, tip: string): Promise<string | null> {
  if (await isAncestor(project.path, base, tip)) return null
  const tasks = db.selectFrom('tasks').where('projectId', '=', project.id)
  const parents = tasks.select(['id', 'landedCommit']).where('id', 'in', tasks.select('parentId'))
  for (const { id, landedCommit } of all(parents.orderBy('id', 'desc'))) {
    const last = latest('candidates', id)?.commit
    if (!last || !landedCommit || !(await isAncestor(project.path, base, last))) continue
    if (await isAncestor(project.path, landedCommit, tip)) return last
  }
  return null
}

/** Starts such a task's branch again at `tip`, with its own changes in the files. Null for any other task. */
export async function transplant(
  place: Place,
  { head, tree: ours, tip }: Snapshot & { tip: string },
): Promise<{ conflicts: string[] } | null> {
  const { task, cwd, exclude, branch } = place
  const parent = await squashedParent(place, tip)
  if (!parent) return null
  const isMoved = await isAncestor(cwd, tip, head)
  const base = isMoved ? tip : ((await mergeBase(cwd, head, parent)) ?? place.base)
  const { tree, conflicts } = await mergeTrees(cwd, { base, ours, theirs: tip })
  await recordBase(cwd, tip)
  await restoreTree(cwd, exclude, tree)
  await git(cwd, 'symbolic-ref HEAD', [`refs/heads/${branch}`])
  await git(cwd, 'reset -q', [tip])
  update('tasks', task.id, { baseCommit: tip })
  return { conflicts }
}
