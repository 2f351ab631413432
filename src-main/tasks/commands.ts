import type { Attachment } from '#shared/agent.ts'
import { Problem } from '#shared/problem.ts'
import { refusal } from '#shared/rules.ts'
import type { Intent } from '#shared/task.ts'
import { canResumeInTerminal } from '../agents/drivers.ts'
import { instanceOf } from '../agents/instances.ts'
import { endRun, liveRun } from '../agents/run.ts'
import { conversationFor } from '../agents/supervisor.ts'
import { openDecisions, settle, withdraw } from '../decisions/decisions.ts'
import { activeOperations, cancel, ended, enqueue } from '../operations/queue.ts'
import { reopenGate } from '../plans/plans.ts'
import { persist, whyUnwritable } from '../store/persist.ts'
import { get, latest, remove, update } from '../store/rows.ts'
import { afterCommit, transaction } from '../store/store.ts'
import type { Operation, Task } from '../store/tables.ts'
import { note } from './activity.ts'
import { childrenOf, isClosed } from './behaviour.ts'
import { allow, factsOf } from './facts.ts'
import { askForTurn, tellAgent, unsentMessages } from './messages.ts'
import { pause } from './pause.ts'

/** Lets work go on, with a turn for the agent unless it has one coming or a candidate to show. */
function goOn(task: Task): void {
  update('tasks', task.id, { intent: 'start' })
  pause(task.id, null)
  const candidate = task.candidateOpen && latest('candidates', task.id)
  const revertsCleanly = task.reverts !== null && task.checkpoint === null
  if (task.role === 'coordinator') {
    for (const child of childrenOf(task.id)) if (child.intent === 'stop' && !isClosed(child)) goOn(child)
  } else if (task.mode === 'agent' && (unsentMessages(task.id).length > 0 || reopenGate(task.id))) return
  else if (candidate) enqueue('verify', task, { candidateId: candidate.id })
  else if (task.mode === 'agent' && !revertsCleanly) askForTurn(task.id)
}

/** The same at a person's word, which gives the agent its tries back. */
export function resume(taskId: number): void {
  update('tasks', taskId, { fixAttempts: 0 })
  goOn(get('tasks', taskId))
}

export function startTask(taskId: number): void {
  allow(taskId, 'start')
  resume(taskId)
}

/** A waiting capture stays, for its checkpoint, and so does a landing that was cut short, to find out if it happened. */
function breakable(taskId: number): Operation[] {
  return activeOperations(taskId).filter(({ kind, state, attempts }) => {
    if (kind === 'cleanup' || kind === 'restore' || kind === 'update') return false
    return state === 'running' || !(kind === 'capture' || (kind === 'land' && attempts > 0))
  })
}

/** Breaks off whatever is under way for the task, and settles what it had asked. */
export function breakOff(taskId: number, reason: string): Operation[] {
  const operations = breakable(taskId)
  cancel(operations)
  withdraw(taskId, reason)
  pause(taskId, null)
  afterCommit(() => void endRun(taskId))
  return operations
}

/** Stops the task and leaves it with the intent. Gives the Operations that are now ending. */
export function halt(taskId: number, intent: Exclude<Intent, 'start'>): Operation[] {
  const { baseCommit, conflicts, projectId } = get('tasks', taskId)
  if (intent !== 'stop' && conflicts) {
    update('tasks', taskId, { conflicts: null })
    enqueue('forecast', { projectId }, { look: [] })
  }
  update('tasks', taskId, { intent: intent === 'stop' && baseCommit === null ? 'none' : intent })
  for (const { id, text, attachments } of unsentMessages(taskId)) {
    if (!text && attachments.length === 0) remove('messages', id)
  }
  const children = childrenOf(taskId).filter(
    (child) => !isClosed(child) && child.intent === 'start' && (child.status !== 'needs_you' || child.slot),
  )
  // A child that has not begun keeps `stop`, so that it goes on when its parent does.
  for (const child of children) update('tasks', child.id, { intent: 'stop' })
  return [taskId, ...children.map(({ id }) => id)].flatMap((id) => breakOff(id, 'The task was stopped'))
}

/** Stopping what has stopped is no error. */
export async function stopTask(taskId: number): Promise<void> {
  const runEnded = endRun(taskId)
  const stop = (): Operation[] => {
    if (refusal(factsOf(get('tasks', taskId)), 'stop')) return []
    note(taskId, 'agent', 'Stopped')
    return halt(taskId, 'stop')
  }
  // Leaves the caller's transaction, so that a failure to commit is seen here.
  await Promise.resolve()
  try {
    await Promise.all([runEnded, ended(transaction(stop))])
  } catch (error) {
    const why = whyUnwritable(error)
    if (!why) throw error
    void persist(stop)
    for (const id of [taskId, ...childrenOf(taskId).map((child) => child.id)]) {
      cancel(breakable(id).filter(({ state }) => state === 'running'))
      void endRun(id)
    }
    throw new Problem(`Its processes are being ended. ${why} The task then shows as stopped.`)
  }
}

/** Makes a candidate of the files as they are. */
export function markReady(taskId: number): void {
  const task = allow(taskId, 'ready')
  // The agent's turn would take the place of the capture.
  if (unsentMessages(taskId).some(({ from }) => from === 'person'))
    throw new Problem(
      'A message of yours waits for the agent. Take it back, or let the agent answer it first.',
    )
  halt(taskId, 'stop')
  for (const { id } of unsentMessages(taskId)) remove('messages', id)
  update('tasks', taskId, { intent: 'start' })
  enqueue('capture', task, { for: 'files' })
}

/** A message to a task that is not in a turn takes the place of an answer to whatever it waits on. */
export function sendMessage(
  taskId: number,
  text: string,
  attachments: Attachment[],
  interrupt: boolean,
): void {
  const facts = factsOf(allow(taskId, 'send'))
  if (!text.trim() && attachments.length === 0) throw new Problem('Write a message, or attach a file.')
  if (!facts.turnRunning) {
    for (const decision of openDecisions(taskId))
      settle(decision, { by: 'person', answer: 'Replied with a message' })
  }
  tellAgent(taskId, 'person', text, attachments)
  if (!interrupt) return
  pause(taskId, null)
  cancel(activeOperations(taskId).filter(({ kind }) => kind === 'verify' || kind === 'opinion'))
  afterCommit(() => liveRun(taskId)?.interrupt())
}

/** A turn that is under way is broken off, and taken up again afterwards. */
export function updateFromBase(taskId: number): void {
  const task = allow(taskId, 'update')
  const { turnRunning, step } = factsOf(task)
  if (turnRunning || step === 'run') {
    breakOff(taskId, 'The task is being updated from its base')
    tellAgent(
      taskId,
      'forge',
      `Forge interrupted you to merge the latest ${task.targetBranch} into your branch. Carry on.`,
    )
  }
  enqueue('update', task, { atRest: task.intent !== 'start' })
}

export function rewind(taskId: number, checkpoint: string): void {
  const task = allow(taskId, 'rewind')
  halt(taskId, task.intent === 'none' ? 'none' : 'stop')
  enqueue('restore', task, { checkpoint })
}

export function canTakeOver(task: Task): boolean {
  const instance = task.mode === 'agent' && instanceOf(task)
  if (!instance || refusal(factsOf(task), 'takeOver') || liveRun(task.id)?.record.strategy === 'terminal')
    return false
  return canResumeInTerminal(instance.driver) && conversationFor(task, instance) !== null
}

export function takeOver(taskId: number): void {
  const task = allow(taskId, 'takeOver')
  if (!canTakeOver(task))
    throw new Problem('The agent has no conversation that its own terminal could continue.')
  halt(taskId, 'stop')
  update('tasks', taskId, { intent: 'start' })
  enqueue('run', task, { inTerminal: true })
}
