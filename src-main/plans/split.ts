import { goalText } from '#shared/documents.ts'
import { orderOf, type TaskPlan } from '#shared/iteration.ts'
import { Problem } from '#shared/problem.ts'
import type { Task } from '../store/tables.ts'
import { startTask } from '../tasks/commands.ts'
import { createTask, editTask } from '../tasks/edit.ts'

/** Makes a card of each task of a plan, numbered in the plan's order. */
export function createPlannedTasks(
  projectId: number,
  { tasks }: TaskPlan,
  {
    start,
    ...shared
  }: Pick<Task, 'featureId'> &
    Partial<Pick<Task, 'parentId' | 'instanceId' | 'attachments'>> & { start: boolean },
): Task[] {
  const order = orderOf(tasks)
  if (typeof order === 'string') throw new Problem(`${order}.`)
  const made = tasks.map((task) => ({
    after: task.after,
    card: createTask(projectId, {
      ...shared,
      title: task.title,
      goal: goalText(task),
      criteria: task.criteria,
      start: false,
    }),
  }))
  for (const { card, after } of made) {
    editTask(card.id, { after: after.flatMap((place) => made[place - 1]?.card.number ?? []) })
    if (start) startTask(card.id)
  }
  return made.map(({ card }) => card)
}
