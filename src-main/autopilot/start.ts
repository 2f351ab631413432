import type { Parsed } from '#shared/contract/index.ts'
import { paragraphs } from '#shared/documents.ts'
import { counted } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import { MAX_TITLE_CHARS } from '#shared/task.ts'
import { publish } from '../store/feed.ts'
import { find, get, insert, listed, update } from '../store/rows.ts'
import { all } from '../store/store.ts'
import { createTask, editTask, waitsFor } from '../tasks/edit.ts'
import { linked } from '../tasks/facts.ts'
import { freeCards, freeFeatures } from './choices.ts'
import { settingsOf } from './picked.ts'

/** Makes the night's own task and a child for each feature, in the order of what uses what. */
export function startNight({ projectId, settings, featureIds, taskIds }: Parsed<'autopilot.start'>): number {
  const features = all(
    freeFeatures(projectId).selectAll().where('id', 'in', listed(featureIds)).orderBy('key'),
  )
  const cards = all(freeCards(projectId).selectAll().where('id', 'in', listed(taskIds)).orderBy('position'))
  const count = features.length + cards.length
  if (count === 0) throw new Problem('Pick at least one planned feature or task.')
  if (count !== new Set(featureIds).size + new Set(taskIds).size)
    throw new Problem('Some of what you picked has begun or changed since. Pick again.')

  const { instanceId, model } = settings.roles.implementer
  const agent = { instanceId, model: model || null }
  const title = `Autopilot: ${counted(count, features.length > 0 ? 'feature' : 'task')}`
  const { id: parentId } = createTask(projectId, {
    ...agent,
    kind: 'autopilot',
    role: 'coordinator',
    title,
    start: true,
  })
  const made = features.map(({ id: featureId, name, description, technicalNotes }) =>
    createTask(projectId, {
      title: name.slice(0, MAX_TITLE_CHARS),
      goal: paragraphs(description, technicalNotes),
      featureId,
      start: false,
    }),
  )
  const before = new Map(cards.map((card) => [card.id, settingsOf(card)]))
  const children = [...made, ...cards]
  const featureOf = new Map(children.map((child) => [child, find('entries', child.featureId)]))
  for (const child of children) {
    update('tasks', child.id, {
      ...agent,
      parentId,
      mode: 'agent',
      involvement: 'autonomous',
      planFirst: false,
    })
    const uses = featureOf.get(child)?.uses ?? []
    const used = children.filter(
      (other) => other.featureId !== child.featureId && uses.includes(featureOf.get(other)?.key ?? ''),
    )
    // Features may use each other in a circle. One of them has to be built first.
    const after = [...linked(child.id, 'after'), ...used.filter((other) => !waitsFor(other.id, child.id))]
    editTask(child.id, { after: after.map(({ number }) => number) })
  }
  const items = children.map(({ id, number, featureId }, at) => ({
    taskId: id,
    key: at < made.length ? get('entries', featureId).key : `task-${number}`,
    before: before.get(id),
  }))
  insert('nights', { taskId: parentId, settings, items, phase: 'building', startedAt: Date.now() })
  publish({ topic: 'projects' })
  return parentId
}
