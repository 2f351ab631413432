import { sql } from 'kysely'
import type { TaskSummary } from '#shared/task.ts'
import { listed } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import type { Task } from '../store/tables.ts'

type Identified = Pick<Task, 'id'>

const SUMMARIES = db.selectFrom('tasks').select([
  'id',
  'number',
  'title',
  'status',
  'goal',
  sql<string>`(select json_group_array(text order by id) from criteria where taskId = tasks.id)`.as(
    'criteria',
  ),
  sql<string>`(select json_group_array(earlier.number order by earlier.number) from dependencies
    join tasks as earlier on earlier.id = afterId where taskId = tasks.id)`.as('after'),
  'branch',
  sql<string | null>`(select path from worktrees
    where taskId = tasks.id and state = 'ready' and tasks.baseCommit is not null)`.as('worktree'),
  sql<string | null>`(select "commit" from candidates
    where taskId = tasks.id and tasks.baseCommit is not null order by id desc limit 1)`.as('candidate'),
])

/** What scripts and agents are told of tasks, in the order of their numbers. */
export function summariesOf(tasks: Identified[]): TaskSummary[] {
  const ids = listed(tasks.map(({ id }) => id))
  return all(SUMMARIES.where('id', 'in', ids).orderBy('number')).map((row) => ({
    ...row,
    criteria: JSON.parse(row.criteria) as string[],
    after: JSON.parse(row.after) as number[],
  }))
}

export function summaryOf(task: Identified): TaskSummary {
  return summariesOf([task])[0] as TaskSummary
}
