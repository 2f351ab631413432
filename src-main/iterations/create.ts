import type { Attachment } from '#shared/agent.ts'
import type { Parsed, Result } from '#shared/contract/index.ts'
import { slugOf } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import { get, insert } from '../store/rows.ts'
import { all, db, first } from '../store/store.ts'
import type { Task } from '../store/tables.ts'
import { isClosed } from '../tasks/behaviour.ts'
import { createTask } from '../tasks/edit.ts'
import { addEntry } from '../tree/edit.ts'
import { findEntry } from '../tree/read.ts'
import { searchEntries } from '../tree/search/index.ts'

const NAME_WORDS = 6
const SIMILAR = 5

/** How a request begins before it says what it is for. */
const PREAMBLE =
  /^(please |(i|we)(?:'d| would)? (want|need|like)( to)? |(users?|people|customers?) (should|can|must)( be able to)? |let(?:'s)? |(add|build|create|implement|make|support|have) |(a|an|the) )+/i

function nameOf(request: string): string {
  const [clause = ''] = request
    .trim()
    .replace(PREAMBLE, '')
    .split(/[\n,;:(]|[.!?](?:\s|$)| (?:so|because|that|which|when|where) /i, 1)
  const name = clause
    .trim()
    .split(/\s+/)
    .slice(0, NAME_WORDS)
    .join(' ')
    .replace(/( (a|an|the|to|of|for|with|in|on|and|or|by|from|their))+$/i, '')
  return (
    name
      .slice(0, 80)
      .toWellFormed()
      .replace(/^\p{Ll}/u, (letter) => letter.toUpperCase()) || 'New feature'
  )
}

function unique(stem: string, separator: string, isTaken: (name: string) => boolean): string {
  let name = stem
  for (let number = 2; isTaken(name); number++) name = `${stem}${separator}${number}`
  return name
}

function freeSlug(projectId: number, name: string): string {
  const slugs = db
    .selectFrom('iterations')
    .innerJoin('tasks', 'tasks.id', 'taskId')
    .select('slug')
    .where('projectId', '=', projectId)
  return unique(slugOf(name), '-', (slug) => first(slugs.where('slug', '=', slug)) !== undefined)
}

export async function propose(projectId: number, request: string): Promise<Result<'iteration.propose'>> {
  const scope = { projectId, taskId: null }
  const similar = (await searchEntries(scope, 'feature', request.slice(0, 1000))).entries.slice(0, SIMILAR)
  const name = nameOf(request)
  const [nearest] = similar
  const prefix = nearest?.key.includes('.') ? nearest.key.split('.', 1).join() : 'APP'
  const stem = `${prefix}.${slugOf(name).split('-').slice(0, 3).join('_')}`
  return {
    name,
    key: unique(stem, '_', (key) => findEntry(scope, 'feature', key) !== undefined),
    parentKey: nearest?.parentKey ?? null,
    slug: freeSlug(projectId, name),
    similar: similar.map(({ key, name: known, status }) => ({ key, name: known, status })),
  }
}

export function iterationTasks(featureId: number): Task[] {
  return all(
    db
      .selectFrom('tasks')
      .selectAll()
      .where('featureId', '=', featureId)
      .where('kind', '=', 'iteration')
      .orderBy('id', 'desc'),
  )
}

/** The numbers of the tasks that must land before the feature is there. */
function workOn(projectId: number, key: string): number[] {
  const feature = findEntry({ projectId, taskId: null }, 'feature', key)
  if (!feature) throw new Problem(`There is no feature ${key}.`)
  const tasks = db.selectFrom('tasks').selectAll().where('featureId', '=', feature.id)
  const open = all(tasks.where('status', 'not in', ['done', 'cancelled']))
  const iteration = open.find(({ kind }) => kind === 'iteration')
  if (open.length === 0 && feature.status !== 'active')
    throw new Problem(`Nobody is building ${key} yet. Start it first, then wait for it.`)
  return (iteration ? [iteration] : open).map(({ number }) => number)
}

export function createIteration(
  draft: Omit<Parsed<'iteration.create'>, 'uploads'>,
  files: { key: string; attachments: Attachment[] },
): Task {
  const {
    projectId,
    request,
    name,
    key,
    parentKey,
    instanceId,
    fast,
    gates,
    reviewEach,
    writeSpecs,
    push,
    openPr,
  } = draft
  const scope = { projectId, taskId: null }
  const after = draft.waitsFor.flatMap((other) => workOn(projectId, other))
  if (!findEntry(scope, 'feature', key))
    addEntry(scope, 'feature', key, { name, parentKey, description: request.trim().slice(0, 1000) })
  const featureId = findEntry(scope, 'feature', key)?.id ?? null
  const open = featureId && iterationTasks(featureId).find((task) => !isClosed(task))
  if (open)
    throw new Problem(
      `${key} is still being built by #${open.number}. A new iteration can start once that has landed or is cancelled.`,
    )
  const slug = freeSlug(projectId, draft.slug || name)
  const own = { kind: 'iteration', role: 'coordinator', start: true } as const
  const { id: taskId } = createTask(projectId, {
    ...files,
    ...own,
    title: name,
    goal: request,
    featureId,
    instanceId,
    after,
    push,
    openPr,
  })
  const history = [{ lifecycle: 'started' as const, at: Date.now() }]
  insert('iterations', {
    taskId,
    request,
    slug,
    fast,
    gates,
    reviewEach,
    writeSpecs,
    lifecycle: 'started',
    history,
  })
  return get('tasks', taskId)
}
