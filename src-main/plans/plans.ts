import { paragraphs } from '#shared/documents.ts'
import { type Subject, SUBJECT_NAMES } from '#shared/plan.ts'
import { Problem } from '#shared/problem.ts'
import { raise, withdraw } from '../decisions/decisions.ts'
import { touch } from '../store/feed.ts'
import { get, insert, latest, ofTask, update } from '../store/rows.ts'
import { all, db, first } from '../store/store.ts'
import type { Rows, Task } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { behaviourOf } from '../tasks/behaviour.ts'
import { tellAgent } from '../tasks/messages.ts'

export type Revision = Rows['planRevisions']

export function latestPlan(taskId: number, subject: Subject = 'plan'): Revision | undefined {
  return first(ofTask('planRevisions', taskId).where('subject', '=', subject).orderBy('id', 'desc').limit(1))
}

/** An approval holds for one exact revision, so a newer one leaves the task without. */
export function approvedPlan(taskId: number, subject: Subject = 'plan'): Revision | undefined {
  const revision = latestPlan(taskId, subject)
  return revision?.approvedAt ? revision : undefined
}

/** The agent may not edit until a plan is approved. */
export function needsPlan(task: Task): boolean {
  const wanted = task.involvement === 'guided' || task.planFirst || latestPlan(task.id) !== undefined
  return wanted && !approvedPlan(task.id)
}

export function addRevision(
  taskId: number,
  draft: Pick<Revision, 'subject' | 'author' | 'markdown'> & Partial<Pick<Revision, 'content'>>,
): Revision {
  const { subject, author } = draft
  const number = (latestPlan(taskId, subject)?.number ?? 0) + 1
  withdraw(taskId, 'A newer revision replaced it', ({ request }) => request.kind === 'plan')
  note(
    taskId,
    'plan',
    `${author === 'agent' ? 'The agent' : 'You'} wrote revision ${number} of the ${SUBJECT_NAMES[subject]}`,
  )
  touch(taskId)
  return insert('planRevisions', { ...draft, taskId, number, createdAt: Date.now() })
}

/** Opens the gate at which a person approves this exact revision, or says what should change. */
export function askForApproval({ id, taskId, number, subject }: Revision, why: string): Rows['decisions'] {
  const name = SUBJECT_NAMES[subject]
  return raise(taskId, {
    kind: 'plan',
    title: `Approve revision ${number} of the ${name}?`,
    why,
    options: [{ label: `Approve the ${name}`, choice: { action: 'approve_plan', revisionId: id } }],
    words: { placeholder: `Ask for changes to the ${name}…`, choice: { action: 'reply' } },
  })
}

/** Opens again the gate that a Stop closed, unless the agent has had a turn since. Says whether it did. */
export function reopenGate(taskId: number): boolean {
  const [gate, revision] = [latest('decisions', taskId), latest('planRevisions', taskId)]
  if (gate?.request.kind !== 'plan' || gate.resolution?.by !== 'withdrawn' || revision?.approvedAt !== null)
    return false
  if ((latest('turns', taskId)?.startedAt ?? 0) > gate.createdAt) return false
  askForApproval(revision, gate.request.why)
  return true
}

export function proposePlan(task: Task, author: Revision['author'], markdown: string): void {
  const revision = addRevision(task.id, { subject: 'plan', author, markdown })
  if (author === 'agent' || task.intent === 'start')
    askForApproval(revision, 'No file is edited until you approve a plan.')
}

export function approvePlan(revisionId: number): void {
  const revision = get('planRevisions', revisionId)
  const { taskId, subject, number, markdown } = revision
  if (latestPlan(taskId, subject)?.id !== revisionId) {
    throw new Problem(`There is a newer revision of the ${SUBJECT_NAMES[subject]}. Read that one first.`)
  }
  if (revision.approvedAt) throw new Problem('This revision is approved already.')
  update('planRevisions', revisionId, { approvedAt: Date.now() })
  if (subject === 'plan')
    return tellAgent(
      taskId,
      'forge',
      `Revision ${number} of the plan is approved. Carry it out.\n\n${markdown}`,
    )
  const task = get('tasks', taskId)
  behaviourOf(task).approved?.(task, revision)
}

/** Marks the task's unsent comments as sent, and gives them as text for the agent. */
function sendPlanComments(taskId: number): string {
  const revisions = db.selectFrom('planRevisions').select('id').where('taskId', '=', taskId)
  const comments = all(
    db.selectFrom('planComments').selectAll().where('revisionId', 'in', revisions).where('sent', '=', false),
  )
  for (const { id } of comments) update('planComments', id, { sent: true })
  return comments
    .map(({ quote, body }) => (quote ? `${quote.replaceAll(/^/gm, '> ')}\n${body}` : body))
    .join('\n\n')
}

/** Asks the agent for a new revision of the newest document, with the person's words, comments and own edit. */
export function requestRevision(taskId: number, words: string): void {
  const request = paragraphs(words, sendPlanComments(taskId))
  if (!request) throw new Problem('Say what should change, or comment on a passage.')
  const revision = latest('planRevisions', taskId)
  const own =
    revision?.author === 'person' ? `\n\nThe person edited it, and it now reads:\n\n${revision.markdown}` : ''
  tellAgent(taskId, 'person', `Revise the ${SUBJECT_NAMES[revision?.subject ?? 'plan']}.\n\n${request}${own}`)
}
