import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import type { AgentContext, SessionUpdate, ToolCall, ToolCallUpdate } from '@agentclientprotocol/sdk'
import { execa } from 'execa'
import type { ScriptedTask } from './script.ts'

/** Slow enough to watch, and quick enough for the whole loop to fit in a minute. */
const WORD_MS = 25
const TOOL_MS = 400

type Work = () => Promise<Partial<ToolCallUpdate> | void> | void

/** What the scripted agent can do while it answers one prompt. Each step throws once it is cancelled. */
export class Turn {
  readonly #client: AgentContext
  readonly #sessionId: string
  readonly #cwd: string
  readonly #signal: AbortSignal

  constructor(client: AgentContext, sessionId: string, cwd: string, signal: AbortSignal) {
    this.#client = client
    this.#sessionId = sessionId
    this.#cwd = cwd
    this.#signal = signal
  }

  /** Empty if there is no such file. */
  contentOf(name: string): string {
    const path = join(this.#cwd, name)
    return existsSync(path) ? readFileSync(path, 'utf8') : ''
  }

  async say(message: string): Promise<void> {
    const messageId = randomUUID()
    for (const text of message.split(/(?<= )/)) {
      await this.#update({ sessionUpdate: 'agent_message_chunk', messageId, content: { type: 'text', text } })
      await pause(WORD_MS, null, { signal: this.#signal })
    }
  }

  async read(name: string): Promise<void> {
    await this.#use(
      { kind: 'read', title: `Read ${name}`, locations: [{ path: join(this.#cwd, name) }] },
      () => {},
    )
  }

  /** False if it was not allowed. */
  write(name: string, newText: string): Promise<boolean> {
    const path = join(this.#cwd, name)
    const diff = { type: 'diff', path, oldText: this.contentOf(name) || null, newText } as const
    return this.#use({ kind: 'edit', title: `Write ${name}`, content: [diff] }, () =>
      writeFileSync(path, newText),
    )
  }

  /** Says whether it ran and succeeded. */
  async run([program, ...args]: [string, ...string[]]): Promise<boolean> {
    let succeeded = false
    const command = [program, ...args].join(' ')
    await this.#use({ kind: 'execute', title: command, rawInput: { command } }, async () => {
      const options = { cwd: this.#cwd, all: true, reject: false, cancelSignal: this.#signal } as const
      const { failed, all, message } = await execa(program, args, options)
      succeeded = !failed
      const content = { type: 'text', text: all || (message ?? '') } as const
      return { status: failed ? 'failed' : 'completed', content: [{ type: 'content', content }] }
    })
    return succeeded
  }

  /** The person's answer, or the recommendation if they give none. */
  async ask({ text, options }: NonNullable<ScriptedTask['question']>): Promise<string> {
    const reply = await this.#client.request('elicitation/create', {
      sessionId: this.#sessionId,
      mode: 'form',
      message: text,
      requestedSchema: {
        type: 'object',
        properties: { answer: { type: 'string', enum: options, default: options[0] } },
      },
    })
    this.#signal.throwIfAborted()
    return (reply as { content?: { answer?: string } }).content?.answer ?? options[0]
  }

  #update(update: SessionUpdate): Promise<void> {
    this.#signal.throwIfAborted()
    return this.#client.notify('session/update', { sessionId: this.#sessionId, update })
  }

  async #permitted(toolCall: ToolCall): Promise<boolean> {
    const { outcome } = await this.#client.request('session/request_permission', {
      sessionId: this.#sessionId,
      toolCall,
      options: [
        { optionId: 'allow', name: 'Allow', kind: 'allow_once' },
        { optionId: 'deny', name: 'Deny', kind: 'reject_once' },
      ],
    })
    return outcome.outcome === 'selected' && outcome.optionId === 'allow'
  }

  /** Asks before anything but a read, and leaves it to Forge to decide what needs a person. */
  async #use(described: Omit<ToolCall, 'toolCallId'>, work: Work): Promise<boolean> {
    const toolCallId = randomUUID()
    const call = { ...described, toolCallId }
    await this.#update({ sessionUpdate: 'tool_call', ...call })
    const allowed = call.kind === 'read' || (await this.#permitted(call))
    await pause(TOOL_MS, null, { signal: this.#signal })
    const result = allowed ? await work() : ({ status: 'failed' } as const)
    await this.#update({ sessionUpdate: 'tool_call_update', toolCallId, status: 'completed', ...result })
    return allowed
  }
}
