import { WAITS } from './github.ts'
import type { Column, Status, TaskFacts } from './task.ts'

/** Forge or an agent is at work on the task. */
export function isBusy({ step, turnRunning }: TaskFacts): boolean {
  return turnRunning || step !== null
}

/** The task has been asked for something that has not begun: a worktree, or a turn. */
function isDue(facts: TaskFacts): boolean {
  if (facts.intent !== 'start' || facts.pausedUntil !== null) return false
  const hasTurns = facts.mode === 'agent' && facts.role !== 'coordinator'
  return !facts.hasWorktree || (hasTurns && facts.unsentMessages > 0)
}

/** The only source of a task's status. */
export function statusOf(facts: TaskFacts): Status {
  if (facts.done) return 'done'
  if (facts.intent === 'cancel') return 'cancelled'
  if (facts.openDecisions > 0) return 'needs_you'
  if (facts.intent === 'none') return 'todo'
  if (facts.step === 'land') return 'review'
  if (isBusy(facts)) return 'working'
  if (isDue(facts)) return 'queued'
  return facts.candidate ? 'review' : 'working'
}

/** What Forge should begin for the task as soon as there is room. */
export function nextStep(facts: TaskFacts): 'prepare' | 'run' | null {
  if (statusOf(facts) !== 'queued' || facts.waitsFor.length > 0) return null
  return facts.hasWorktree ? 'run' : 'prepare'
}

/** The task counts against the limit on running agents. */
export function holdsSlot(facts: TaskFacts): boolean {
  if (facts.turnRunning || facts.step === 'run') return true
  // It keeps its slot while Forge prepares or captures on the way to its next turn.
  return facts.mode === 'agent' && facts.step !== null && isDue(facts)
}

/** The task waits for a person to review it, and so is in the inbox. */
export function awaitsReview(facts: TaskFacts): boolean {
  const waitsFor = facts.published?.waitsFor ?? 'approval'
  return statusOf(facts) === 'review' && facts.step !== 'land' && waitsFor === 'approval'
}

/** What the task's pull request needs of the person besides a review, which also puts it in the inbox. */
export function pullRequestNeed(facts: TaskFacts): string | null {
  const { number, waitsFor } = facts.published ?? {}
  if (statusOf(facts) !== 'review' || facts.step === 'land' || !waitsFor || waitsFor === 'approval')
    return null
  return WAITS[waitsFor].person ? `Pull request #${number}: ${WAITS[waitsFor].text}` : null
}

export type Command =
  | 'start'
  | 'stop'
  | 'shelve'
  | 'ready'
  | 'send'
  | 'review'
  | 'update'
  | 'rewind'
  | 'takeOver'
  | 'cancel'
  | 'restore'
  | 'revert'

function startRefusal(facts: TaskFacts, status: Status): string | null {
  if (status === 'needs_you') return 'Answer its open decision first.'
  if (status === 'review') return 'It is in review. Request changes to send it back.'
  if (status === 'queued') return 'It is already queued.'
  return facts.intent === 'start' && facts.pausedUntil === null ? 'It has already started.' : null
}

/** Why the command is not allowed now, or null if it is. */
export function refusal(facts: TaskFacts, command: Command): string | null {
  const status = statusOf(facts)
  if (command === 'restore') return status === 'cancelled' ? null : 'It is not cancelled.'
  if (command === 'revert') return status === 'done' ? null : 'It has not landed.'
  if (status === 'done') return 'It is done. Further work starts as a new task.'
  if (status === 'cancelled') return 'It is cancelled. Restore it first.'
  if (command === 'stop') {
    const underWay = facts.intent === 'start' && (status !== 'review' || facts.withAgentReviewer)
    return underWay || isBusy(facts) || status === 'needs_you' ? null : 'Nothing is running.'
  }
  if (facts.step === 'land') return 'It is landing.'
  const noWorktree = facts.hasWorktree ? null : 'It has no worktree yet.'
  switch (command) {
    case 'start':
      return startRefusal(facts, status)
    case 'shelve':
      return status === 'todo' ? 'It has not started.' : null
    case 'ready':
      if (facts.role !== 'implementer') return 'It has no work of its own to review.'
      if (facts.planning) return 'Its plan has not been approved, so it has no work to review.'
      if (status === 'review') return 'It is already in review.'
      return facts.step === 'capture' || facts.step === 'verify' ? 'It is on its way to review.' : noWorktree
    case 'send':
      if (facts.role === 'coordinator') return 'Its tasks are at work. Write to one of them.'
      return facts.mode === 'manual' ? 'No agent works on a task that is done by hand.' : null
    case 'review':
      return status === 'review' ? null : 'It has no revision awaiting review.'
    case 'update':
      return noWorktree
    case 'rewind':
    case 'takeOver':
      return facts.role === 'implementer' ? noWorktree : 'It has no work of its own yet.'
    case 'cancel':
      return null
  }
}

/** What dropping a card on a column does. `open` shows the review: no drag gives a verdict. */
export type Drop =
  | { effect: 'start' | 'shelve' | 'ready' | 'open' | 'reorder'; label: string }
  | { effect: 'refuse'; label: string }

export function dropOn(column: Column, facts: TaskFacts, agent: string | null): Drop {
  const status = statusOf(facts)
  const attempt = (effect: 'start' | 'shelve' | 'ready', label: string): Drop => {
    const reason = refusal(facts, effect)
    return reason ? { effect: 'refuse', label: reason } : { effect, label }
  }
  if (column === status) {
    return status === 'done'
      ? { effect: 'refuse', label: 'Done is in the order of landing.' }
      : { effect: 'reorder', label: 'Drop to reorder' }
  }
  if (awaitsReview(facts) && column === 'done') return { effect: 'open', label: 'Drop to review and land' }
  if (awaitsReview(facts) && column === 'working') return { effect: 'open', label: 'Drop to request changes' }
  switch (column) {
    case 'todo':
      return attempt('shelve', facts.begun ? 'Drop to put it back. Its work is kept.' : 'Drop to put it back')
    case 'queued':
    case 'working': {
      if (facts.waitsFor.length > 0)
        return attempt('start', `Drop to start after ${taskNumbers(facts.waitsFor)}`)
      const who = facts.mode === 'manual' ? 'by hand' : `with ${agent ?? 'an agent'}`
      return attempt('start', `Drop to ${facts.begun ? 'resume' : 'start'} ${who}`)
    }
    case 'needs_you':
      return { effect: 'refuse', label: 'A task comes here when it has a question for you.' }
    case 'review':
      return attempt(
        'ready',
        facts.turnRunning ? 'Drop to stop and review the work so far' : 'Drop to review',
      )
    case 'done':
      return { effect: 'refuse', label: 'A task is done when you approve its work and it lands.' }
  }
}

/** "#47, #48 and #50". */
export function taskNumbers(numbers: number[]): string {
  const names = numbers.map((number) => `#${number}`)
  const last = names.pop() ?? ''
  return names.length > 0 ? `${names.join(', ')} and ${last}` : last
}
