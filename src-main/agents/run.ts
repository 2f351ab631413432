import { randomUUID } from 'node:crypto'
import type { AgentEvent, TurnEnd } from '#shared/agent.ts'
import { lookSoon } from '../landing/lookSoon.ts'
import { admit } from '../mcp/credentials.ts'
import { touch } from '../store/feed.ts'
import { persist } from '../store/persist.ts'
import { get, update } from '../store/rows.ts'
import type { RunRecord } from '../store/tables.ts'
import { askForTurn, tellAgent } from '../tasks/messages.ts'
import { isOverLimit } from '../tasks/spending.ts'
import { showTerminal, taskTerminal } from '../terminals/terminals.ts'
import { shortNameOf } from './instances.ts'
import { afterTurn } from './outcome.ts'
import { Recorder } from './recorder.ts'
import { answerMessage, ask, type Asker, forgetWaiters, permit, raiseQuestion } from './requests.ts'
import type { Launch, Prompt, Session, Strategy } from './strategy.ts'
import { addUsage, recordTurn, turnsOf } from './turns.ts'

/** Many agents report usage in the same breath as the end of a turn, which is then not cut short. */
const LIMIT_GRACE_MS = 500

interface LiveTurn {
  id: number
  recorder: Recorder
  heard: boolean
  plan?: string
}

/** Liveness is this map, and never a row or the window's state. */
const live = new Map<number, Run>()

/** One agent process at work on a task. It writes down what the agent does, and how each turn ends. */
export class Run {
  readonly record: RunRecord
  readonly #asker: Asker
  readonly #session: Session
  readonly #revoke: () => void
  #turn: LiveTurn | undefined
  #turnRecorded = Promise.resolve()
  #ended: Promise<void> | undefined

  constructor(record: RunRecord, strategy: Strategy, launch: Launch) {
    const { taskId, instance } = record
    this.record = record
    this.#asker = { taskId, cwd: launch.cwd, agent: shortNameOf(instance), access: launch.access }
    const admitted = admit(launch, {
      caller: { projectId: get('tasks', taskId).projectId, taskId, role: record.role },
      witness: (call) => this.#receive({ type: 'tool', id: randomUUID(), call }),
    })
    this.#revoke = admitted.revoke
    this.#session = strategy.open(admitted.launch, {
      emit: (event) => this.#receive(event),
      permit: (permission, signal, call) =>
        permit(this.#caughtUp(), permission, signal).finally(
          () => call && this.#turn?.recorder.restartClock(call),
        ),
      ask: (question, signal) => ask(this.#caughtUp(), question, signal),
      show: (terminal) =>
        showTerminal(taskTerminal(taskId, 'agent'), terminal, { taskId, kind: 'agent', url: null }),
    })
    live.set(taskId, this)
  }

  get alive(): boolean {
    return this.#session.alive && !this.#ended
  }

  beginTurn(id: number, prompt: Prompt): void {
    const turn = { id, recorder: new Recorder(this.record.taskId, this.#asker.agent), heard: false }
    this.#turn = turn
    this.#turnRecorded = this.#session.prompt(prompt).then((end) => this.#endTurn(turn, end))
  }

  interrupt(): void {
    this.#session.interrupt()
  }

  /** Ends the process. It waits for no write, so it works even when the database does not. */
  end(): Promise<void> {
    const { id, taskId } = this.record
    forgetWaiters(taskId)
    this.#revoke()
    this.#ended ??= this.#session.close().then(async () => {
      await this.#turnRecorded
      if (live.get(taskId) === this) live.delete(taskId)
      await persist(() => {
        update('runs', id, {
          outcome: turnsOf(taskId).findLast(({ runId }) => runId === id)?.outcome,
          endedAt: Date.now(),
        })
        touch(taskId)
      })
    })
    return this.#ended
  }

  /** The asker, once everything that the agent did before asking is in the activity. */
  #caughtUp(): Asker {
    this.#turn?.recorder.flush()
    return this.#asker
  }

  #receive(event: AgentEvent): void {
    const { id: runId, taskId } = this.record
    const turn = this.#turn
    if (event.type === 'conversation')
      return void persist(() => update('runs', runId, { conversation: event.id }))
    if (!turn) return
    if (!turn.heard && (event.type === 'text' || event.type === 'tool')) {
      turn.heard = true
      void persist(() => update('turns', turn.id, { heard: true }))
    }
    switch (event.type) {
      case 'plan':
        turn.plan = event.markdown
        return
      case 'question': {
        return void persist(() => {
          const raised = raiseQuestion(this.#caughtUp(), event.question)
          if (typeof raised === 'string')
            tellAgent(taskId, 'forge', answerMessage(event.question.text, raised))
        })
      }
      case 'usage':
        void persist(() => {
          recordTurn(turn.id, addUsage(get('turns', turn.id), event.usage))
          touch(taskId)
        })
        if (isOverLimit(get('tasks', taskId))) setTimeout(() => this.#stopAtLimit(turn), LIMIT_GRACE_MS)
        return
      default:
        turn.recorder.add(event)
        if (
          event.type === 'tool' &&
          event.call.state === 'done' &&
          !['read', 'forge'].includes(event.call.kind)
        )
          lookSoon(taskId)
    }
  }

  /** The turn that this asks for is the one that raises the Decision. */
  #stopAtLimit(turn: LiveTurn): void {
    if (this.#turn !== turn || !this.alive) return
    void persist(() => askForTurn(this.record.taskId))
    this.interrupt()
  }

  #endTurn({ id, recorder, plan }: LiveTurn, end: TurnEnd): Promise<void> {
    this.#turn = undefined
    forgetWaiters(this.record.taskId)
    // The process would answer the next turn from its failed handshake, or in the conversation that is lost.
    if (end.outcome === 'failed' || end.conversationLost) void this.end()
    return persist(() => {
      recorder.flush()
      recordTurn(id, { outcome: end.outcome, reply: recorder.reply, endedAt: Date.now() })
      afterTurn(this.record, end, plan ?? recorder.reply)
      touch(this.record.taskId)
    })
  }
}

export function liveRun(taskId: number): Run | undefined {
  return live.get(taskId)
}

/** Resolves when the task has no agent process, and its last turn is recorded. */
export async function endRun(taskId: number): Promise<void> {
  await live.get(taskId)?.end()
}

export async function endAllRuns(): Promise<void> {
  await Promise.all([...live.keys()].map(endRun))
}
