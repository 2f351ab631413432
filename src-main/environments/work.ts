import { existsSync } from 'node:fs'
import { shortId } from '#shared/format.ts'
import { recordTurn } from '../agents/turns.ts'
import { changeSummary } from '../git/diff.ts'
import { commitsBetween, forkPoint, treeOf } from '../git/refs.ts'
import { git } from '../git/run.ts'
import { checkpoint, restoreTree, type Snapshot, snapshot } from '../git/snapshot.ts'
import { targetOf, targetTip } from '../github/target.ts'
import { touch } from '../store/feed.ts'
import { get, ofTask, update } from '../store/rows.ts'
import { all, db, transaction } from '../store/store.ts'
import type { Turn } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { findPlace, type Place, refsOf } from './worktrees.ts'

/** Turns that have ended and have no checkpoint yet. */
export function unsavedTurns(taskId: number): Turn[] {
  const turns = ofTask('turns', taskId).where('seq', 'is not', null).where('outcome', 'is not', null)
  return all(turns.where('checkpoint', 'is', null))
}

/** An agent's git shares the repository's refs, so a move of the target that no landing explains is shown. */
async function watchTarget({ task, project, target }: Place, from: string, to: string): Promise<void> {
  const commits = await commitsBetween(project.path, from, to)
  const landings = db.selectFrom('landings').select(['tip', 'result']).where('result', 'is not', null)
  const landedOn = new Map(
    all(landings.orderBy('id', 'desc').limit(100)).map(({ tip, result }) => [result, tip]),
  )
  let explained: string | null | undefined = to
  while (explained && explained !== from) explained = landedOn.get(explained)
  if (explained) return
  note(task.id, 'worktree', `${target} moved during this turn, and not by a landing`, {
    code: `${shortId(from)} → ${shortId(to)}`,
    detail:
      commits.map(({ commit, subject }) => `${shortId(commit)} ${subject}`).join('\n') ||
      'It was moved back.',
    tone: 'warn',
  })
}

/** Makes a checkpoint of the task's files. It becomes that of the turn that has just ended, if one has. */
export async function saveWork(place: Place): Promise<Snapshot & { commit: string; tip: string }> {
  const { task, project, cwd, exclude } = place
  const turns = unsavedTurns(task.id)
  const taken = await checkpoint(cwd, exclude, `${refsOf(task, 'checkpoints')}/${Date.now()}`)
  const { commit, tree, head } = taken
  transaction(() => {
    update('tasks', task.id, { checkpoint: { commit, tree, head } })
    for (const turn of turns) recordTurn(turn.id, { checkpoint: commit })
  })
  const tip = await targetTip(project, task)
  const before = turns[0]?.targetTip
  // A target on a remote moves with every fetch.
  if (before && before !== tip && !targetOf(project, task).remote) await watchTarget(place, before, tip)
  return { ...taken, tip }
}

/** Takes the worktree and its branch back to the base, after a turn in a role that may change nothing. */
export async function discardWork(place: Place, saved: Snapshot & { tip: string }): Promise<void> {
  const { task, cwd, exclude, branch, target } = place
  const base = await forkPoint(cwd, saved.head, saved.tip, place.base)
  const tree = await treeOf(cwd, base)
  if (saved.head === base && saved.tree === tree) return
  await restoreTree(cwd, exclude, tree)
  await git(cwd, 'symbolic-ref HEAD', [`refs/heads/${branch}`])
  await git(cwd, 'reset -q', [base])
  update('tasks', task.id, { checkpoint: null })
  note(
    task.id,
    'worktree',
    `This stage may not change the code, so the files are back as ${target} has them`,
    { tone: 'warn' },
  )
}

/** Records the size of the work for the card, and gives what it is measured from and the paths that it touches. */
export async function measureWork(
  { task, project, base: recorded }: Place,
  { head, tree }: Pick<Snapshot, 'head' | 'tree'>,
  tip: string,
): Promise<{ base: string; paths: string[]; files: number; added: number; removed: number }> {
  const base = tip === recorded && head === tip ? tip : await forkPoint(project.path, head, tip, recorded)
  const { paths, ...size } = await changeSummary(project.path, base, tree)
  update('tasks', task.id, { work: { base, tree, size } })
  touch(task.id)
  return { base, paths, ...size }
}

/** The task's files as they are now, or as they were last seen, and the commit that they are measured from. */
export async function workSoFar(taskId: number): Promise<{ from: string; to: string } | null> {
  const place = findPlace(taskId)
  if (place?.worktree.state !== 'ready' || !existsSync(place.cwd)) {
    const { work } = get('tasks', taskId)
    return work && { from: work.base, to: work.tree }
  }
  const { task, project, cwd, exclude, base } = place
  const [{ head, tree }, tip] = await Promise.all([snapshot(cwd, exclude), targetTip(project, task)])
  return { from: await forkPoint(project.path, head, tip, base), to: tree }
}
