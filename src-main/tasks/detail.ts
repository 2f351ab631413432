import type { TaskDetail, TaskLink } from '#shared/task.ts'
import { CAPABILITIES, DRIVERS } from '../agents/drivers.ts'
import { instanceOf } from '../agents/instances.ts'
import { openDecisions, shown } from '../decisions/decisions.ts'
import { pullRequestOf, routeOf } from '../github/records.ts'
import { latestPlan } from '../plans/plans.ts'
import { get, latest, ofTask } from '../store/rows.ts'
import { all } from '../store/store.ts'
import type { Operation, Task } from '../store/tables.ts'
import { terminalsOf } from '../terminals/terminals.ts'
import { parentOf } from './behaviour.ts'
import { canTakeOver } from './commands.ts'
import { linked, spentOn } from './facts.ts'
import { unsentMessages } from './messages.ts'
import { summaryOf } from './summary.ts'

export function linkTo({ id, number, title, status }: Task): TaskLink {
  return { id, number, title, status }
}

/** It is the cleanup of a task that has since been restored and started. */
export function isOutdated({ kind, taskId }: Operation): boolean {
  return kind === 'cleanup' && !['todo', 'done', 'cancelled'].includes(get('tasks', taskId).status)
}

/** The failures that raise no Decision, for as long as nothing of their kind has run since. */
function standingFailures(taskId: number): TaskDetail['failures'] {
  const operations = all(
    ofTask('operations', taskId).where('kind', 'in', ['cleanup', 'opinion']).orderBy('id'),
  ).filter((operation) => !isOutdated(operation))
  return [...new Map(operations.map((operation) => [operation.kind, operation])).values()].flatMap(
    ({ id, state, failure }) => (state === 'failed' ? { id, message: failure ?? '' } : []),
  )
}

export function detailOf(task: Task): TaskDetail {
  const { id, goal, attachments, involvement, planFirst, instanceId, spendLimitUsd } = task
  const instance = task.mode === 'agent' ? instanceOf(task) : undefined
  const parent = parentOf(task)
  const landing = latest('landings', id)
  const { branch, worktree, candidate } = summaryOf(task)
  return {
    goal,
    criteria: all(ofTask('criteria', id).orderBy('id')),
    attachments,
    involvement,
    planFirst,
    instanceId,
    agentName: instance?.name ?? null,
    capabilities: instance ? CAPABILITIES[DRIVERS[instance.driver].strategy] : null,
    canContinueInTerminal: canTakeOver(task),
    spendLimitUsd,
    spent: spentOn(id),
    targetBranch: task.targetBranch ?? parent?.branch ?? get('projects', task.projectId).baseBranch,
    branch,
    worktree,
    candidate,
    hasPlan: latestPlan(id) !== undefined,
    parent: parent ? { ...linkTo(parent), kind: parent.kind } : null,
    after: linked(id, 'after'),
    blocks: linked(id, 'blocks'),
    decisions: openDecisions(id).map(shown),
    unsent: unsentMessages(id).filter(({ from }) => from === 'person'),
    runs: all(ofTask('runs', id).orderBy('id')).map((run) => ({
      id: run.id,
      agent: run.role === 'implementer' ? run.instance.name : `${run.instance.name} (${run.role})`,
      outcome: run.outcome,
      startedAt: run.startedAt,
    })),
    terminals: terminalsOf(id),
    failures: standingFailures(id),
    authority: task.doneAt !== null && landing?.landedAt ? landing.authority : null,
    route: routeOf(task),
    pullRequest: pullRequestOf(id) ?? null,
  }
}
