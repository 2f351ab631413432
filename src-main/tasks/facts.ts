import type { Usage } from '#shared/agent.ts'
import { Problem } from '#shared/problem.ts'
import { type Command, refusal } from '#shared/rules.ts'
import type { TaskFacts, TaskLink } from '#shared/task.ts'
import { publishedOf } from '../github/records.ts'
import { isStep } from '../operations/kinds.ts'
import { activeOperations } from '../operations/queue.ts'
import { needsPlan } from '../plans/plans.ts'
import { get, latest, ofTask } from '../store/rows.ts'
import { all, db, first, one } from '../store/store.ts'
import type { Task, Worktree } from '../store/tables.ts'
import { proofOn } from '../verification/results.ts'
import { parentOf } from './behaviour.ts'
import { unsentMessages } from './messages.ts'

/** The tasks that must land before this one (`after`), or that wait for it (`blocks`). */
export function linked(taskId: number, direction: 'after' | 'blocks'): TaskLink[] {
  const [near, far] =
    direction === 'after' ? (['taskId', 'afterId'] as const) : (['afterId', 'taskId'] as const)
  const links = db.selectFrom('dependencies').innerJoin('tasks', 'tasks.id', far).where(near, '=', taskId)
  return all(links.select(['tasks.id', 'number', 'title', 'status']).orderBy('number'))
}

/** The task whose landing brings a dependency's work to where the dependant starts: itself, or its parent. */
export function carrierOf(dependencyId: number, dependant: Task): Task {
  const dependency = get('tasks', dependencyId)
  const elsewhere = dependency.doneAt !== null && dependency.parentId !== dependant.parentId
  return (elsewhere && parentOf(dependency)) || dependency
}

export function worktreeOf(taskId: number): Worktree | undefined {
  return first(ofTask('worktrees', taskId).where('state', '!=', 'removed'))
}

export function spentOn(taskId: number): Usage {
  const sums = db
    .selectFrom('turns')
    .where('taskId', '=', taskId)
    .select(({ fn }) => [
      fn<number>('total', ['inputTokens']).as('inputTokens'),
      fn<number>('total', ['outputTokens']).as('outputTokens'),
      fn.sum<number | null>('costUsd').as('costUsd'),
    ])
  return one(sums)
}

/** How many of the task's rows in the table have nothing in the column yet. */
function lacking(table: 'turns' | 'decisions', column: 'outcome' | 'resolvedAt', taskId: number): number {
  const rows = db.selectFrom(table).where('taskId', '=', taskId).where(column, 'is', null)
  return one(rows.select(({ fn }) => fn.countAll<number>().as('count'))).count
}

export function factsOf(task: Task): TaskFacts {
  const { id, intent, mode, role, pausedUntil } = task
  const candidate = task.candidateOpen ? latest('candidates', id) : undefined
  const operations = activeOperations(id)
  return {
    intent,
    mode,
    role,
    done: task.doneAt !== null,
    begun: task.baseCommit !== null,
    hasWorktree: worktreeOf(id)?.state === 'ready',
    planning: mode === 'agent' && !task.work?.size.files && needsPlan(task),
    waitsFor: linked(id, 'after').flatMap((link) =>
      carrierOf(link.id, task).doneAt === null ? link.number : [],
    ),
    step: operations.map(({ kind }) => kind).find(isStep) ?? null,
    turnRunning: lacking('turns', 'outcome', id) > 0,
    withAgentReviewer: operations.some(
      (operation) => 'mayLand' in operation.intent && operation.intent.mayLand,
    ),
    unsentMessages: unsentMessages(id).length,
    openDecisions: lacking('decisions', 'resolvedAt', id),
    pausedUntil,
    published: publishedOf(task),
    candidate: candidate
      ? {
          commit: candidate.commit,
          proof: proofOn(id, candidate.tree, get('projects', task.projectId).settings.checks),
        }
      : null,
  }
}

/** The task, if the rules allow the command. */
export function allow(taskId: number, command: Command): Task {
  const task = get('tasks', taskId)
  const reason = refusal(factsOf(task), command)
  if (reason) throw new Problem(`Task #${task.number}: ${reason}`)
  return task
}
