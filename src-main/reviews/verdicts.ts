import { paragraphs } from '#shared/documents.ts'
import { shortId } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import type { Authority, Review } from '#shared/review.ts'
import { requiresCi, takeBackApproval } from '../github/records.ts'
import { activeOperations, cancel, enqueue } from '../operations/queue.ts'
import { touch } from '../store/feed.ts'
import { get, insert, ofTask, remove, update } from '../store/rows.ts'
import { all, first } from '../store/store.ts'
import { note } from '../tasks/activity.ts'
import { tellAgent, unsentMessages } from '../tasks/messages.ts'
import { latestResults, proofOn, resultsOn } from '../verification/results.ts'
import { commitMessage } from './capture.ts'
import { commentsMissingFrom, sendDraftComments } from './comments.ts'
import { type StoredCandidate, underReview } from './current.ts'

function recordVerdict(
  { taskId, commit }: StoredCandidate,
  verdict: Review['verdict'],
  summary: string,
): void {
  const acknowledged = all(ofTask('criteria', taskId).where('acknowledgedOn', '=', commit)).map(
    ({ text }) => text,
  )
  const review = {
    taskId,
    commit,
    verdict,
    summary,
    acknowledged,
    findings: [],
    stale: false,
    createdAt: Date.now(),
  }
  insert('reviews', { ...review, kind: 'person' })
  update('tasks', taskId, { intent: 'start', fixAttempts: 0 })
  cancel(activeOperations(taskId).filter(({ kind }) => kind === 'opinion'))
  touch(taskId)
}

function requestText(commit: string, request: string): string {
  return `Changes were requested on ${shortId(commit)}.\n\n${request}`
}

export function requestChanges(taskId: number, commit: string, text: string): void {
  const candidate = underReview(taskId, commit)
  const request = paragraphs(text, sendDraftComments(taskId))
  const { mode, spendLimitUsd } = get('tasks', taskId)
  if (!request && mode === 'agent') throw new Problem('Say what should change, or comment on a line.')
  recordVerdict(candidate, 'changes_requested', text)
  takeBackApproval(taskId)
  // A night's branch has a limit of nothing, which holds only until a person asks for work.
  update('tasks', taskId, { candidateOpen: false, spendLimitUsd: spendLimitUsd || null })
  note(taskId, 'review', 'You requested changes to', {
    code: shortId(commit),
    detail: mode === 'manual' ? request : undefined,
  })
  if (mode === 'agent') tellAgent(taskId, 'person', requestText(commit, request))
}

/** An agent that takes over is told of requested changes that no message holds, once the person resumes the task. */
export function passOnRequest(taskId: number): void {
  const { candidateOpen, intent } = get('tasks', taskId)
  const review = first(ofTask('reviews', taskId).where('kind', '=', 'person').orderBy('id', 'desc').limit(1))
  if (candidateOpen || review?.verdict !== 'changes_requested' || review.stale) return
  const { commit, summary } = review
  const messages = all(ofTask('messages', taskId).where('from', '=', 'person'))
  const isTold = messages.some(({ text }) => text.startsWith(requestText(commit, summary.trim())))
  const request = paragraphs(!isTold && summary, commentsMissingFrom(taskId, messages))
  if (!request) return
  tellAgent(taskId, 'person', requestText(commit, request))
  update('tasks', taskId, { intent: intent === 'start' ? 'stop' : intent })
}

/** The only way into the landing queue. */
export function queueLanding({ id: candidateId, taskId }: StoredCandidate, authority: Authority): void {
  const task = get('tasks', taskId)
  const { id } = insert('landings', { taskId, candidateId, authority, message: commitMessage(task) })
  enqueue('land', task, { landingId: id })
}

/** Why the candidate may not reach the base without a person, or null if it may. */
export function heldBecause({ taskId, tree, sensitive }: StoredCandidate): string | null {
  const task = get('tasks', taskId)
  const { checks } = get('projects', task.projectId).settings
  if (sensitive.length > 0) return 'It changes check scripts, test configuration, hooks or agent settings.'
  // Such a pull request is merged only on green CI.
  if (requiresCi(task) && proofOn(taskId, tree, checks) === 'none') return null
  if (
    !latestResults(checks, resultsOn(taskId, tree)).some(
      ({ required, state }) => required && state === 'passed',
    )
  ) {
    return 'No required check has passed on it.'
  }
  return proofOn(taskId, tree, checks) === 'passed' ? null : 'Not all of its required checks have passed.'
}

export function landIfUnheld(candidate: StoredCandidate, by: 'agent' | 'gate'): void {
  const reason = heldBecause(candidate)
  if (reason) note(candidate.taskId, 'review', `It waits for your review. ${reason}`, { tone: 'warn' })
  else queueLanding(candidate, { by, override: null })
}

export function approve(taskId: number, commit: string, reason: string | undefined): void {
  const candidate = underReview(taskId, commit)
  const red =
    proofOn(taskId, candidate.tree, get('projects', get('tasks', taskId).projectId).settings.checks) ===
    'failed'
  if (red && !reason)
    throw new Problem('A required check failed on this revision. To land it anyway, give a reason.')
  // A Stop can leave these, and the agent would get them in place of the landing.
  for (const { id, from } of unsentMessages(taskId)) {
    if (from === 'person')
      throw new Problem('A message of yours waits for the agent. Take it back, or request changes.')
    remove('messages', id)
  }
  const override = (red && reason) || null
  recordVerdict(candidate, 'approved', override ?? '')
  const text = override ? 'You overrode the failed checks and approved' : 'You approved'
  note(taskId, 'review', text, {
    code: shortId(commit),
    detail: override ?? undefined,
    tone: override ? 'warn' : undefined,
  })
  queueLanding(candidate, { by: 'person', override })
}
