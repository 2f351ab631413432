import { Problem } from '#shared/problem.ts'
import { raise, withdraw } from '../decisions/decisions.ts'
import { touch } from '../store/feed.ts'
import { insert, latest, ofTask, update } from '../store/rows.ts'
import { all, db, first } from '../store/store.ts'
import type { DecisionRecord, Rows, Task } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { tellAgent } from '../tasks/messages.ts'

type Revision = Rows['planRevisions']

const isAboutPlan = ({ request }: DecisionRecord): boolean => request.kind === 'plan'

export function latestPlan(taskId: number): Revision | undefined {
  return latest('planRevisions', taskId)
}

/** An approval holds for one exact revision, so a newer one leaves the task without. */
export function approvedPlan(taskId: number): Revision | undefined {
  const revision = latestPlan(taskId)
  return revision?.approvedAt ? revision : undefined
}

/** The agent may not edit until a plan is approved. */
export function needsPlan(task: Task): boolean {
  const wanted =
    task.involvement === 'guided' || task.planFirst || first(ofTask('planRevisions', task.id).limit(1))
  return Boolean(wanted) && !approvedPlan(task.id)
}

export function proposePlan(task: Task, author: Revision['author'], markdown: string): void {
  const number = (latestPlan(task.id)?.number ?? 0) + 1
  const revision = insert('planRevisions', {
    taskId: task.id,
    number,
    author,
    markdown,
    createdAt: Date.now(),
  })
  withdraw(task.id, 'A newer revision replaced it', isAboutPlan)
  note(task.id, 'plan', `${author === 'agent' ? 'The agent' : 'You'} wrote revision ${number} of the plan`)
  touch(task.id)
  if (author === 'person' && task.intent !== 'start') return
  raise(task.id, {
    kind: 'plan',
    title: `Approve revision ${number} of the plan?`,
    why: 'No file is edited until you approve a plan.',
    options: [{ label: 'Approve the plan', choice: { action: 'approve_plan', revisionId: revision.id } }],
    words: { placeholder: 'Ask for changes to the plan…', choice: { action: 'reply' } },
  })
}

export function approvePlan(taskId: number, revisionId: number): void {
  const revision = latestPlan(taskId)
  if (revision?.id !== revisionId)
    throw new Problem('There is a newer revision of the plan. Read that one first.')
  if (revision.approvedAt) throw new Problem('This revision is approved already.')
  update('planRevisions', revisionId, { approvedAt: Date.now() })
  tellAgent(
    taskId,
    'forge',
    `Revision ${revision.number} of the plan is approved. Carry it out.\n\n${revision.markdown}`,
  )
}

/** Marks the task's unsent comments as sent, and gives them as text for the agent. */
export function sendPlanComments(taskId: number): string {
  const revisions = db.selectFrom('planRevisions').select('id').where('taskId', '=', taskId)
  const comments = all(
    db.selectFrom('planComments').selectAll().where('revisionId', 'in', revisions).where('sent', '=', false),
  )
  for (const { id } of comments) update('planComments', id, { sent: true })
  return comments
    .map(({ quote, body }) => (quote ? `${quote.replaceAll(/^/gm, '> ')}\n${body}` : body))
    .join('\n\n')
}
