import type { Parsed } from '#shared/contract/index.ts'
import { goalText, paragraphs } from '#shared/documents.ts'
import { type ParsedPlan, parsePlan } from '#shared/planText.ts'
import { Problem } from '#shared/problem.ts'
import { splitPrompt } from '#shared/task.ts'
import { listOpenIssues } from '../github/issues.ts'
import { get } from '../store/rows.ts'
import type { IncomingTask } from './incoming.ts'
import { looksLikeTable, readTable } from './table.ts'

type Reading = { tasks: IncomingTask[]; notes: string[] }

const UNLINKED = { source: '', label: '', criteria: [], after: [], closed: false }

const HEADING = /^\s*#{1,6}\s/
const ITEM = /^\s*([-*+•]|\d+[.)]|\[[ xX]?\])\s/
const CHECKBOX = /^([-*+]\s+)?\[[ xX]?\]\s/
const NUMBERED_HEADING = /^#+\s+\W*((task|step|phase)\s+#?)?\d/i

/** A task on each line, with here and there a bullet that belongs to the line above it. */
function isByLines(lines: string[]): boolean {
  if (lines.some((line) => HEADING.test(line))) return false
  const items = lines.filter((line) => ITEM.test(line)).length
  const isBare = (line = ''): boolean => /^\S/.test(line) && !ITEM.test(line)
  const goesOn = lines.some((line, at) => ITEM.test(line) && isBare(lines[at + 1]))
  return items === 0 || (isBare(lines[0]) && goesOn && lines.filter(isBare).length > items)
}

function tasksByLine(lines: string[]): IncomingTask[] {
  const prompts: string[][] = []
  for (const line of lines) {
    if (ITEM.test(line)) prompts.at(-1)?.push(line)
    else prompts.push([line])
  }
  return prompts.map((prompt) => ({ ...UNLINKED, ...splitPrompt(prompt.join('\n')) }))
}

/** Headings that hold nothing but a checklist are its sections, and no tasks. */
function planOf(text: string, lines: string[]): ParsedPlan {
  const plan = parsePlan(text)
  const isChecklist =
    lines.some((line) => CHECKBOX.test(line)) &&
    !lines.some((line) => NUMBERED_HEADING.test(line)) &&
    plan.tasks.every(({ goal, criteria }) => !goal && criteria.length === 0)
  return plan.split === 'headings' && isChecklist ? parsePlan(text, 'items') : plan
}

function readList(text: string, lines: string[]): Reading {
  const filled = lines.filter((line) => line.trim())
  if (isByLines(lines)) return { tasks: tasksByLine(filled), notes: [] }
  const { tasks, overview, split } = planOf(text, lines)
  const hasSteps = split === 'headings' && tasks.some(({ actionItems }) => actionItems.length > 0)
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
    notes: [
      hasSteps &&
        'Each heading is a task, with its list as steps. To make each item a task, delete the headings.',
      overview && `This text belongs to no task, and is left out: ${overview.slice(0, 300)}`,
    ].flatMap((note) => note || []),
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
  const { name, text } = source
  if (/\.[ct]sv$/i.test(name)) return readTable(text)
  const lines = text.trim().split(/\r\n?|\n/)
  // A Markdown file may have a table among its tasks.
  const mayBeTable = !/\.(md|markdown)$/i.test(name) || lines.every((line) => /^\s*([|#]|$)/.test(line))
  return mayBeTable && looksLikeTable(text) ? readTable(text) : readList(text, lines)
}
