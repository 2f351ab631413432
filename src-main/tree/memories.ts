import type { Memory } from '#shared/tree.ts'
import { insert, remove, update } from '../store/rows.ts'
import { all, db, first } from '../store/store.ts'
import type { Rows } from '../store/tables.ts'
import { dropConflictsOver, treeChanged } from './state.ts'

/** Only a handoff is stored with a task. */
export function storedMemory(
  projectId: number,
  name: string,
  taskId: number | null = null,
): Rows['memories'] | undefined {
  const named = db
    .selectFrom('memories')
    .selectAll()
    .where('projectId', '=', projectId)
    .where('name', '=', name)
  return first(named.where('taskId', 'is', taskId))
}

export function saveMemory(
  projectId: number,
  name: string,
  text: string,
  taskId: number | null = null,
): void {
  const stored = storedMemory(projectId, name, taskId)
  if (text.trim() === '') {
    if (stored) remove('memories', stored.id)
  } else if (stored) update('memories', stored.id, { text, updatedAt: Date.now() })
  else insert('memories', { projectId, taskId, name, text, updatedAt: Date.now() })
  if (taskId === null) dropConflictsOver({ projectId, kind: 'memory', key: name }, { text })
  treeChanged(projectId, 'export')
}

/** The project's memories, and the handoffs of its open tasks. */
export function storedMemories(projectId: number): Memory[] {
  const rows = db
    .selectFrom('memories')
    .leftJoin('tasks', 'tasks.id', 'taskId')
    .select(['name', 'text', 'updatedAt', 'taskId', 'number'])
    .where('memories.projectId', '=', projectId)
    .where((eb) => eb('taskId', 'is', null).or('status', 'not in', ['done', 'cancelled']))
  return all(rows.orderBy('name').orderBy('number')).map(({ taskId, number, ...memory }) => ({
    ...memory,
    task: taskId === null || number === null ? null : { id: taskId, number },
  }))
}
