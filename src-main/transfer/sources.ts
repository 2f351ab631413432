import type { Parsed } from '#shared/contract/index.ts'
import { goalText, paragraphs } from '#shared/documents.ts'
import { parsePlan } from '#shared/planText.ts'
import { Problem } from '#shared/problem.ts'
import { splitPrompt } from '#shared/task.ts'
import { listOpenIssues } from '../github/issues.ts'
import { get } from '../store/rows.ts'
import type { IncomingTask } from './incoming.ts'
import { looksLikeTable, readTable } from './table.ts'

type Reading = { tasks: IncomingTask[]; notes: string[] }

const UNLINKED = { source: '', label: '', criteria: [], after: [], closed: false }

function readList(text: string): Reading {
  const lines = text.split(/\r\n?|\n/).filter((line) => line.trim())
  const { tasks, overview } = parsePlan(text)
  if (!lines.some((line) => /^\s*(#{1,6}|[-*+•]|\d+[.)]|\[[ xX]?\])\s/.test(line))) {
    return { tasks: lines.map((line) => ({ ...UNLINKED, ...splitPrompt(line) })), notes: [] }
  }
  return {
    tasks: tasks.map((task, at) => ({
      ...UNLINKED,
      label: String(at + 1),
      title: task.title,
      goal: goalText(task),
      criteria: task.criteria,
      after: task.after.map(String),
      closed: task.done,
    })),
    notes: overview ? [`This text belongs to no task, and is left out: ${overview.slice(0, 300)}`] : [],
  }
}

export async function readSource(
  { projectId, source }: Parsed<'import.preview'>,
  signal: AbortSignal,
): Promise<Reading> {
  if (source.kind === 'github') {
    const issues = await listOpenIssues(get('projects', projectId), signal)
    const tasks = issues.map(({ title: typed, body, url }) => {
      const { title, goal } = splitPrompt(typed)
      return { ...UNLINKED, source: url, title, goal: paragraphs(goal, body.trim(), `From ${url}`) }
    })
    return { tasks, notes: ['Anyone can write an issue. Read a task before you give it to an agent.'] }
  }
  if (/\.json$/i.test(source.name)) throw new Problem('JSON cannot be imported. Export the tasks as CSV.')
  const isTable =
    /\.[ct]sv$/i.test(source.name) || (!/\.(md|markdown)$/i.test(source.name) && looksLikeTable(source.text))
  return isTable ? readTable(source.text) : readList(source.text)
}
