import { shortId } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import { endRun } from '../agents/run.ts'
import { mergeTrees } from '../git/merge.ts'
import { forkPoint, treeOf } from '../git/refs.ts'
import { git } from '../git/run.ts'
import { restoreTree } from '../git/snapshot.ts'
import { enqueue, type Perform } from '../operations/queue.ts'
import { insert, update } from '../store/rows.ts'
import { note } from '../tasks/activity.ts'
import { REWOUND } from '../tasks/messages.ts'
import { provideWorktree } from './prepare.ts'
import { measureWork, saveWork } from './work.ts'
import { refsOf } from './worktrees.ts'

/** Puts the files back as a checkpoint has them, after making a checkpoint that undoes this. */
export const restoreCheckpoint: Perform<'restore'> = async ({ taskId, intent: { checkpoint } }, signal) => {
  await endRun(taskId)
  const place = await provideWorktree(taskId, signal)
  const { task, project, cwd, exclude, target } = place
  if (!(await git(cwd, 'for-each-ref --points-at', [checkpoint, refsOf(task, 'checkpoints')]))) {
    throw new Problem(`${shortId(checkpoint)} is not one of this task's checkpoints.`)
  }
  const replaced = await saveWork(place)
  const baseOf = (commit: string): Promise<string> =>
    forkPoint(project.path, commit, replaced.tip, place.base)
  const [then, now] = await Promise.all([baseOf(checkpoint), baseOf(replaced.commit)])
  // If the target was merged in since, the old files alone would undo that work when the task lands.
  const merged =
    then !== now && (await mergeTrees(project.path, { base: then, ours: now, theirs: checkpoint }))
  const tree = merged ? merged.tree : await treeOf(cwd, checkpoint)
  await restoreTree(cwd, exclude, tree)
  await measureWork(place, await saveWork(place), replaced.tip)
  return () => {
    const detail =
      merged && merged.conflicts.length > 0
        ? `These conflict with what has come from ${target} since:\n${merged.conflicts.join('\n')}`
        : undefined
    note(taskId, 'revision', 'Restored the files of checkpoint', {
      code: shortId(checkpoint),
      undo: replaced.commit,
      detail,
    })
    update('tasks', taskId, { candidateOpen: false })
    if (task.mode === 'agent') insert('messages', { taskId, from: 'forge', text: REWOUND, attachments: [] })
    enqueue('forecast', { projectId: project.id }, { look: [] })
  }
}
