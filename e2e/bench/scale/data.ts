import { get, insert } from '../../../src-main/store/rows.ts'
import { inSlices } from '../../../src-main/store/slices.ts'
import { createRepository } from '../../fixtures/repository.ts'
import { phrase } from '../seed.ts'

export const count = (length) => Array.from({ length }, (_, at) => at)

export const pathOf = (at) =>
  `${String(at).padStart(6, '0').slice(0, 4).replaceAll(/./g, 'd$&/')}file ${at}.txt`

export const filesOf = (size) =>
  Object.fromEntries(count(20_000 * size).map((at) => [pathOf(at), `${at % 1000}\n`]))

/** Unlike the budgets' data: long titles and goals, criteria, dependencies, deep trees and folders. */
export async function fill({ call, projectId }, size) {
  const added = await call('task.add', { projectId, title: 'First', goal: phrase(1, 60) })
  const { id: _id, ...first } = get('tasks', added.id)
  await inSlices(count(1000 * size), (at) => {
    const links = at > 0 ? { parentKey: `f${Math.floor((at - 1) / 3)}`, uses: ['f0', `f${at - 1}`] } : {}
    const fields = { name: phrase(at, 4), description: phrase(at, 30), files: [pathOf(at)], ...links }
    void call('entry.add', { projectId, kind: 'feature', key: `f${at}`, fields })
    if (at % 20 > 0) return
    const journey = { name: phrase(at, 3), steps: [phrase(at, 8), phrase(at + 1, 8)], uses: [`f${at}`] }
    void call('entry.add', { projectId, kind: 'workflow', key: `w${at}`, fields: journey })
  })
  const features = await call('tree.outline', { projectId, kind: 'feature' })
  const commit = 'a'.repeat(40)
  await inSlices(count(5000 * size).slice(1), (at) => {
    // Most of a long-lived board is history.
    const doneAt = Date.now() - at * 600_000
    const { id: taskId } = insert('tasks', {
      ...first,
      ...(at < 4000 * size && { status: 'done', doneAt, baseCommit: commit, landedCommit: commit }),
      key: `k${at}`,
      number: at + 1,
      position: at,
      title: `${phrase(at, 12)} – Größe ${at}`,
      featureId: at % 3 === 0 ? features[at % (features.length / 4)].id : null,
    })
    for (const text of [phrase(at, 6), phrase(at + 1, 6)]) insert('criteria', { taskId, text })
    if (at % 10 === 9) insert('dependencies', { taskId, afterId: taskId - 1 })
  })
  const { instanceId } = get('projects', projectId).settings
  for (let more = 1; more < 5 * size; more++)
    await call('project.add', { path: createRepository().path, settings: { instanceId, spare: false } })
}
