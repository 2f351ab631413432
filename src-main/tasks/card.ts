import type { Card, TaskFacts } from '#shared/task.ts'
import { instanceOf, shortNameOf } from '../agents/instances.ts'
import { openDecisions, shown } from '../decisions/decisions.ts'
import { find, get, latest, ofTask } from '../store/rows.ts'
import { first } from '../store/store.ts'
import type { Rows, Task } from '../store/tables.ts'
import { featureOf } from '../tree/tasks.ts'
import { latestResults, resultsOn } from '../verification/results.ts'
import { doing } from './doing.ts'
import { factsOf } from './facts.ts'

/** The task once the open transaction has ended, and so with the status that was derived in it. */
export function committed(taskId: number): Promise<Task> {
  return Promise.resolve().then(() => get('tasks', taskId))
}

export function lastVerdict(taskId: number): Rows['reviews'] | undefined {
  return first(ofTask('reviews', taskId).where('kind', '=', 'person').orderBy('id', 'desc').limit(1))
}

export function cardOf(task: Task, facts: TaskFacts = factsOf(task)): Card {
  const { id, projectId, number, title, status, since, landedCommit } = task
  const instance = task.mode === 'agent' ? instanceOf(task) : undefined
  const candidate = facts.candidate ? latest('candidates', id) : undefined
  const results = candidate
    ? latestResults(get('projects', projectId).settings.checks, resultsOn(id, candidate.tree))
    : []
  const [decision] = facts.openDecisions > 0 ? openDecisions(id) : []
  const size = candidate ?? task.work?.size
  return {
    id,
    projectId,
    kind: task.kind,
    number,
    title,
    status,
    facts,
    feature: featureOf(task),
    agent: instance ? shortNameOf(instance) : null,
    doing: doing.get(id) ?? null,
    since,
    size: size ? { files: size.files, added: size.added, removed: size.removed } : null,
    decision: decision ? shown(decision) : null,
    checks: {
      passed: results.filter(({ state }) => state === 'passed').length,
      failed: results.filter(({ state }) => state === 'failed').map(({ name }) => name),
    },
    changedSinceReview: candidate !== undefined && lastVerdict(id)?.stale === true,
    conflicts: task.conflicts ?? { tasks: [], target: null },
    landedCommit,
    parentBranch: find('tasks', task.parentId)?.branch ?? null,
  }
}
