import type { Change } from '#shared/change.ts'
import type { MethodName } from '#shared/contract/index.ts'
import { isSkill } from '#shared/task.ts'
import { toast } from '../ui/toasts.tsx'
import { cacheCard, cachedCard } from './cards.ts'
import { queries } from './client.ts'

/** The reads of one task that any change to its records outdates. */
const TASK_READS: MethodName[] = [
  'task.get',
  'review.sheet',
  'comment.list',
  'plan.revisions',
  'iteration.get',
]

const TREE_READS: MethodName[] = [
  'autopilot.choices',
  'tree.outline',
  'tree.state',
  'tree.search',
  'entry.get',
  'memory.list',
  'board.features',
]

function outdatedBy(change: Change): unknown[][] {
  switch (change.topic) {
    case 'task': {
      const { id: taskId, projectId } = change.card
      const own = TASK_READS.map((method) => [method, { taskId }])
      const placed = change.moved
        ? [
            ['board', { projectId }],
            ['graph', { projectId }],
            ['autopilot.choices', { projectId }],
          ]
        : []
      const skills = isSkill(change.card) ? [['skill.list', { projectId }]] : []
      return [
        ...own,
        ...placed,
        ['autopilot.report', { projectId }],
        ...skills,
        ['diagnostics.operations'],
        ['inbox'],
        ['overview'],
        ['cards'],
      ]
    }
    case 'projects':
      return [
        ['overview'],
        ['autopilot.nights'],
        ['project.health'],
        ['project.trial'],
        ['card'],
        ['inbox'],
        ['task.get'],
        ['review.sheet'],
      ]
    case 'agents':
      return [['agent.list'], ['card'], ['task.get']]
    case 'tree':
      return [
        ['overview'],
        ...TREE_READS.map((method) => [method, { projectId: change.projectId }]),
        ['tree.impact'],
        ['iteration.list'],
        ['proposal.list'],
        ['conflict.list'],
      ]
    case 'search':
      return [['search.settings'], ['tree.search']]
    case 'diagnostics':
      return [['diagnostics.get'], ['diagnostics.operations']]
    case 'storage':
      return [['storage.list']]
    default:
      return []
  }
}

function patchCard(change: Change): void {
  if (change.topic === 'task') cacheCard(change.card)
  if (change.topic !== 'doing') return
  const card = cachedCard(change.taskId)
  if (card) cacheCard({ ...card, doing: change.doing })
}

/** Bulk work, such as an import, changes many tasks in each slice. To read again after each would slow it. */
const BULK_TASKS = 10
const BULK_REREAD_MS = 300

const outdated = new Map<string, unknown[]>()
let rereading: number | undefined

function reread(): void {
  clearTimeout(rereading)
  rereading = undefined
  for (const queryKey of outdated.values()) {
    // A first read that is under way may have been answered before this change.
    void queries.cancelQueries({ queryKey }).then(() => queries.invalidateQueries({ queryKey }))
  }
  outdated.clear()
}

/** Keeps the cache true. Screens that stream (activity, terminals) subscribe by themselves. */
export function followChanges(): void {
  window.forge.subscribe((changes) => {
    changes.forEach(patchCard)
    for (const change of changes) if (change.topic === 'trouble') toast({ text: change.text, tone: 'fail' })
    for (const key of changes.flatMap(outdatedBy)) outdated.set(JSON.stringify(key), key)
    if (changes.filter(({ topic }) => topic === 'task').length < BULK_TASKS) reread()
    else rereading ??= window.setTimeout(reread, BULK_REREAD_MS)
  })
}
