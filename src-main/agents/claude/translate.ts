import { z } from 'zod'
import type { ToolCall, TurnEnd } from '#shared/agent.ts'
import { listOf, maybe, notice, outcomeOfStatus, reader, type Reading, unreadable } from '../translation.ts'
import { finishedCall, startedCall } from './tools.ts'

const text = maybe(z.string())
const count = z.number().nonnegative().catch(0)
const Envelope = z.object({ type: z.string(), subtype: text })

const StreamEvent = z.object({
  parent_tool_use_id: text,
  event: z.object({
    index: count,
    message: maybe(z.object({ id: z.string() })),
    delta: maybe(z.object({ text, thinking: text })),
  }),
})

const Assistant = z.object({
  uuid: text,
  parent_tool_use_id: text,
  error: text,
  message: z.object({
    id: text,
    content: listOf(
      z.discriminatedUnion('type', [
        z.object({ type: z.literal('text'), text: z.string() }),
        z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: z.unknown() }),
      ]),
    ),
  }),
})

const Output = z.union([
  z.string(),
  listOf(z.object({ text: z.string() })).transform((blocks) => blocks.map((block) => block.text).join('\n')),
])

const User = z.object({
  tool_use_result: z.unknown().optional(),
  message: z.object({
    content: listOf(
      z.object({ tool_use_id: z.string(), is_error: maybe(z.boolean()), content: Output.catch('') }),
    ),
  }),
})

const Result = z.object({
  is_error: z.boolean(),
  subtype: text,
  result: text,
  errors: maybe(z.array(z.string())),
  terminal_reason: text,
  api_error_status: maybe(z.number()),
  total_cost_usd: count,
  model_usage_since_last_result: maybe(z.record(z.string(), z.object({ costUSD: z.number().nonnegative() }))),
  usage: maybe(
    z.object({
      input_tokens: count,
      cache_creation_input_tokens: count,
      cache_read_input_tokens: count,
      output_tokens: count,
    }),
  ),
})

const Retry = z.object({ attempt: count, max_retries: count, error_status: maybe(z.number()), error: text })
const Tasks = z.object({ tasks: listOf(z.object({ description: text, ambient: maybe(z.boolean()) })) })
const RateLimit = z.object({ rate_limit_info: z.object({ status: z.string(), resetsAt: maybe(z.number()) }) })

/** These show as a question or a plan. */
const HIDDEN_TOOLS = ['AskUserQuestion', 'ExitPlanMode']

function endOf(result: z.infer<typeof Result>, apiError?: string, resetAt?: number): TurnEnd {
  if (!result.is_error) return { outcome: 'completed' }
  if (result.terminal_reason?.startsWith('aborted')) return { outcome: 'interrupted' }
  const detail = result.result || result.errors?.join('\n') || result.subtype
  const outcome = outcomeOfStatus(result.api_error_status)
  if (outcome === 'signed_out' || apiError === 'authentication_failed')
    return { outcome: 'signed_out', detail }
  if (outcome === 'rate_limited' || apiError === 'rate_limit')
    return { outcome: 'rate_limited', detail, resetAt }
  const lost = /No conversation found|prompt.is.too.long|blocking_limit/i.test(
    `${result.terminal_reason} ${detail}`,
  )
  return { outcome, detail, ...(lost && { conversationLost: true }) }
}

interface Translator {
  read: (message: unknown) => Reading[]
  hasBackgroundWork: () => boolean
}

/** Returns the translator for the stream-json output of one Claude Code process. */
export function claudeTranslator(cwd: string, priorCostUsd: number): Translator {
  const calls = new Map<string, ToolCall>()
  let costSoFar = priorCostUsd
  /** Whether Claude Code will say when it is idle, and whether that will end the turn. */
  let busy = false
  let finished = false
  let unconfirmed: string | undefined
  let confirmed: string | undefined
  let streamed: string | undefined
  let background: string[] = []
  let apiError: string | undefined
  let resetAt: number | undefined

  /** The id is announced before anything is saved under it, so it counts only once the model has been reached. */
  function confirm(): Reading[] {
    if (!unconfirmed || unconfirmed === confirmed) return []
    confirmed = unconfirmed
    return [{ type: 'conversation', id: confirmed }]
  }

  function usageOf(result: z.infer<typeof Result>): Reading[] {
    const { usage, total_cost_usd: total, model_usage_since_last_result: models } = result
    // Older versions give only the total, which carries over a resume but loses a killed process's share.
    const costUsd = models
      ? Object.values(models).reduce((sum, { costUSD }) => sum + costUSD, 0)
      : Math.max(0, total - costSoFar)
    costSoFar = total
    if (!usage) return []
    const inputTokens = usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens
    return inputTokens + costUsd > 0
      ? [{ type: 'usage', usage: { inputTokens, outputTokens: usage.output_tokens, costUsd } }]
      : []
  }

  /** When background work ends, Claude Code goes on by itself, so a good result need not be the last. */
  function endOrWait(end: TurnEnd): Reading[] {
    finished = false
    if (end.outcome !== 'completed') return [{ type: 'end', end }]
    if (background.length > 0) return notice(`Waiting for background work: ${background.join(', ')}`)
    finished = busy
    return busy ? [] : [{ type: 'end', end }]
  }

  const readers = new Map(
    Object.entries({
      'system/init': reader(z.object({ session_id: z.string() }), ({ session_id }) => {
        unconfirmed = session_id
        return []
      }),
      'system/api_retry': reader(Retry, ({ attempt, max_retries, error_status, error }) =>
        notice(
          `The model request failed (${error_status ?? error ?? 'no reply'}). Retry ${attempt} of ${max_retries}.`,
        ),
      ),
      'system/session_state_changed': reader(z.object({ state: z.string() }), ({ state }) => {
        busy = state !== 'idle'
        return finished && !busy ? endOrWait({ outcome: 'completed' }) : []
      }),
      'system/compact_boundary': () => notice('The conversation was compacted.'),
      'system/background_tasks_changed': reader(Tasks, ({ tasks }) => {
        background = tasks.filter((task) => !task.ambient).map((task) => task.description ?? 'a task')
        return []
      }),
      rate_limit_event: reader(RateLimit, ({ rate_limit_info: { status, resetsAt } }) => {
        resetAt = status === 'rejected' && resetsAt ? resetsAt * 1000 : undefined
        return []
      }),
      stream_event: reader(StreamEvent, ({ parent_tool_use_id, event: { message, index, delta } }) => {
        if (parent_tool_use_id) return []
        streamed = message?.id ?? streamed
        const id = `${streamed}/${index}`
        if (delta?.text) return [{ type: 'text', id, delta: delta.text }]
        return delta?.thinking ? [{ type: 'text', id, delta: delta.thinking, thought: true }] : confirm()
      }),
      assistant: reader(Assistant, ({ uuid, parent_tool_use_id, error, message }) => {
        if (!parent_tool_use_id) apiError = error
        const blocks = message.content.flatMap((block): Reading[] => {
          if (block.type === 'text') {
            const shown = error || parent_tool_use_id || message.id === streamed
            return shown ? [] : [{ type: 'text', id: uuid ?? message.id ?? '', delta: block.text }]
          }
          if (HIDDEN_TOOLS.includes(block.name)) return []
          const call = startedCall(cwd, block.name, block.input)
          calls.set(block.id, call)
          return [{ type: 'tool', id: block.id, call }]
        })
        return [...confirm(), ...blocks]
      }),
      user: reader(User, ({ message, tool_use_result }) =>
        message.content.flatMap(({ tool_use_id: id, content, is_error = false }): Reading[] => {
          const call = calls.get(id)
          calls.delete(id)
          return call
            ? [{ type: 'tool', id, call: finishedCall(call, content, is_error, tool_use_result) }]
            : []
        }),
      ),
      result: reader(Result, (result) => {
        const end = endOf(result, apiError, resetAt)
        apiError = undefined
        return [...usageOf(result), ...endOrWait(end)]
      }),
    }),
  )

  return {
    hasBackgroundWork: () => background.length > 0,
    read(message) {
      const envelope = Envelope.safeParse(message).data
      if (!envelope) return [unreadable(message)]
      return (
        readers.get(envelope.type === 'system' ? `system/${envelope.subtype}` : envelope.type)?.(message) ??
        []
      )
    },
  }
}
