import { randomUUID } from 'node:crypto'
import type { Parsed } from '#shared/contract/index.ts'
import { type ImportPreview, MAX_IMPORT_TASKS, type PreviewRow } from '#shared/contract/transfer.ts'
import { paragraphs } from '#shared/documents.ts'
import { Problem } from '#shared/problem.ts'
import { update } from '../store/rows.ts'
import { inSlices, pagesOf } from '../store/slices.ts'
import { db } from '../store/store.ts'
import { createTask, editTask, waitsFor } from '../tasks/edit.ts'
import { Incoming, type IncomingTask } from './incoming.ts'
import { readSource } from './sources.ts'

const EXCERPT_CHARS = 100
/** Room for the window and a few scripts to import at once. */
const PREVIEWS_KEPT = 8

/** The tasks stay here, as sending them whole to the caller and back would hold up the main process. */
const previews = new Map<string, { projectId: number; tasks: IncomingTask[] }>()

type Known = { id: number; number: number }

interface Recogniser {
  find(task: IncomingTask): Known | undefined
  withSource(source: string): Known | undefined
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
    withSource: (source) => known.get(source),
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
  const { tasks, notes } = await readSource(input, signal)
  if (tasks.length === 0) throw new Problem(paragraphs('There is no task in it.', ...notes))
  if (tasks.length > MAX_IMPORT_TASKS) {
    const [held, most] = [tasks.length, MAX_IMPORT_TASKS].map((count) => count.toLocaleString('en'))
    throw new Problem(`It holds ${held} tasks, and one import takes ${most}. Split it.`)
  }
  const tasksHere = await recogniser(input.projectId)
  const rows: PreviewRow[] = []
  await inSlices(tasks, (task) => {
    const exists = tasksHere.find(task)?.number ?? null
    // A closed row is usually left out, so it does not stand for an open one that reads the same.
    if (exists === null && !task.closed) tasksHere.add(task, { id: 0, number: 0 })
    const { title, goal, criteria, closed } = task
    rows.push({ title, excerpt: goal.slice(0, EXCERPT_CHARS), criteria: criteria.length, closed, exists })
  })
  const labels = new Set(tasks.map(({ label }) => label))
  const unknown = [...new Set(tasks.flatMap(({ after }) => after))].filter(
    (label) => !labels.has(label) && !tasksHere.withSource(label),
  )
  if (unknown.length > 0)
    notes.push(
      `No task will wait for these, which are neither here nor in the import: ${unknown.slice(0, 20).join(', ')}.`,
    )
  const previewId = randomUUID()
  previews.set(previewId, { projectId: input.projectId, tasks })
  for (const old of [...previews.keys()].slice(0, -PREVIEWS_KEPT)) previews.delete(old)
  return { previewId, tasks: rows, notes }
}

function checked(task: IncomingTask | undefined): IncomingTask {
  if (!task) throw new Problem('The preview has no such row.')
  const { data, error } = Incoming.safeParse(task)
  if (data) return data
  const faults = error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`)
  throw new Problem(`Nothing was added, as "${task.title}" cannot be a task.\n${faults.join('\n')}`)
}

/** Adds in slices, so that a long import holds nothing else up. One that is cut short can simply be run again. */
export async function applyImport({ previewId, rows }: Parsed<'import.apply'>): Promise<number> {
  const preview = previews.get(previewId)
  if (!preview) throw new Problem('This preview is out of date. Preview the import again.')
  const { projectId, tasks } = preview
  const picked: IncomingTask[] = []
  await inSlices(rows, (row) => picked.push(checked(tasks[row])))
  const tasksHere = await recogniser(projectId)
  const added: { id: number; after: string[] }[] = []
  await inSlices(picked, (task) => {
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
        return (task ? tasksHere.find(task) : tasksHere.withSource(label)) ?? []
      })
      editTask(id, { after: before.filter((other) => !waitsFor(other.id, id)).map(({ number }) => number) })
    },
  )
  previews.delete(previewId)
  return added.length
}
