import { existsSync } from 'node:fs'
import { slugOf } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import type { Project } from '#shared/project.ts'
import { branchTip, findBranchTip, freeBranchName, isAncestor, mergeBase, resolveRef } from '../git/refs.ts'
import { requireRepository } from '../git/repository.ts'
import { restoreTree } from '../git/snapshot.ts'
import { openMerge, revertInWorktree } from '../git/update.ts'
import { addWorktree, claimSpare, removeWorktree } from '../git/worktree.ts'
import { fetchTarget, targetTip } from '../github/target.ts'
import { lookForPushedWork } from '../github/watch.ts'
import { activeOperations, ended, enqueue, type Perform } from '../operations/queue.ts'
import { get, ofTask, remove, update } from '../store/rows.ts'
import { all, db, first, transaction } from '../store/store.ts'
import type { Task } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { behaviourOf, parentOf } from '../tasks/behaviour.ts'
import { carrierOf, linked, worktreeOf } from '../tasks/facts.ts'
import { YES } from '../tasks/refresh.ts'
import { returnSavedFiles } from './saved.ts'
import { copyListedFiles, runSetup, SetupFailed } from './setup.ts'
import { readySpare, takeSpare } from './spare.ts'
import { findPlace, type Place, placeOf, planWorktree } from './worktrees.ts'

function wantedBranch({ settings }: Project, task: Task): string {
  const usual = settings.branchPattern
    .replaceAll('{number}', String(task.number))
    .replaceAll('{slug}', slugOf(task.title))
  return behaviourOf(task).branch?.(task) ?? usual
}

/** A dependency may have landed on the base after the parent's branch left it. */
async function bringParentUpToDate({ path }: Project, task: Task): Promise<void> {
  const parent = parentOf(task)
  for (const { id } of linked(task.id, 'after')) {
    const { landedCommit, parentId } = carrierOf(id, task)
    if (!parent?.branch || !landedCommit || parentId === parent.id) continue
    if (await isAncestor(path, landedCommit, await branchTip(path, parent.branch))) continue
    transaction(() => enqueue('update', parent, {}))
    await ended(activeOperations(parent.id))
  }
}

/** Fixes the task's target, base and branch. Gives the commit that the branch starts at. */
async function chooseStart(project: Project, task: Task, signal: AbortSignal): Promise<string> {
  const { path } = project
  const baseBranch = parentOf(task)?.branch ?? project.baseBranch
  await fetchTarget(project, task, signal)
  await bringParentUpToDate(project, task)
  const [tip, start, name] = await Promise.all([
    targetTip(project, task),
    task.fromBranch && branchTip(path, task.fromBranch),
    freeBranchName(path, wantedBranch(project, task)),
    // A spare is made only of a repository that has passed this.
    readySpare(project.id) ?? requireRepository(path),
  ])
  for (const { id, number } of linked(task.id, 'after')) {
    const { landedCommit } = carrierOf(id, task)
    if (landedCommit && !(await isAncestor(path, landedCommit, start || tip))) {
      throw new Problem(
        `${task.fromBranch ?? baseBranch} lacks the work of #${number}. Bring it in, or remove that dependency.`,
      )
    }
  }
  const baseCommit = start ? await mergeBase(path, start, tip) : tip
  if (!baseCommit)
    throw new Problem(`${task.fromBranch} shares no history with ${baseBranch}. Start from another branch.`)
  // Another task may have chosen the name, and not yet made its branch.
  const chosen = db
    .selectFrom('tasks')
    .select('id')
    .where('projectId', '=', project.id)
    .where('slot', '=', YES)
  const branch = first(chosen.where('branch', '=', name)) ? `${name}-${task.number}` : name
  update('tasks', task.id, { targetBranch: baseBranch, baseCommit, branch })
  return start || tip
}

/** The commit to check out. Where the branch exists, its own tip is taken and this only names the base. */
async function startOf(project: Project, task: Task, signal: AbortSignal): Promise<string> {
  const { branch, baseCommit, fromBranch, checkpoint } = task
  if (!branch || !baseCommit) return chooseStart(project, task, signal)
  if (await findBranchTip(project.path, branch)) return baseCommit
  return checkpoint?.head ?? (fromBranch ? branchTip(project.path, fromBranch) : baseCommit)
}

/** Makes the worktree from the spare if one is ready, and otherwise from nothing. */
async function checkOutBranch(task: Task, commit: string, signal: AbortSignal): Promise<string | null> {
  const spare = task.baseCommit === null && !worktreeOf(task.id) && takeSpare(task.projectId, task.id)
  if (!worktreeOf(task.id)) planWorktree(task.projectId, 'task', task.id)
  const { project, worktree, cwd, branch, exclude } = findPlace(task.id) as Place
  const wanted = { commit, branch, submodules: project.settings.submodules, signal }
  try {
    if (spare) return (await claimSpare({ ...wanted, cwd, exclude })).warning
  } catch {
    // Whatever is wrong with the spare, a new worktree does not have it.
    signal.throwIfAborted()
  }
  // No agent or person has been given this folder, so what an earlier attempt left can go.
  if (existsSync(cwd)) await removeWorktree(project.path, cwd)
  update('worktrees', worktree.id, { setupKey: null, exclude: [], made: [], copied: [] })
  return (await addWorktree({ ...wanted, repo: project.path, path: cwd })).warning
}

/** A task's own commits may be what breaks setup, and only a worktree lets anyone mend them. */
async function setUp({ task, project, worktree, branch, base }: Place, signal: AbortSignal): Promise<void> {
  try {
    await runSetup(project, worktree.id, signal)
  } catch (error) {
    signal.throwIfAborted()
    if (!(error instanceof SetupFailed) || (await branchTip(project.path, branch)) === base) throw error
    note(task.id, 'worktree', "Setup failed on this task's commits, and runs again before the checks", {
      detail: error.detail,
      tone: 'warn',
    })
  }
}

/** Puts back what the task had when its last worktree went. */
async function bringBackWork({ task, project, cwd, branch, worktree }: Place): Promise<void> {
  if (task.checkpoint) {
    const { commit, head, tree } = task.checkpoint
    const { exclude } = get('worktrees', worktree.id)
    const tip = await branchTip(project.path, branch)
    const outgrown = tip !== head && (await isAncestor(project.path, head, tip))
    const merging = tip === head && (await resolveRef(cwd, `${commit}^2`))
    if (merging) await openMerge({ cwd, branch, exclude, tip: merging })
    if (!outgrown) await restoreTree(cwd, exclude, tree)
  }
  for (const earlier of all(ofTask('worktrees', task.id).where('state', '=', 'removed'))) {
    await returnSavedFiles(earlier, cwd)
    remove('worktrees', earlier.id)
  }
}

/** The task's worktree, made now if it has none or if its folder has vanished. */
export async function provideWorktree(taskId: number, signal: AbortSignal): Promise<Place> {
  const known = findPlace(taskId)
  if (known?.worktree.state === 'ready' && existsSync(known.cwd)) return placeOf(taskId)
  if (known) update('worktrees', known.worktree.id, { state: 'preparing' })
  const task = get('tasks', taskId)
  const project = get('projects', task.projectId)
  const commit = await startOf(project, task, signal)
  const warning = await checkOutBranch(task, commit, signal)
  const place = findPlace(taskId) as Place
  await copyListedFiles(project, place.worktree.id, { replace: true })
  await setUp(place, signal)
  if (task.reverts && !task.checkpoint) await revertInWorktree(place.cwd, task.reverts)
  await bringBackWork(place)
  transaction(() => {
    update('worktrees', place.worktree.id, { state: 'ready' })
    note(taskId, 'worktree', task.checkpoint ? 'Worktree made again on' : 'Worktree ready on', {
      code: place.branch,
    })
    if (warning)
      note(taskId, 'worktree', 'The checkout reported a problem', { detail: warning, tone: 'warn' })
  })
  return placeOf(taskId)
}

export const prepare: Perform<'prepare'> = async ({ taskId }, signal) => {
  const { task, project } = await provideWorktree(taskId, signal)
  return () => {
    if (task.reverts && !task.checkpoint) enqueue('capture', task, { for: 'files' })
    lookForPushedWork(project.id)
    if (project.settings.spare) enqueue('spare', { projectId: project.id }, {})
  }
}
