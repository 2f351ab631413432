import { duration, shortId } from '#shared/format.ts'
import type { Candidate } from '#shared/review.ts'
import { resultOf } from '#shared/verification.ts'
import { raise, replyBox } from '../decisions/decisions.ts'
import { provideWorktree } from '../environments/prepare.ts'
import { rerunSetup } from '../environments/rerun.ts'
import { placeOf } from '../environments/worktrees.ts'
import { claimCandidate } from '../github/claim.ts'
import type { Perform } from '../operations/queue.ts'
import { hasHandEdits, isCurrent, recapture, type StoredCandidate } from '../reviews/current.ts'
import { askAgentReviewer } from '../reviews/opinion.ts'
import { get } from '../store/rows.ts'
import type { Task } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { behaviourOf, parentOf } from '../tasks/behaviour.ts'
import { type Fault, sendBack } from '../tasks/sendBack.ts'
import { checkBase, runChecks } from './checks.ts'
import { isRed, proofOn, type Result, resultsOn } from './results.ts'

export function faultOf(red: Result[], where: string): Fault {
  return {
    topic: 'check',
    title: `Check failed: ${red.map(({ name }) => name).join(', ')} on ${where}`,
    instruction: 'Fix the cause, and do not weaken the check.',
    advice: 'The check is required. Once the cause is fixed, choose Ready for review to run it again.',
    output: red.map(({ command, output }) => `$ ${command}\n${output}`).join('\n\n'),
    options: [{ label: 'Review it anyway', choice: { action: 'dismiss' } }],
  }
}

function noteResults(taskId: number, { commit }: Candidate, results: Result[]): void {
  for (const { name, state, output, durationMs } of results) {
    const shown = { code: shortId(commit), aside: duration(durationMs ?? 0) }
    if (state === 'passed') note(taskId, 'check', `Check passed: ${name} on`, { ...shown, tone: 'pass' })
    if (state === 'failed')
      note(taskId, 'check', `Check failed: ${name} on`, { ...shown, tone: 'warn', detail: output })
  }
}

function raiseVoid(task: Task, { name, output }: Result): void {
  raise(task.id, {
    kind: 'notice',
    title: `The files changed while ${name} ran`,
    why: 'Its result says nothing about the revision. If the check itself writes them, they belong in .gitignore.',
    detail: output,
    options: [{ label: 'Take the changes and check again', choice: { action: 'capture' } }],
    words: replyBox(task),
  })
}

/** Hands a candidate with no failed required check to whatever may take it further without a person. */
export function afterChecks(candidate: StoredCandidate): void {
  const task = get('tasks', candidate.taskId)
  const parent = parentOf(task)
  const proof = proofOn(task.id, candidate.tree, get('projects', task.projectId).settings.checks)
  if (task.intent !== 'start' || proof === 'failed' || proof === 'unchecked' || claimCandidate(candidate))
    return
  if (parent) behaviourOf(parent).childChecked?.(parent, candidate)
  else if (task.kind === 'task') askAgentReviewer(candidate)
  else behaviourOf(task).checked?.(task, candidate)
}

/** Runs the project's checks on a candidate, in the task's worktree, and acts on what they say. */
export const verify: Perform<'verify'> = async ({ taskId, intent: { candidateId, again } }, signal) => {
  const candidate = get('candidates', candidateId)
  const { commit, tree, base } = candidate
  const task = get('tasks', taskId)
  const project = get('projects', task.projectId)
  const known = resultsOn(taskId, tree)
  const checks = project.settings.checks.filter((check) =>
    again ? again === true || again === check.name : resultOf(check, known)?.state !== 'passed',
  )
  // A capture that was too far on to be stopped asks for this all the same.
  if (!isCurrent(candidate) || (task.intent !== 'start' && !again)) return
  // A person who ran a check again sees the result, and decides what follows.
  const goOn = (): void => (again ? undefined : afterChecks(candidate))
  if (checks.length === 0) return goOn

  const place = await provideWorktree(taskId, signal)
  if (await hasHandEdits(place, candidate)) return () => recapture(taskId)
  if ((await rerunSetup(place, commit, signal)) && (await hasHandEdits(placeOf(taskId), candidate)))
    return () => recapture(taskId)
  const { cwd, exclude, target } = placeOf(taskId)
  const on = {
    projectId: project.id,
    taskId,
    subject: 'candidate',
    commit,
    tree,
    base,
    cwd,
    exclude,
  } as const
  const results = await runChecks(checks, on, signal)
  const voided = results.find(({ state }) => state === 'void')
  const red = again || voided ? [] : results.filter(isRed)
  const failing = checks.filter((check) => resultOf(check, red))
  const onBase =
    failing.length > 0 && isCurrent(candidate) ? await checkBase(project, taskId, base, failing, signal) : []
  const inherited = onBase.filter(isRed).map(({ name }) => name)

  return () => {
    noteResults(
      taskId,
      candidate,
      results.filter((result) => !red.includes(result)),
    )
    if (!isCurrent(candidate)) return
    if (voided) return raiseVoid(task, voided)
    if (red.length === 0) return goOn()
    const notTheAgents =
      inherited.length > 0
        ? `${inherited.join(', ')} fails on ${target} too, without this task's changes.`
        : undefined
    sendBack(taskId, { ...faultOf(red, shortId(commit)), notTheAgents })
  }
}
