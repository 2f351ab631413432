import { counted } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import type { Card } from '#shared/task.ts'
import { changedFiles } from '../git/diff.ts'
import { enqueue, type Perform } from '../operations/queue.ts'
import { find, get, latest, update } from '../store/rows.ts'
import { all, db, first } from '../store/store.ts'
import type { Task } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { childrenOf, parentOf } from '../tasks/behaviour.ts'
import { entriesOf, saveEntry, storedEntry, taskIdsOf } from './entries.ts'
import { recordOn, writtenPaths } from './impact.ts'
import { acceptProposals, handOver, listProposals } from './proposals.ts'
import { treeChanged } from './state.ts'
import type { EntryRecord } from './tables.ts'

export function featureOf({ featureId }: Task): Card['feature'] {
  if (featureId === null) return null
  return first(db.selectFrom('entries').select(['id', 'key', 'name']).where('id', '=', featureId)) ?? null
}

export function setFeature({ id, projectId }: Task, featureId: number | null): void {
  const feature = find('entries', featureId)
  if (featureId !== null && (feature?.projectId !== projectId || feature.kind !== 'feature'))
    throw new Problem('The project has no such feature. Choose another, or none.')
  update('tasks', id, { featureId })
  treeChanged(projectId)
}

/** The task, and the tasks whose work it carries. */
function withChildren(task: Task): Task[] {
  return [task, ...childrenOf(task.id).flatMap((child) => (child.doneAt === null ? [] : withChildren(child)))]
}

function hasReachedBase(task: Task): boolean {
  const parent = parentOf(task)
  return task.doneAt !== null && (!parent || hasReachedBase(parent))
}

/** Says whether it did. */
function activateIfBuilt(featureId: number | null): boolean {
  const feature = find('entries', featureId)
  if (feature?.status !== 'planned') return false
  const tasks = taskIdsOf(feature.id)
    .map((id) => get('tasks', id))
    .filter((task) => task.intent !== 'cancel' && parentOf(task)?.intent !== 'cancel')
  const isBuilt = tasks.every(hasReachedBase) && tasks.some(({ landedCommit }) => landedCommit !== null)
  if (isBuilt) saveEntry(feature, { status: 'active' })
  return isBuilt
}

function markedBy(tasks: Task[]): EntryRecord[] {
  const ids = tasks.map(({ id }) => id)
  return all(db.selectFrom('entries').selectAll().where('markedBy', 'in', ids))
}

/** What a cancelled task means for the tree. Gives the feature that became active, if one did. */
export function withdrawFromTree(task: Task): number | null {
  for (const entry of markedBy([task, ...childrenOf(task.id)])) saveEntry(entry, { beingModified: 'none' })
  return activateIfBuilt(task.featureId) ? task.featureId : null
}

/** A feature that counted as built only because the task was cancelled is planned again. */
export function returnToTree({ lastCancel }: Task): void {
  const feature = find('entries', lastCancel?.activatedId ?? null)
  if (feature?.status === 'active') saveEntry(feature, { status: 'planned' })
}

/** What a task that is done, with or without a commit, means for the tree. */
export function carryIntoTree(taskId: number): void {
  const task = get('tasks', taskId)
  const { projectId, parentId } = task
  if (parentId !== null) return handOver(taskId, parentId)

  const proposals = listProposals(taskId)
  const count = proposals.length
  const { warnings } = acceptProposals(taskId)
  if (count > 0) {
    const clash = {
      aside: counted(warnings.length, 'conflict'),
      detail: warnings.join('\n'),
      tone: 'warn',
    } as const
    note(
      taskId,
      'landing',
      `Applied ${counted(count, 'change')} to the tree`,
      warnings.length > 0 ? clash : {},
    )
  }
  const family = withChildren(task)
  const markedWhenAdded = proposals.flatMap(({ kind, key, after }) =>
    kind !== 'memory' && after.beingModified ? (storedEntry(projectId, kind, key) ?? []) : [],
  )
  for (const entry of [...markedBy(family), ...markedWhenAdded]) saveEntry(entry, { beingModified: 'none' })
  for (const { featureId } of family) activateIfBuilt(featureId)
  if (task.landedCommit === null || !first(entriesOf(projectId, 'feature').select('id').limit(1))) return
  if (family.some(({ featureId }) => featureId !== null)) enqueue('record', task, {})
  else treeChanged(projectId, 'audit')
}

/** Records the commit that reached the base on the feature of each task that it carries, with that task's files. */
export const recordLanding: Perform<'record'> = async ({ projectId, taskId }) => {
  const task = get('tasks', taskId)
  const written = async ({ id }: Task): Promise<Set<string>> => {
    const candidate = latest('candidates', id)
    const repo = get('projects', projectId).path
    return new Set(candidate ? writtenPaths(await changedFiles(repo, candidate.base, candidate.commit)) : [])
  }
  const landed = await written(task)
  const shares: [Task, string[]][] = []
  for (const one of withChildren(task)) {
    if (one.featureId === null || one.landedCommit === null) continue
    shares.push([one, [...(one === task ? landed : landed.intersection(await written(one)))]])
  }
  return () => {
    for (const [{ featureId }, files] of shares) {
      const feature = find('entries', featureId)
      if (feature && task.landedCommit) recordOn(feature, task.landedCommit, files)
    }
    treeChanged(projectId, 'audit')
  }
}
