import { enqueue } from '../operations/queue.ts'
import { persist } from '../store/persist.ts'
import { find } from '../store/rows.ts'
import { all, db } from '../store/store.ts'

/** An agent edits in bursts, and each look at its files costs several git processes. */
const SETTLE_MS = 4000

const stale = new Set<number>()
let timer: NodeJS.Timeout | undefined

function look(): void {
  const tasks = [...stale].flatMap((taskId) => find('tasks', taskId) ?? [])
  stopLooking()
  void persist(() => {
    for (const [projectId, own] of Map.groupBy(tasks, (task) => task.projectId)) {
      enqueue('forecast', { projectId }, { look: own.map(({ id }) => id) })
    }
  })
}

/** Says that the task's files may have changed, so that its card's size and conflicts follow. */
export function lookSoon(taskId: number): void {
  stale.add(taskId)
  timer ??= setTimeout(look, SETTLE_MS)
}

/** The person may have committed on a base by hand. */
export function lookAtTargets(): void {
  const open = db.selectFrom('tasks').where('status', 'in', ['queued', 'working', 'needs_you', 'review'])
  const projects = open.where('projectId', 'in', db.selectFrom('projects').select('id'))
  for (const project of all(projects.where('work', 'is not', null).select('projectId').distinct()))
    enqueue('forecast', project, { look: [] })
}

export function stopLooking(): void {
  clearTimeout(timer)
  timer = undefined
  stale.clear()
}
