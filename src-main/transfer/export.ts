import { sql } from 'kysely'
import Papa from 'papaparse'
import type { TaskSummary } from '#shared/task.ts'
import { inSlices, pagesOf } from '../store/slices.ts'
import { db } from '../store/store.ts'
import { summariesOf } from '../tasks/summary.ts'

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

function timeOf(at: number | null): string | null {
  return at === null ? null : new Date(at).toISOString()
}

export async function exportTasks(projectId: number, format: 'csv' | 'json'): Promise<string> {
  const cards = db
    .selectFrom('tasks')
    .select(['id', 'number', 'landedCommit', 'createdAt', 'doneAt'])
    .select(sql<string | null>`(select key from entries where entries.id = featureId)`.as('feature'))
    .where('projectId', '=', projectId)
    .where('kind', '=', 'task')
  const parts: string[] = []
  // Papa's own pattern misses a formula that has a line break in it.
  const options = { header: false, columns: FIELDS, escapeFormulae: /^[=+\-@\t\r]/ }
  await inSlices(pagesOf(cards, 'number'), (page) => {
    const summaries = summariesOf(page)
    const tasks = page.map(({ createdAt, doneAt, ...task }, at) => ({
      ...(summaries[at] as TaskSummary),
      ...task,
      createdAt: timeOf(createdAt),
      doneAt: timeOf(doneAt),
    }))
    if (format === 'json') return void parts.push(...tasks.map((task) => JSON.stringify(task, FIELDS)))
    const rows = tasks.map((task) => ({
      ...task,
      criteria: task.criteria.join('\n'),
      after: task.after.join(' '),
    }))
    parts.push(Papa.unparse(rows, options))
  })
  // The byte order mark is how Excel knows UTF-8.
  return format === 'json'
    ? `[\n${parts.join(',\n')}\n]\n`
    : `\uFEFF${[FIELDS.join(), ...parts].join('\r\n')}\r\n`
}
