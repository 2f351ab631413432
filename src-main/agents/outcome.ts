import type { Outcome, TurnEnd } from '#shared/agent.ts'
import type { DecisionOption } from '#shared/decision.ts'
import { CANCEL, openDecisions, raise, replyBox } from '../decisions/decisions.ts'
import { enqueue } from '../operations/queue.ts'
import { proposePlan } from '../plans/plans.ts'
import { get, update } from '../store/rows.ts'
import { db, run } from '../store/store.ts'
import type { RunRecord, Task } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { behaviourOf, isUnattended } from '../tasks/behaviour.ts'
import { askForTurn, unsentMessages } from '../tasks/messages.ts'
import { limitLiftsAt, pause } from '../tasks/pause.ts'
import { sendBack } from '../tasks/sendBack.ts'
import { DRIVERS } from './drivers.ts'
import { isStructured, listInstances, shortNameOf } from './instances.ts'
import { proposedMessage } from './prompt.ts'
import { turnsOf } from './turns.ts'

const MAX_LOST_IN_A_ROW = 3

/** "Change agent", once for each other agent that is installed. */
export function otherAgents({ instanceId }: Task): DecisionOption[] {
  return listInstances()
    .filter(({ id, installed, driver }) => installed && id !== instanceId && driver !== 'sample')
    .map(({ id, name }) => ({ label: `Continue with ${name}`, choice: { action: 'switch', instanceId: id } }))
}

function raiseFailure(
  task: Task,
  { instance }: RunRecord,
  outcome: Outcome,
  detail: string | undefined,
): void {
  const agent = shortNameOf(instance)
  const signedOut = outcome === 'signed_out'
  const title = signedOut ? `${agent} is not signed in` : `${agent} ${outcome}`
  if (isUnattended(task) && !signedOut) {
    return sendBack(task.id, { topic: 'agent', title, instruction: 'Carry on.', output: detail ?? '' })
  }
  note(task.id, 'agent', title, {
    tone: 'fail',
    detail: openDecisions(task.id).length > 0 ? detail : undefined,
  })
  // The answer to what it had asked resumes it just as well.
  if (openDecisions(task.id).length > 0) return
  raise(task.id, {
    kind: 'failure',
    title,
    why: signedOut
      ? `${DRIVERS[instance.driver].signIn} Then retry.`
      : 'The turn did not finish. The work so far is kept.',
    detail,
    options: [
      { label: 'Retry', recommended: true, choice: { action: 'resume' } },
      ...otherAgents(task),
      CANCEL,
    ],
    words: replyBox(task),
  })
}

function waitOutLimit(task: Task, { instance }: RunRecord, { resetAt, detail }: TurnEnd): void {
  const inARow = turnsOf(task.id)
    .toReversed()
    .findIndex(({ outcome }) => outcome !== 'rate_limited')
  const limits = inARow < 0 ? turnsOf(task.id).length : inARow
  note(task.id, 'agent', `${shortNameOf(instance)} reached a rate limit. The task resumes when it lifts.`, {
    tone: 'warn',
    detail,
  })
  askForTurn(task.id)
  pause(task.id, limitLiftsAt({ resetAt, detail }, limits))
}

function awaitsAnswer(taskId: number): boolean {
  return (
    openDecisions(taskId).some(({ request }) => request.kind === 'question') ||
    unsentMessages(taskId).some(({ from, text }) => from === 'forge' && text)
  )
}

/** What follows from a turn that the agent finished. Says whether its work should become a candidate. */
function afterCompletion(task: Task, record: RunRecord, reply: string): boolean {
  if (task.handoff === 'writing') {
    update('tasks', task.id, { handoff: 'written' })
    note(task.id, 'agent', 'Handed off: a fresh conversation goes on from here')
    askForTurn(task.id)
    return false
  }
  if (record.role !== 'implementer') {
    const answered = openDecisions(task.id).length === 0 && unsentMessages(task.id).length === 0
    if (answered) behaviourOf(task).afterAssignment?.(task, reply)
    return false
  }
  if (record.policy.access === 'plan' && record.strategy !== 'terminal') {
    // It ended its turn to wait for an answer, so what it said is no plan.
    if (awaitsAnswer(task.id)) return false
    if (reply.trim()) proposePlan(task, 'agent', reply)
    else raiseFailure(task, record, 'failed', 'It ended its turn without a plan.')
    return false
  }
  if (!isStructured(record.instance)) {
    raise(task.id, {
      kind: 'notice',
      title: `${shortNameOf(record.instance)} has exited`,
      why: 'Forge cannot tell whether a terminal agent has finished. That is for you to say.',
      options: [
        { label: 'Review the work', choice: { action: 'capture' } },
        { label: 'Start it again', choice: { action: 'resume' } },
      ],
    })
    return false
  }
  const message = proposedMessage(reply)
  if (message && !task.messageEdited) update('tasks', task.id, { message })
  return true
}

/** Fresh conversations that are each lost in their turn would otherwise follow one another for ever. */
function mayStartAfresh({ taskId, conversation: resumed }: RunRecord): boolean {
  const last = turnsOf(taskId).slice(-MAX_LOST_IN_A_ROW)
  return resumed !== null || last.filter(({ outcome }) => outcome === 'failed').length < MAX_LOST_IN_A_ROW
}

/** Decides, from how a turn ended, what happens next. `reply` is the plan, if the turn was to make one. */
export function afterTurn(record: RunRecord, end: TurnEnd, reply: string): void {
  const task = get('tasks', record.taskId)
  let finished = false
  if (task.intent !== 'start' || end.outcome === 'interrupted') {
    // Whoever stopped the turn has said what comes next.
  } else if (end.outcome === 'completed') finished = afterCompletion(task, record, reply)
  else if (end.outcome === 'rate_limited') waitOutLimit(task, record, end)
  else if (end.conversationLost && mayStartAfresh(record)) {
    note(task.id, 'agent', 'The conversation cannot go on, so a fresh one continues from a summary', {
      detail: end.detail,
    })
    if (unsentMessages(task.id).length === 0) askForTurn(task.id)
  } else raiseFailure(task, record, end.outcome, end.detail)
  if (end.conversationLost)
    run(db.updateTable('runs').set({ conversation: null }).where('taskId', '=', task.id))
  enqueue('capture', task, { for: finished ? 'turn' : null, discard: record.role !== 'implementer' })
}
