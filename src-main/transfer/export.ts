import { sql } from 'kysely'
import Papa from 'papaparse'
import type { Parsed } from '#shared/contract/index.ts'
import type { ExportPage } from '#shared/export.ts'
import type { TaskSummary } from '#shared/task.ts'
import { all, db } from '../store/store.ts'
import { summariesOf } from '../tasks/summary.ts'

const PAGE = 250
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

export function exportPage({ projectId, format, afterNumber }: Parsed<'export.tasks'>): ExportPage {
  const cards = db
    .selectFrom('tasks')
    .select(['id', 'number', 'landedCommit', 'createdAt', 'doneAt'])
    .select(sql<string | null>`(select key from entries where entries.id = featureId)`.as('feature'))
    .where('projectId', '=', projectId)
    .where('kind', '=', 'task')
  const page = all(cards.where('number', '>', afterNumber).orderBy('number').limit(PAGE))
  const summaries = summariesOf(page)
  const tasks = page.map(({ createdAt, doneAt, ...task }, at) => ({
    ...(summaries[at] as TaskSummary),
    ...task,
    createdAt: timeOf(createdAt),
    doneAt: timeOf(doneAt),
  }))
  const last = page.at(-1)?.number ?? null
  const isFirst = afterNumber === 0
  if (format === 'json') {
    const items = tasks.map(
      (task, at) => `${isFirst && at === 0 ? '' : ','}\n${JSON.stringify(task, FIELDS)}`,
    )
    return { text: (isFirst ? '[' : '') + (last ? items.join('') : '\n]\n'), last }
  }
  const rows = tasks.map((task) => ({
    ...task,
    criteria: task.criteria.join('\n'),
    after: task.after.join(' '),
  }))
  // Papa's own pattern misses a formula that has a line break in it.
  const options = { header: false, columns: FIELDS, escapeFormulae: /^[=+\-@\t\r]/ }
  // The byte order mark is how Excel knows UTF-8.
  const header = isFirst ? `\uFEFF${FIELDS.join()}\r\n` : ''
  return { text: header + (last ? `${Papa.unparse(rows, options)}\r\n` : ''), last }
}
