import { existsSync } from 'node:fs'
import { counted, shortId } from '#shared/format.ts'
import type { Candidate } from '#shared/review.ts'
import { endRun } from '../agents/run.ts'
import { CANCEL, raise, replyBox } from '../decisions/decisions.ts'
import { provideWorktree } from '../environments/prepare.ts'
import { discardWork, measureWork, saveWork, unsavedTurns } from '../environments/work.ts'
import { findPlace, refsOf } from '../environments/worktrees.ts'
import { commitWork, hooksFolder } from '../git/commit.ts'
import { pin } from '../git/refs.ts'
import { enqueue, type Finish, type Perform } from '../operations/queue.ts'
import { get, insert, latest, ofTask, update } from '../store/rows.ts'
import { db, first, run } from '../store/store.ts'
import type { Task } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { behaviourOf, isUnattended } from '../tasks/behaviour.ts'
import { factsOf } from '../tasks/facts.ts'
import { sendBack } from '../tasks/sendBack.ts'
import { followComments } from './comments.ts'
import { type ChangedHook, changedHooks } from './hooks.ts'
import { sensitivePaths } from './sensitive.ts'

export function commitMessage({ message, title }: Task): string {
  return message ?? title
}

/** Nothing has been asked of the task that would make a candidate out of date at once. */
function isSettled(taskId: number): boolean {
  const { intent, role, done, unsentMessages, openDecisions } = factsOf(get('tasks', taskId))
  return intent === 'start' && role === 'implementer' && !done && unsentMessages === 0 && openDecisions === 0
}

/** Asks before a hook runs that the task changed, unless the person has allowed exactly these versions. */
function askAboutHooks(task: Task, hooks: ChangedHook[]): Finish {
  const subject = JSON.stringify(hooks)
  if (
    hooks.length === 0 ||
    first(ofTask('decisions', task.id).where('granted', '=', true).where('subject', '=', subject))
  )
    return
  const options = [
    {
      label: 'Commit without hooks',
      recommended: true,
      choice: { action: 'capture', hooks: 'skip' } as const,
    },
    { label: 'Run them', choice: { action: 'capture', hooks: 'run' } as const },
  ]
  const why = 'Committing would run them as you. The Changes tab shows what was changed.'
  const detail = hooks.map(({ path }) => path).join('\n')
  const title = 'Run the git hooks that this task changed?'
  return () =>
    void raise(task.id, { kind: 'notice', title, why, detail, options, words: replyBox(task) }, subject)
}

function raiseNoChange(task: Task, earlier?: Candidate): void {
  if (isUnattended(task)) {
    const instruction = 'The work is not done until the files show it.'
    return sendBack(task.id, {
      topic: 'revision',
      title: 'The turn changed no file',
      instruction,
      output: '',
    })
  }
  const own = latest('candidates', task.id) ? undefined : behaviourOf(task).unchanged?.(task)
  if (own) return void raise(task.id, own)
  raise(task.id, {
    kind: 'notice',
    title: earlier ? `Nothing changed since ${shortId(earlier.commit)}` : 'Finished without a change',
    why: earlier
      ? 'The turn ended with the files as they were.'
      : `The files are the same as on ${task.targetBranch}.`,
    options: [
      earlier
        ? { label: 'Review it as it is', choice: { action: 'dismiss' } }
        : { label: 'Accept as done', choice: { action: 'accept' } },
      ...(task.mode === 'manual' ? [{ label: 'Keep working', choice: { action: 'resume' } } as const] : []),
      CANCEL,
    ],
    words: replyBox(task),
  })
}

function recordCandidate(task: Task, found: Omit<Candidate, 'id' | 'number'>): void {
  const number = (latest('candidates', task.id)?.number ?? 0) + 1
  const { id, commit, files } = insert('candidates', { taskId: task.id, number, ...found })
  run(db.updateTable('reviews').set({ stale: true }).where('taskId', '=', task.id))
  update('tasks', task.id, { candidateOpen: true, conflicts: null })
  note(task.id, 'revision', 'Captured revision', { code: shortId(commit), aside: counted(files, 'file') })
  enqueue('verify', task, { candidateId: id })
}

/** Makes a checkpoint of the files and, if the work is finished, commits them as a candidate. */
export const capture: Perform<'capture'> = async ({ taskId, intent }, signal) => {
  const wanted = intent.for !== null && isSettled(taskId)
  const known = findPlace(taskId)
  // A crash may have come between the checkpoint and the discarding.
  const isDue = intent.discard || unsavedTurns(taskId).length > 0
  if (!wanted && !(known && existsSync(known.cwd) && isDue)) return
  // Nothing may write in the worktree while it is committed and checked.
  if (wanted) await endRun(taskId)
  const place = await provideWorktree(taskId, signal)
  const { task, project, cwd, branch, exclude } = place
  const [saved, folder] = await Promise.all([saveWork(place), wanted ? hooksFolder(cwd) : null])
  if (intent.discard) return discardWork(place, saved)
  const before = await measureWork(place, saved, saved.tip)
  const forecast = (): void => enqueue('forecast', { projectId: project.id }, { look: [] })
  if (!wanted || !isSettled(taskId)) return forecast

  const hooks = await changedHooks(cwd, folder, before.base, saved.tree)
  const question = intent.hooks === 'skip' ? undefined : askAboutHooks(task, hooks)
  if (question) return () => (isSettled(taskId) ? question() : undefined)
  const work = { cwd, branch, exclude, message: commitMessage(task), snapshot: saved, mergeFrom: saved.tip }
  const result = await commitWork({ ...work, hooks: folder !== null && intent.hooks !== 'skip', signal })
  if (result.kind !== 'committed') {
    const fault =
      result.kind === 'refused'
        ? { title: 'The work cannot be committed', instruction: 'Put that right.', output: result.reason }
        : {
            title: 'A git hook refused the commit',
            instruction: 'Fix what it reports, and leave the hook as it is.',
            advice: 'Once what it reports is fixed, try again.',
            output: result.output,
          }
    return () =>
      sendBack(taskId, {
        topic: 'revision',
        ...fault,
        options: [{ label: 'Try again', choice: { action: 'capture' } }],
      })
  }

  const { commit, tree } = result
  // A hook may have changed files, and a concluded merge moves the base.
  const same = tree === saved.tree && before.base === saved.tip
  const { base, paths, ...size } = same ? before : await measureWork(place, { head: commit, tree }, saved.tip)
  const earlier = latest('candidates', taskId)
  if (size.files === 0) {
    return () => {
      update('tasks', taskId, { candidateOpen: false })
      if (isSettled(taskId)) raiseNoChange(task)
    }
  }
  if (earlier?.tree === tree && earlier.base === base) {
    return () => {
      update('tasks', taskId, { candidateOpen: true })
      forecast()
      if (intent.for === 'files') enqueue('verify', task, { candidateId: earlier.id })
      else if (isSettled(taskId)) raiseNoChange(task, earlier)
    }
  }
  const [retooled, moveComments] = await Promise.all([
    sensitivePaths(project, base, commit, paths),
    earlier && followComments(project.path, taskId, earlier, { commit, base }),
    pin(project.path, `${refsOf(task, 'candidates')}/${commit}`, commit),
  ])
  const sensitive = [...new Set([...retooled, ...hooks.map(({ path }) => path)])]
  return () => {
    moveComments?.()
    recordCandidate(task, { commit, tree, base, sensitive, ...size })
    forecast()
  }
}
