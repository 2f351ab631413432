import type { Activity } from '#shared/activity.ts'
import type { AgentEvent, ToolCall } from '#shared/agent.ts'
import type { Doing } from '#shared/task.ts'
import { persist } from '../store/persist.ts'
import { afterCommit, transaction } from '../store/store.ts'
import { record } from '../tasks/activity.ts'
import { setDoing } from '../tasks/doing.ts'

/** Two frames. The events of all agents in that time share one transaction and one message to the window. */
const BATCH_MS = 32
/** An item is rewritten whole as it grows, so a longer text goes on in a new one. */
const MAX_ITEM_CHARS = 24_000
const MAX_READS = 200
/** An agent that floods loses its oldest words from the reply, not Forge its memory. */
export const MAX_REPLY_CHARS = 200_000
/** Ten times what a model can write in a long turn. Beyond it, a flood would fill the disk. */
const MAX_TURN_CHARS = 20_000_000
/** Twice what a model can write in one message. All of a longer piece would be stored and sent at once. */
const MAX_PIECE_CHARS = 1_000_000
/** What a row costs besides its words. */
const ITEM_CHARS = 200
const OVERLONG = 'That message was longer than Forge keeps, and its end is left out.'
const FLOODED = 'The agent has sent more in this turn than Forge keeps. If it is stuck in a loop, stop it.'

interface Item<Body extends Activity = Activity> {
  body: Body
  seq?: number
}

type ItemOf<Type extends Activity['type']> = Item<Extract<Activity, { type: Type }>>

const THINKING = { kind: 'thinking', text: 'Thinking' } as const

const waiting = new Set<Recorder>()

function flushAll(): void {
  if (waiting.size === 0) return
  let written = false
  void persist(() => {
    waiting.forEach((recorder) => recorder.flush())
    afterCommit(() => (written = true))
    // What can never be written must not hold up the next batch.
  }).finally(() => written || waiting.clear())
}

/** Turns one turn's stream of text, tool calls and notices into activity items. */
export class Recorder {
  /** The agent's latest message. */
  reply = ''
  readonly #taskId: number
  readonly #agent: string
  readonly #changed = new Set<Item>()
  readonly #calls = new Map<string, { item?: ItemOf<'tool'>; startedAt: number }>()
  #text: { id: string; item: ItemOf<'text'> } | undefined
  #replyId: string | undefined
  #reads: ItemOf<'reads'> | undefined
  #doing: Pick<Doing, 'kind' | 'text'> = THINKING
  #room = MAX_TURN_CHARS
  #flooded = false

  constructor(taskId: number, agent: string) {
    this.#taskId = taskId
    this.#agent = agent
  }

  add(event: Extract<AgentEvent, { type: 'text' | 'tool' | 'notice' }>): void {
    if (event.type === 'text' && !event.thought)
      this.#addToReply(event.id, event.delta.slice(-MAX_REPLY_CHARS))
    // A call that is shown as running still gets its end.
    const ending = event.type === 'tool' && event.call.state !== 'running' && this.#calls.has(event.id)
    if (this.#room <= 0 && !ending) return
    if (event.type === 'text') this.#addText(event.id, event.delta, event.thought ?? false)
    else if (event.type === 'tool') this.#addCall(event.id, event.call)
    else this.#addNotice(event.text)
    if (this.#room <= 0 && !this.#flooded) {
      this.#flooded = true
      this.#addNotice(FLOODED)
    }
    if (waiting.size === 0) setTimeout(flushAll, BATCH_MS)
    waiting.add(this)
  }

  /** Agents announce a call before they ask for it, and the wait for the answer is no part of its duration. */
  restartClock(callId: string): void {
    const known = this.#calls.get(callId)
    if (known) known.startedAt = Date.now()
  }

  /** Writes what has changed. Anything that must stand after it in the activity calls this first. */
  flush(): void {
    if (!waiting.has(this)) return
    transaction(() => {
      const written = [...this.#changed].map(
        (item) => [item, record(this.#taskId, item.body, item.seq)] as const,
      )
      // Until then the commit may fail, and all of it is written by the next try.
      afterCommit(() => {
        for (const [item, seq] of written) item.seq = seq
        this.#changed.clear()
        waiting.delete(this)
      })
      setDoing(this.#taskId, this.#doing.kind, this.#doing.text)
    })
  }

  #begin<Body extends Activity>(body: Body): Item<Body> {
    const item = { body }
    this.#room -= ITEM_CHARS
    this.#changed.add(item)
    this.#reads = undefined
    return item
  }

  #addNotice(text: string): void {
    this.#begin({ type: 'note', topic: 'agent', text })
    this.#doing = { kind: 'waiting', text }
  }

  #addToReply(id: string, delta: string): void {
    this.reply = ((id === this.#replyId ? this.reply : '') + delta).slice(-MAX_REPLY_CHARS)
    this.#replyId = id
  }

  #addText(id: string, delta: string, thought: boolean): void {
    this.#room -= delta.length
    for (let rest = delta.slice(0, MAX_PIECE_CHARS); rest;) {
      if (this.#text?.id !== id || this.#text.item.body.text.length >= MAX_ITEM_CHARS) {
        this.#text = { id, item: this.#begin({ type: 'text', agent: this.#agent, text: '', thought }) }
      }
      const { item } = this.#text
      item.body = { ...item.body, text: item.body.text + rest.slice(0, MAX_ITEM_CHARS) }
      rest = rest.slice(MAX_ITEM_CHARS)
      this.#changed.add(item)
    }
    this.#doing = { kind: 'thinking', text: thought ? 'Thinking' : 'Writing' }
    if (delta.length <= MAX_PIECE_CHARS) return
    this.#text = undefined
    this.#addNotice(OVERLONG)
  }

  #addCall(id: string, call: ToolCall): void {
    const known = this.#calls.get(id) ?? { startedAt: Date.now() }
    this.#doing =
      call.state === 'running' || call.kind !== 'command' ? { kind: call.kind, text: call.target } : THINKING
    if (call.state !== 'running') this.#room -= call.target.length + (call.output?.length ?? 0)
    if (call.state === 'running') this.#calls.set(id, known)
    else this.#calls.delete(id)
    // Reads are many and quick, so those that succeed share one line.
    if (call.kind === 'read' && !known.item && call.state === 'running') return
    if (call.kind === 'read' && !known.item && call.state === 'done') return this.#addRead(call.target)
    const body = {
      type: 'tool',
      call,
      durationMs: call.state === 'running' ? null : Date.now() - known.startedAt,
    } as const
    known.item ??= this.#begin(body)
    known.item.body = body
    this.#changed.add(known.item)
  }

  #addRead(path: string): void {
    const open = this.#reads && this.#reads.body.paths.length < MAX_READS ? this.#reads : undefined
    const item = open ?? this.#begin<ItemOf<'reads'>['body']>({ type: 'reads', paths: [] })
    item.body = { type: 'reads', paths: [...item.body.paths, path] }
    this.#changed.add(item)
    this.#reads = item
  }
}
