import type { Parsed } from '#shared/contract/index.ts'
import type { ImportPreview, IncomingTask } from '#shared/contract/transfer.ts'
import { goalText, paragraphs } from '#shared/documents.ts'
import { parsePlan } from '#shared/planText.ts'
import { Problem } from '#shared/problem.ts'
import { splitPrompt } from '#shared/task.ts'
import { listOpenIssues } from '../github/issues.ts'
import { get, update } from '../store/rows.ts'
import { inSlices, pagesOf } from '../store/slices.ts'
import { db } from '../store/store.ts'
import { createTask, editTask, waitsFor } from '../tasks/edit.ts'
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

async function read({ projectId, source }: Parsed<'import.preview'>, signal: AbortSignal): Promise<Reading> {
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

type Known = { id: number; number: number }

interface Recogniser {
  find(task: IncomingTask): Known | undefined
  add(task: Pick<IncomingTask, 'title' | 'goal'> & { source: string | null }, as: Known): void
}

/** Knows a task by its id at its source, or else by its words. */
async function recogniser(projectId: number): Promise<Recogniser> {
  const known = new Map<string, Known & { source: string | null }>()
  const words = ({ title, goal }: Pick<IncomingTask, 'title' | 'goal'>): string =>
    `${title}\0${goal}`.normalize().toLowerCase().replaceAll(/\s+/g, ' ')
  const add: Recogniser['add'] = (task, { id, number }) => {
    for (const key of [task.source, words(task)]) if (key) known.set(key, { id, number, source: task.source })
  }
  const tasks = db
    .selectFrom('tasks')
    .select(['id', 'number', 'title', 'goal', 'source'])
    .where('projectId', '=', projectId)
  await inSlices(pagesOf(tasks.where('kind', '=', 'task'), 'number'), (page) => {
    for (const task of page) add(task, task)
  })
  return {
    add,
    find(task) {
      const alike = known.get(words(task))
      // Two issues of a tracker are two tasks, however alike they read.
      return known.get(task.source) ?? (task.source && alike?.source ? undefined : alike)
    },
  }
}

export async function previewImport(
  input: Parsed<'import.preview'>,
  signal: AbortSignal,
): Promise<ImportPreview> {
  const { tasks, notes } = await read(input, signal)
  if (tasks.length === 0) throw new Problem(paragraphs('There is no task in it.', ...notes))
  const tasksHere = await recogniser(input.projectId)
  const marked: ImportPreview['tasks'] = []
  await inSlices(tasks, (task) => {
    const exists = tasksHere.find(task)?.number ?? null
    if (exists === null) tasksHere.add(task, { id: 0, number: 0 })
    marked.push({ ...task, exists })
  })
  return { tasks: marked, notes }
}

/** Adds in slices, so that a long import holds nothing else up. One that is cut short can simply be run again. */
export async function applyImport({ projectId, tasks }: Parsed<'import.apply'>): Promise<number> {
  const tasksHere = await recogniser(projectId)
  const added: { id: number; after: string[] }[] = []
  await inSlices(tasks, (task) => {
    if (tasksHere.find(task)) return
    const { title, goal, criteria, source, after } = task
    const { id, number } = createTask(projectId, { title, goal, criteria, start: false })
    update('tasks', id, { source: source || null })
    tasksHere.add(task, { id, number })
    added.push({ id, after })
  })
  const labelled = new Map(tasks.map((task) => [task.label, task]))
  await inSlices(
    added.filter(({ after }) => after.length > 0),
    ({ id, after }) => {
      const before = after.flatMap((label) => {
        const task = labelled.get(label)
        return (task && tasksHere.find(task)) ?? []
      })
      editTask(id, { after: before.filter((other) => !waitsFor(other.id, id)).map(({ number }) => number) })
    },
  )
  return added.length
}
