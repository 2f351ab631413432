import { shortId } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import { endRun } from '../agents/run.ts'
import { withdraw } from '../decisions/decisions.ts'
import { provideWorktree } from '../environments/prepare.ts'
import { saveWork } from '../environments/work.ts'
import { mergeTrees } from '../git/merge.ts'
import { forkPoint, isAncestor } from '../git/refs.ts'
import { mergeIntoWorktree } from '../git/update.ts'
import { fetchTarget } from '../github/target.ts'
import { enqueue, type Perform } from '../operations/queue.ts'
import { get, latest, update } from '../store/rows.ts'
import { note } from '../tasks/activity.ts'
import { conflictsWith, sendBack } from '../tasks/sendBack.ts'
import { transplant } from './transplant.ts'

/** Merges the target into the task's branch. Conflicts stay in the files, for the agent or the person. */
export const updateFromTarget: Perform<'update'> = async ({ taskId, intent, attempts }, signal) => {
  await endRun(taskId)
  const place = await provideWorktree(taskId, signal)
  const { project, cwd, branch, exclude, target } = place
  await fetchTarget(project, place.task, signal)
  const saved = await saveWork(place)
  const { tip, head } = saved
  const moved = await transplant(place, saved)
  const mergedBeforeCrash = attempts > 0 && latest('candidates', taskId)?.commit !== head
  if (!moved && !mergedBeforeCrash && (await isAncestor(project.path, tip, head))) {
    if (!intent.forLanding) return () => note(taskId, 'worktree', `Already up to date with ${target}`)
    throw new Problem(
      `${target} was moved back past the commit that this task started from, and the task does not work without the dropped commits. Restore them, or request changes.`,
    )
  }
  if (place.task.role === 'coordinator') {
    // It has no agent to resolve them, and its children cannot land on an open merge.
    const base = await forkPoint(cwd, head, tip, place.base)
    const { conflicts } = await mergeTrees(cwd, { base, ours: head, theirs: tip })
    if (conflicts.length > 0) {
      throw new Problem(
        `${branch} conflicts with ${target}. Update it once its tasks are done, or merge ${target} by hand in ${cwd}.`,
        { detail: conflicts.join('\n') },
      )
    }
  }
  const message = `Merge ${target} into ${branch}`
  const { conflicts } = moved ?? (await mergeIntoWorktree({ cwd, branch, exclude, tip, message, signal }))
  // A checkpoint that the branch has moved past is not brought back, and only this one holds uncommitted work.
  await saveWork(place)

  return () => {
    const task = get('tasks', taskId)
    update('tasks', taskId, { candidateOpen: false, conflicts: null })
    note(taskId, 'worktree', `Merged ${target} at`, { code: shortId(tip) })
    const halted = task.intent === 'cancel' || (task.intent !== 'start' && !intent.atRest)
    if (halted && conflicts.length > 0)
      note(taskId, 'worktree', `Conflicts with ${target}`, { detail: conflicts.join('\n'), tone: 'warn' })
    if (halted || (conflicts.length === 0 && !task.candidateOpen))
      return enqueue('forecast', { projectId: project.id }, { look: [taskId] })
    // What was asked about the old revision no longer holds.
    withdraw(
      taskId,
      'The task was updated from its base',
      ({ request }) => request.kind === 'failure' || request.kind === 'notice',
    )
    update('tasks', taskId, { intent: 'start' })
    if (conflicts.length === 0) return enqueue('capture', task, { for: 'files' })
    sendBack(taskId, conflictsWith(target, conflicts))
  }
}
