import type { Note } from '#shared/activity.ts'
import { MAX_TRIES } from '#shared/autopilot.ts'
import type { DecisionOption } from '#shared/decision.ts'
import { instanceOf, isStructured, shortNameOf } from '../agents/instances.ts'
import { CANCEL, raise, replyBox } from '../decisions/decisions.ts'
import { get, update } from '../store/rows.ts'
import type { Task } from '../store/tables.ts'
import { note } from './activity.ts'
import { isUnattended } from './behaviour.ts'
import { tellAgent } from './messages.ts'

/** A night and a stage get three tries in all. Otherwise three more follow the first. */
export function hasTriesLeft(task: Task): boolean {
  return task.fixAttempts + Number(isUnattended(task) || task.role !== 'implementer') < MAX_TRIES
}

export interface Fault {
  topic: Note['topic']
  /** What went wrong, in a few words. */
  title: string
  output: string
  /** What the agent is to do about it. */
  instruction: string
  /** What a person is told in its place, if those words suit only an agent. */
  advice?: string
  /** What a person can do besides sending it back. */
  options?: DecisionOption[]
  /** Why the agent is not the one to ask, if it is not. */
  notTheAgents?: string
}

export function conflictsWith(other: string, files: string[]): Fault {
  const resolve = 'The worktree now holds the conflicts. Resolve these files'
  return {
    topic: 'worktree',
    title: `Conflicts with ${other}`,
    instruction: `${resolve} so that both sides keep their intent, remove the conflict markers, and leave the commit to Forge.`,
    advice: `${resolve}, then choose Ready for review.`,
    output: files.join('\n'),
  }
}

/** Returns a fault to the agent, three times at most, and then to the person. */
export function sendBack(taskId: number, fault: Fault): void {
  const task = get('tasks', taskId)
  if (task.intent !== 'start') return
  const { topic, title, output, instruction, advice = instruction, options = [], notTheAgents } = fault
  const instance = task.mode === 'agent' ? instanceOf(task) : undefined
  const text = `${title}. ${instruction}\n\n${output}`
  const spent = !hasTriesLeft(task)
  if (instance && isStructured(instance) && !spent && !notTheAgents) {
    const attempt = `${task.fixAttempts + 1} of ${MAX_TRIES}`
    note(taskId, topic, `${title}, sent back to ${shortNameOf(instance)} (${attempt})`, {
      tone: 'fail',
      detail: output,
    })
    update('tasks', taskId, { fixAttempts: task.fixAttempts + 1 })
    return tellAgent(taskId, 'forge', text)
  }
  note(taskId, topic, title, { tone: 'fail' })
  const fix: DecisionOption = instance
    ? { label: `Send it to ${shortNameOf(instance)}`, choice: { action: 'resume', message: text } }
    : { label: 'Fix it by hand', choice: { action: 'resume' } }
  raise(taskId, {
    kind: 'failure',
    title,
    why: notTheAgents ?? (instance && spent ? `The agent has failed ${task.fixAttempts + 1} times.` : advice),
    detail: output,
    options: [fix, ...options, CANCEL],
    words: replyBox(task),
  })
}
