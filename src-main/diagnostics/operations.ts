import type { OperationRow } from '#shared/contract/diagnostics.ts'
import type { Parsed, Result } from '#shared/contract/index.ts'
import { openDecisions } from '../decisions/decisions.ts'
import { isStep } from '../operations/kinds.ts'
import { find, get } from '../store/rows.ts'
import { all, db, first, one } from '../store/store.ts'
import type { DecisionRecord, Operation } from '../store/tables.ts'

/** The open Decision that offers to retry the Operation. */
export function askingToRetry({ id, taskId }: Operation): DecisionRecord | undefined {
  return (taskId === null ? [] : openDecisions(taskId)).find(({ request }) =>
    request.options.some(({ choice }) => choice.action === 'retry' && choice.operationId === id),
  )
}

/** A Step may run again only while its task waits for that. Any other, until its kind has run since. */
export function mayRetry(operation: Operation): boolean {
  const { id, kind, state, projectId, taskId } = operation
  if (state !== 'failed') return false
  if (kind === 'cleanup') {
    if (!['todo', 'done', 'cancelled'].includes(get('tasks', taskId).status)) return false
  } else if (isStep(kind)) return askingToRetry(operation) !== undefined
  const later = db.selectFrom('operations').select('id').where('id', '>', id).where('kind', '=', kind)
  return !first(later.where(taskId === null ? 'projectId' : 'taskId', '=', taskId ?? projectId).limit(1))
}

function rowOf(operation: Operation): OperationRow {
  const { id, kind, state, attempts, failure, createdAt, projectId, taskId } = operation
  const task = find('tasks', taskId)
  return {
    id,
    kind,
    state,
    attempts,
    failure,
    createdAt,
    project: get('projects', projectId).name,
    task: task
      ? { id: task.id, projectId, number: task.number, title: task.title, status: task.status }
      : null,
    mayRetry: mayRetry(operation),
  }
}

export function listOperations({
  offset,
  limit,
}: Parsed<'diagnostics.operations'>): Result<'diagnostics.operations'> {
  const counted = db.selectFrom('operations').select(({ fn }) => fn.countAll<number>().as('count'))
  const failed = one(counted.where('state', '=', 'failed')).count
  // Two queries, since one that sorted by state would read the whole table.
  const newest = db.selectFrom('operations').selectAll().orderBy('id', 'desc')
  const failures = all(newest.where('state', '=', 'failed').limit(limit).offset(offset))
  const others = newest.where('state', '!=', 'failed').limit(limit - failures.length)
  const rows = [...failures, ...all(others.offset(Math.max(0, offset - failed)))].map(rowOf)
  return { rows, total: one(counted).count, failed }
}
