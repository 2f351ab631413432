import { shortId } from '#shared/format.ts'
import { endRun } from '../agents/run.ts'
import { withdraw } from '../decisions/decisions.ts'
import { provideWorktree } from '../environments/prepare.ts'
import { saveWork } from '../environments/work.ts'
import type { Place } from '../environments/worktrees.ts'
import { commitTree, mergeTrees } from '../git/merge.ts'
import { commitsBetween, isAncestor, treeOf } from '../git/refs.ts'
import { commitToPush, fetchIfThere, pushCommit } from '../git/remote.ts'
import { git } from '../git/run.ts'
import { restoreTree } from '../git/snapshot.ts'
import { enqueue, type Perform } from '../operations/queue.ts'
import { commitMessage } from '../reviews/capture.ts'
import type { StoredCandidate } from '../reviews/current.ts'
import { get, insert, update } from '../store/rows.ts'
import { transaction } from '../store/store.ts'
import { note } from '../tasks/activity.ts'
import { conflictsWith, sendBack } from '../tasks/sendBack.ts'
import { holdMerge } from './merge.ts'
import { change, pullRequestOf, type PullRequestRecord } from './records.ts'
import { fetchTarget } from './target.ts'

/** What is known of a commit that the remote has only just got. */
const UNSEEN = { checks: [], mergeState: 'unknown', merging: null, landingId: null }

/** Puts the candidate on the task's remote branch. Null if others have pushed there, and `takeIn` is due. */
export async function pushCandidate(
  { task, project, worktree, cwd, branch }: Place,
  candidate: StoredCandidate,
  signal: AbortSignal,
): Promise<PullRequestRecord | null> {
  const repo = project.path
  const known = pullRequestOf(task.id)
  const isSame = async (commit: string): Promise<boolean> => (await treeOf(repo, commit)) === candidate.tree
  const isOurs = async (commit: string): Promise<boolean> =>
    commit === known?.pushed || (await isSame(commit)) || isAncestor(repo, commit, candidate.commit)

  const to = { remote: known?.remote ?? project.settings.remote, branch: known?.branch ?? branch }
  let head = await fetchIfThere(repo, to, signal)
  if (head && !known && !(await isSame(head))) {
    // The name is somebody else's.
    to.branch = `${branch}-${task.key}`
    head = await fetchIfThere(repo, to, signal)
  }
  if (head && known && !(await isOurs(head))) return null

  const withheld = [...worktree.exclude, ...worktree.copied]
  const pushed =
    head && (await isSame(head)) && (await isAncestor(repo, candidate.base, head))
      ? head
      : await commitToPush(repo, candidate, { head, withheld, message: commitMessage(task) })
  if (pushed !== head) {
    if (known?.state === 'open') await holdMerge(known, signal)
    await pushCommit(cwd, to, pushed, signal)
  }
  return transaction(() => {
    const now = { ...to, pushed, candidateId: candidate.id, theirs: false }
    const fresh = { taskId: task.id, state: 'pushed' as const, fixes: [], sentComments: [] }
    if (pushed !== known?.pushed) {
      const aside = pushed === candidate.commit ? undefined : `the files of ${shortId(candidate.commit)}`
      note(task.id, 'landing', `Pushed ${to.remote}/${to.branch} at`, { code: shortId(pushed), aside })
    }
    if (!known) return insert('pullRequests', { ...now, ...UNSEEN, ...fresh })
    change(known, { ...now, ...(pushed !== known.pushed && UNSEEN) })
    return get('pullRequests', known.id)
  })
}

/** Merges what others pushed to the task's remote branch into its worktree, as a new revision to review. */
export const takeIn: Perform<'pull'> = async ({ taskId }, signal) => {
  await endRun(taskId)
  const place = await provideWorktree(taskId, signal)
  const { task, project, cwd, exclude } = place
  const pull = pullRequestOf(taskId)
  const theirs = pull && (await fetchIfThere(project.path, pull, signal))
  if (!theirs || theirs === pull.pushed) return
  // They may have merged a newer base, whose changes are not the task's.
  await fetchTarget(project, task, signal)
  const { head, headTree, tree: ours } = await saveWork(place)
  const { tree, conflicts } = await mergeTrees(cwd, { base: pull.pushed, ours, theirs })
  if (!(await isAncestor(cwd, theirs, head))) {
    const merge = { parents: [head, theirs], message: `Merge ${pull.remote}/${pull.branch}` }
    const follows = tree === (await treeOf(cwd, theirs)) && (await isAncestor(cwd, head, theirs))
    // Conflict markers stay in the files and out of the commit.
    const commit = follows
      ? theirs
      : await commitTree(cwd, { ...merge, tree: conflicts[0] ? headTree : tree })
    await restoreTree(cwd, exclude, tree)
    await git(cwd, 'reset -q', [commit])
  }
  const commits = await commitsBetween(cwd, pull.pushed, theirs)
  return () => {
    change(pull, { ...UNSEEN, pushed: theirs, theirs: true })
    note(taskId, 'revision', `Took in what others pushed to ${pull.remote}/${pull.branch}`, {
      code: shortId(theirs),
      detail: commits.map(({ commit, subject }) => `${shortId(commit)} ${subject}`).join('\n') || undefined,
      tone: 'warn',
    })
    update('tasks', taskId, { candidateOpen: false })
    if (get('tasks', taskId).intent !== 'start') return
    withdraw(taskId, 'Others pushed to the branch')
    if (conflicts.length === 0) return enqueue('capture', task, { for: 'files' })
    sendBack(taskId, conflictsWith('what others pushed', conflicts))
  }
}
