import type { Instance } from '#shared/agent.ts'
import { paragraphs } from '#shared/documents.ts'
import { shortId } from '#shared/format.ts'
import { awaitsReview } from '#shared/rules.ts'
import { instanceOf, isStructured, shortNameOf } from '../agents/instances.ts'
import { taskText } from '../agents/prompt.ts'
import { enqueue, type Perform } from '../operations/queue.ts'
import { get, insert, latest } from '../store/rows.ts'
import { note, record } from '../tasks/activity.ts'
import { factsOf } from '../tasks/facts.ts'
import { type Fault, sendBack } from '../tasks/sendBack.ts'
import { isOverLimit } from '../tasks/spending.ts'
import { isCurrent, type StoredCandidate } from './current.ts'
import { diffForPrompt, judgeCommit, type Verdict, verdictText } from './judge.ts'
import { heldBecause, landIfUnheld } from './verdicts.ts'

const INSTRUCTION =
  "You are reviewing another agent's work on the task below. It is checked out in this folder: read what you need, and change nothing. Judge whether it meets the task, and its quality, security and design. Look for bugs and weakened tests."

/** Why no agent reviewer can take an Autonomous task further, or null if one can. */
export function needsPersonBecause(candidate: StoredCandidate): string | null {
  const task = get('tasks', candidate.taskId)
  const instance = instanceOf(task)
  if (isOverLimit(task)) return 'The spending limit leaves nothing for an agent to review it.'
  return heldBecause(candidate) ?? (instance && isStructured(instance) ? null : 'Its agent cannot review.')
}

/** An Autonomous task goes to an agent reviewer once its checks have passed. */
export function askAgentReviewer(candidate: StoredCandidate): void {
  const task = get('tasks', candidate.taskId)
  const instance = instanceOf(task)
  if (task.involvement !== 'autonomous' || !instance || needsPersonBecause(candidate)) return
  enqueue('opinion', task, { candidateId: candidate.id, instanceId: instance.id, mayLand: true })
}

export async function reviewCandidate(
  candidate: StoredCandidate,
  instance: Instance,
  signal: AbortSignal,
): Promise<Verdict> {
  const task = get('tasks', candidate.taskId)
  const prompt = paragraphs(INSTRUCTION, taskText(task), await diffForPrompt(candidate))
  return judgeCommit({ task, role: 'reviewer', instance, commit: candidate.commit, prompt }, signal)
}

export function recordOpinion(
  { id, taskId, commit }: StoredCandidate,
  instance: Instance,
  { approved, summary, findings }: Verdict,
  taskEdited: boolean,
): void {
  const reviewer = shortNameOf(instance)
  const stale = taskEdited || latest('candidates', taskId)?.id !== id
  const review = {
    taskId,
    reviewer,
    commit,
    stale,
    summary,
    findings,
    acknowledged: [],
    createdAt: Date.now(),
  }
  insert('reviews', { ...review, kind: 'agent', verdict: approved ? 'approved' : 'changes_requested' })
  note(taskId, 'review', `${reviewer} gave a second opinion on`, {
    code: shortId(commit),
    aside: approved ? 'approves' : 'asks for changes',
  })
  record(taskId, { type: 'text', agent: reviewer, text: summary, thought: false })
}

export function rejection(title: string, verdict: Verdict): Fault {
  const options = [{ label: 'Review it myself', choice: { action: 'dismiss' } as const }]
  return {
    topic: 'review',
    title,
    instruction: 'Deal with its findings.',
    output: verdictText(verdict),
    options,
  }
}

export const secondOpinion: Perform<'opinion'> = async ({ taskId, intent }, signal) => {
  const candidate = get('candidates', intent.candidateId)
  const instance = get('instances', intent.instanceId)
  const told = taskText(get('tasks', taskId))
  const verdict = await reviewCandidate(candidate, instance, signal)
  return () => {
    const task = get('tasks', taskId)
    const edited = taskText(task) !== told
    recordOpinion(candidate, instance, verdict, edited)
    if (
      !intent.mayLand ||
      task.intent !== 'start' ||
      task.involvement !== 'autonomous' ||
      !isCurrent(candidate) ||
      !awaitsReview(factsOf(task))
    )
      return
    if (edited) askAgentReviewer(candidate)
    else if (verdict.approved) landIfUnheld(candidate, 'agent')
    else sendBack(taskId, rejection('The agent reviewer asked for changes', verdict))
  }
}
