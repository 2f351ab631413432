import Papa from 'papaparse'
import type { TaskSummary } from '#shared/task.ts'
import { find } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import { summaryOf } from '../tasks/detail.ts'
import { inSlices } from '../tree/slices.ts'

const PAGE = 500
const FIELDS = [
  'number',
  'title',
  'status',
  'goal',
  'criteria',
  'after',
  'feature',
  'branch',
  'landedCommit',
  'createdAt',
  'doneAt',
]

type Exported = Omit<TaskSummary, 'id' | 'worktree' | 'candidate'> &
  Record<'feature' | 'landedCommit' | 'createdAt' | 'doneAt', string | null>

function* exported(projectId: number): Generator<Exported> {
  const cards = db
    .selectFrom('tasks')
    .selectAll()
    .where('projectId', '=', projectId)
    .where('kind', '=', 'task')
  const time = (at: number | null): string | null => (at === null ? null : new Date(at).toISOString())
  for (let last = 0, more = true; more;) {
    const page = all(cards.where('number', '>', last).orderBy('number').limit(PAGE))
    more = page.length === PAGE
    for (const task of page) {
      const { number, title, status, goal, criteria, after, branch } = summaryOf(task)
      const feature = find('entries', task.featureId)?.key ?? null
      last = number
      yield {
        number,
        title,
        status,
        goal,
        criteria,
        after,
        feature,
        branch,
        landedCommit: task.landedCommit,
        createdAt: time(task.createdAt),
        doneAt: time(task.doneAt),
      }
    }
  }
}

export async function exportTasks(projectId: number, format: 'csv' | 'json'): Promise<string> {
  const parts: string[] = []
  // Papa's own pattern misses a formula that has a line break in it.
  const options = { header: false, columns: FIELDS, escapeFormulae: /^[=+\-@\t\r]/ }
  await inSlices(exported(projectId), (task) => {
    const row = { ...task, criteria: task.criteria.join('\n'), after: task.after.join(' ') }
    parts.push(format === 'json' ? JSON.stringify(task) : Papa.unparse([row], options))
  })
  // The byte order mark is how Excel knows UTF-8.
  return format === 'json'
    ? `[\n${parts.join(',\n')}\n]\n`
    : `\uFEFF${[FIELDS.join(), ...parts].join('\r\n')}\r\n`
}
