import { EventEmitter, once } from 'node:events'
import { messageOf, Problem } from '#shared/problem.ts'
import { publish, touch } from '../store/feed.ts'
import { persist, whyUnwritable } from '../store/persist.ts'
import { find, get, insert, ofTask, update } from '../store/rows.ts'
import { afterCommit, all, db, first, run } from '../store/store.ts'
import type { Operation } from '../store/tables.ts'
import { type Intents, isStep, type OperationKind } from './kinds.ts'

/** The writes that record an Operation's result. They share the transaction that marks it done. */
export type Finish = (() => void) | void

/** A handler looks at the real world first, so it is safe to run again after a crash. */
export type Perform<Kind extends OperationKind> = (
  operation: Operation<Kind>,
  signal: AbortSignal,
) => Promise<Finish>

interface Worker {
  handlers: { [Kind in OperationKind]: Perform<Kind> }
  /** Says whether it has removed the cause of a failure, so that the Operation can run again. */
  mend: (operation: Operation, error: unknown) => Promise<boolean>
  onFailure: (operation: Operation, error: unknown) => void
}

let worker: Worker | undefined
const progress = new EventEmitter().setMaxListeners(0)
const running = new Map<number, { lanes: string[]; abort: AbortController; ended: Promise<void> }>()

function setState({ id, taskId, kind }: Operation, values: Partial<Operation>): void {
  update('operations', id, values)
  if (taskId !== null) touch(taskId)
  else publish({ topic: 'diagnostics' })
  if (kind === 'trial') publish({ topic: 'projects' })
  afterCommit(() => (values.state === 'pending' ? queueMicrotask(startWhatCanRun) : progress.emit('ended')))
}

/** Saves the Operation in the open transaction. It runs after the commit, or after the next launch. */
export function enqueue<Kind extends OperationKind>(
  kind: Kind,
  owner: { projectId: number; id?: number },
  intent: Intents[Kind],
): void {
  const { projectId, id: taskId = null } = owner
  const key = JSON.stringify([kind, projectId, taskId, intent])
  if (first(db.selectFrom('operations').select('id').where('state', '=', 'pending').where('key', '=', key)))
    return
  const values = { projectId, taskId, kind, key, intent, attempts: 0, createdAt: Date.now() }
  retry(insert('operations', { ...values, state: 'pending' }))
}

export function retry(operation: Operation): void {
  setState(operation, { state: 'pending', failure: null })
}

/** The task's Operations that wait or run, oldest first. */
export function activeOperations(taskId: number): Operation[] {
  return all(ofTask('operations', taskId).where('state', 'in', ['pending', 'running']).orderBy('id'))
}

/** Operations that share a lane run one at a time, in order. */
function lanesOf({ kind, projectId, taskId }: Operation): string[] {
  if (kind !== 'land') return [isStep(kind) ? `task ${taskId}` : `${kind} ${projectId} ${taskId}`]
  // A child lands in its parent's worktree, so the two never work there at once.
  const { parentId, targetBranch } = get('tasks', taskId)
  return [`task ${taskId}`, parentId === null ? `target ${projectId} ${targetBranch}` : `task ${parentId}`]
}

function startWhatCanRun(): void {
  if (!worker) return
  const taken = new Set([...running.values()].flatMap(({ lanes }) => lanes))
  for (const operation of all(
    db.selectFrom('operations').selectAll().where('state', '=', 'pending').orderBy('id'),
  )) {
    const lanes = lanesOf(operation)
    if (!lanes.some((lane) => taken.has(lane))) {
      const abort = new AbortController()
      const ended = perform(worker, operation, abort.signal)
        .catch((error: unknown) => console.error('An Operation could not be recorded.', error))
        .finally(() => {
          running.delete(operation.id)
          startWhatCanRun()
        })
      running.set(operation.id, { lanes, abort, ended })
    }
    for (const lane of lanes) taken.add(lane)
  }
}

async function perform(
  { handlers, mend, onFailure }: Worker,
  operation: Operation,
  signal: AbortSignal,
): Promise<void> {
  let begun = false
  await persist(() => {
    // It may have been cancelled while the disk was full.
    begun = find('operations', operation.id)?.state === 'pending'
    if (begun) update('operations', operation.id, { state: 'running', attempts: operation.attempts + 1 })
  })
  if (!begun || !worker) return
  try {
    const finish = await (handlers[operation.kind] as Perform<OperationKind>)(operation, signal)
    await persist(() => {
      setState(operation, { state: 'succeeded' })
      finish?.()
    })
  } catch (thrown) {
    const mended = !signal.aborted && (await mend(operation, thrown))
    // An Operation that a shutdown cut short stays `running`, like one that a crash did.
    if (!worker || !find('operations', operation.id)) return
    const unwritable = whyUnwritable(thrown)
    const error = unwritable ? new Problem(`${unwritable} Then retry.`) : thrown
    await persist(() => {
      if (mended && !signal.aborted) return retry(operation)
      const failure = [messageOf(error), error instanceof Problem && error.detail]
        .filter(Boolean)
        .join('\n\n')
      setState(operation, { state: signal.aborted ? 'cancelled' : 'failed', failure })
      if (!signal.aborted) onFailure(operation, error)
    })
  }
}

/** Drops those that wait and aborts those that run. */
export function cancel(operations: Operation[]): void {
  for (const operation of operations) {
    if (operation.state === 'pending') setState(operation, { state: 'cancelled' })
    else afterCommit(() => running.get(operation.id)?.abort.abort())
  }
}

/** Resolves when none of the Operations waits or runs any more. */
export async function ended(operations: Operation[]): Promise<void> {
  const isActive = ({ id }: Operation): boolean =>
    ['pending', 'running'].includes(find('operations', id)?.state ?? '')
  while (operations.some(isActive)) await once(progress, 'ended')
}

/** Starts running Operations, first of all those that the last launch left unfinished. */
export function startOperations(next: Worker): void {
  worker = next
  const unfinished = db.updateTable('operations').set({ state: 'pending' }).where('state', '=', 'running')
  void persist(() => run(unfinished)).then(startWhatCanRun)
}

export async function stopOperations(): Promise<void> {
  worker = undefined
  for (const { abort } of running.values()) abort.abort()
  await Promise.all([...running.values()].map((operation) => operation.ended))
}
