import type { Parsed } from '#shared/contract/index.ts'
import { Problem } from '#shared/problem.ts'
import { raise } from '../decisions/decisions.ts'
import { find } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import type { Task } from '../store/tables.ts'
import { createTask } from '../tasks/edit.ts'
import type { Caller } from './tool.ts'

/** An agent in a loop must not bury the inbox. */
const MAX_WAITING = 20

/** The Decision belongs to the new task, so it holds that task back and leaves the proposer free. */
export function proposeTask(
  { projectId, taskId }: Caller,
  draft: Pick<Parsed<'task.add'>, 'title' | 'goal' | 'criteria' | 'after'>,
): Task {
  const subject = `proposed by ${projectId}/${taskId}`
  const waiting = db.selectFrom('decisions').select('id').where('resolvedAt', 'is', null)
  if (all(waiting.where('subject', '=', subject)).length >= MAX_WAITING)
    throw new Problem(
      `${MAX_WAITING} of your proposals already wait for the person. Propose no more for now.`,
    )
  const origin = find('tasks', taskId)
  const task = createTask(projectId, { ...draft, involvement: 'standard', start: false })
  raise(
    task.id,
    {
      kind: 'notice',
      title: 'Keep this proposed task?',
      why: `${origin ? `The agent of #${origin.number}` : 'An MCP client'} proposed it. Nothing runs until you start it.`,
      options: [
        { label: 'Add to To do', choice: { action: 'dismiss' } },
        { label: 'Drop it', choice: { action: 'cancel' } },
      ],
    },
    subject,
  )
  return task
}
