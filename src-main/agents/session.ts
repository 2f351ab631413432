import { mkdirSync } from 'node:fs'
import { setTimeout as delay } from 'node:timers/promises'
import type { AgentEvent, Permission, Question, ToolCall, TurnEnd } from '#shared/agent.ts'
import { messageOf } from '#shared/problem.ts'
import { credentialIn } from '../mcp/offer.ts'
import { redact } from './log.ts'
import { AgentProcess } from './process.ts'
import type { Host, Launch, Prompt, Session, Verdict } from './strategy.ts'
import { clip, type Reading } from './translation.ts'

/** How long an agent may take to obey an interrupt before it is closed. */
const INTERRUPT_LIMIT_MS = 5000
/** How long a closing agent gets to end its turn, and so record it, before it is signalled. */
const LAST_WORDS_MS = 1000
/** A program that prints something else than its protocol usually prints a lot of it. */
const UNREADABLE_EVERY_MS = 30_000

/** What a protocol can do with its Session. */
export interface Link {
  send(message: object): void
  /** The end of a turn is not reported: `run` resolves to it. */
  report(readings: Reading[]): void
  /** `request` is the protocol's id for it, and `call` that of its tool call. Resolves to null if it is withdrawn. */
  permit(permission: Permission, request: string | number, call?: string): Promise<Verdict | null>
  /** Asks one question after the other. Resolves to null if the request is withdrawn. */
  ask(questions: Question[], request: string | number): Promise<string[] | null>
  withdraw(request: string | number): void
  close(): void
}

/** Forge's side of the talk with an agent. */
export interface Protocol {
  /** Says whether this is the agent's name for a tool of Forge's server. */
  isForgeTool(name: string): boolean
  receive(message: unknown): void
  /** Runs a turn, and interrupts it on the signal. It need not settle if the process dies. */
  run(prompt: Prompt, signal: AbortSignal): Promise<TurnEnd>
}

export function isReadOnly({ access }: Launch): boolean {
  return access === 'read' || access === 'plan'
}

interface Turn extends PromiseWithResolvers<TurnEnd> {
  interruption: AbortController
  deadline?: NodeJS.Timeout
}

/** The rules of a turn that hold for every protocol on pipes. */
export class PipedSession implements Session {
  readonly #launch: Launch
  readonly #host: Host
  readonly #process: AgentProcess
  readonly #protocol: Protocol
  readonly #requests = new Map<string | number, AbortController>()
  readonly #runningCalls = new Map<string, ToolCall>()
  readonly #deniedCalls = new Set<string>()
  #turn: Turn | undefined
  #closed: Promise<void> | undefined
  #unreadableAt = -Infinity

  constructor(launch: Launch, host: Host, connect: (link: Link) => Protocol) {
    this.#launch = launch
    this.#host = host
    // Agents drop a folder that is missing at their start, and attachments may come with a later message.
    mkdirSync(launch.attachmentFolder, { recursive: true })
    this.#process = new AgentProcess(launch, (line) => this.#read(line))
    this.#protocol = connect({
      send: (message) => this.#process.send(message),
      report: (readings) => readings.forEach((reading) => this.#report(reading)),
      permit: (permission, request, call) => this.#permit(permission, request, call),
      ask: (questions, request) => this.#ask(questions, request),
      withdraw: (request) => this.#withdraw(request),
      close: () => void this.close(),
    })
  }

  get alive(): boolean {
    return this.#process.running && !this.#closed
  }

  prompt(prompt: Prompt): Promise<TurnEnd> {
    const turn: Turn = { ...Promise.withResolvers<TurnEnd>(), interruption: new AbortController() }

    const end = (how: TurnEnd): void => {
      if (this.#turn === turn) this.#end(how)
    }
    this.#turn = turn
    void this.#process.ended.then((detail) => end({ outcome: 'crashed', detail }))
    if (this.alive) {
      this.#protocol
        .run(prompt, turn.interruption.signal)
        .then(end, (error) => end({ outcome: 'failed', detail: messageOf(error) }))
    }
    return turn.promise
  }

  interrupt(): void {
    const turn = this.#turn
    if (!turn || this.#interrupted) return
    turn.deadline = setTimeout(() => void this.close(), INTERRUPT_LIMIT_MS)
    turn.interruption.abort()
    for (const request of this.#requests.keys()) this.#withdraw(request)
  }

  close(): Promise<void> {
    this.#closed ??= this.#process.stop(async () => {
      const turn = this.#turn
      if (!turn || turn.interruption.signal.aborted) return
      turn.interruption.abort()
      await Promise.race([turn.promise, delay(LAST_WORDS_MS)])
    })
    return this.#closed
  }

  get #interrupted(): boolean {
    return Boolean(this.#closed || this.#turn?.interruption.signal.aborted)
  }

  #read(line: string | null): void {
    if (line === null) return this.#report({ type: 'unreadable', text: 'a line that is too long' })
    let message: unknown
    try {
      message = JSON.parse(line)
    } catch {
      return this.#report({ type: 'unreadable', text: line })
    }
    this.#protocol.receive(message)
  }

  #report(reading: Reading): void {
    switch (reading.type) {
      case 'end':
        return
      case 'unreadable':
        if (Date.now() - this.#unreadableAt < UNREADABLE_EVERY_MS) return
        this.#unreadableAt = Date.now()
        return this.#host.emit({
          type: 'notice',
          text: `Forge could not read some of the agent's output: ${clip(this.#redact(reading.text), 200)}`,
        })
      case 'notice':
        return this.#host.emit({ type: 'notice', text: this.#redact(reading.text) })
      case 'tool':
        if (this.#isWitnessed(reading.call)) return
        return this.#host.emit(this.#track(reading.id, reading.call))
      default:
        return this.#host.emit(reading)
    }
  }

  /** Agents report a call that was refused or cut short as failed, or even as completed. */
  #track(id: string, reported: ToolCall): AgentEvent {
    const call = { ...reported, output: reported.output && clip(this.#redact(reported.output)) }
    if (call.state === 'running') this.#runningCalls.set(id, call)
    else {
      this.#runningCalls.delete(id)
      if (this.#deniedCalls.has(id)) call.state = 'denied'
      else if (this.#interrupted || !this.#turn) call.state = 'stopped'
    }
    return { type: 'tool', id, call }
  }

  #end(end: TurnEnd): void {
    const turn = this.#turn
    if (!turn) return
    const interrupted = this.#interrupted
    this.#turn = undefined
    clearTimeout(turn.deadline)
    for (const [id, call] of this.#runningCalls)
      this.#report({ type: 'tool', id, call: { ...call, state: 'stopped' } })
    this.#deniedCalls.clear()
    for (const request of this.#requests.keys()) this.#withdraw(request)
    if (interrupted) turn.resolve({ outcome: 'interrupted' })
    else turn.resolve(end.detail ? { ...end, detail: this.#redact(end.detail) } : end)
  }

  async #permit(permission: Permission, request: string | number, call?: string): Promise<Verdict | null> {
    if (permission.kind === 'tool' && this.#isOwn(permission.tool)) return { allow: true }
    const verdict: Verdict | null =
      isReadOnly(this.#launch) && permission.kind === 'edit'
        ? { allow: false, reason: 'This run is read-only. Change no files.' }
        : await this.#request(request, (signal) => this.#host.permit(permission, signal, call))
    if (call && verdict?.allow === false) this.#deniedCalls.add(call)
    return verdict
  }

  #ask(questions: Question[], request: string | number): Promise<string[] | null> {
    return this.#request(request, async (signal) => {
      const answers: string[] = []
      for (const question of questions) {
        signal.throwIfAborted()
        answers.push(await this.#host.ask(question, signal))
      }
      return answers
    })
  }

  /** Resolves to null when the request is withdrawn or the host fails, so that the agent always gets a reply. */
  async #request<T>(id: string | number, put: (signal: AbortSignal) => Promise<T>): Promise<T | null> {
    if (this.#interrupted) return null
    const controller = new AbortController()
    const withdrawn = new Promise<null>((resolve) =>
      controller.signal.addEventListener('abort', () => resolve(null)),
    )
    this.#requests.set(id, controller)
    try {
      return await Promise.race([withdrawn, put(controller.signal)])
    } catch (error) {
      if (!controller.signal.aborted) this.#report({ type: 'notice', text: messageOf(error) })
      return null
    } finally {
      this.#requests.delete(id)
    }
  }

  /** The requests of a process that is gone or closing stay open: their answers go to the resumed Run. */
  #withdraw(request: string | number): void {
    if (this.alive) this.#requests.get(request)?.abort()
  }

  /** Forge's server reports its calls itself. A failure in other words than the server's never reached it. */
  #isWitnessed({ kind, target, state, output }: ToolCall): boolean {
    if (kind !== 'other' || !this.#isOwn(target)) return false
    return state !== 'failed' || !output || /"ok\\*":false/.test(output)
  }

  #isOwn(tool: string): boolean {
    return credentialIn(this.#launch.env) !== undefined && this.#protocol.isForgeTool(tool)
  }

  #redact(text: string): string {
    return redact(text, this.#launch.secrets)
  }
}
