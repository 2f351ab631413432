import { z } from 'zod'
import type { Permission, TurnEnd } from '#shared/agent.ts'
import type { Reply, RpcFailure } from '../rpc.ts'
import {
  listOf,
  maybe,
  notice,
  outcomeOfStatus,
  reader,
  type Reading,
  toolPermission,
  unreadable,
} from '../translation.ts'
import { callOf, type Known, merged, permissionOf, Update } from './tools.ts'

const text = maybe(z.string())
const count = z.number().nonnegative().catch(0)
const Envelope = z.object({ update: z.looseObject({ sessionUpdate: z.string() }) })
const Chunk = z.object({ messageId: text, content: z.object({ text }) })
const Cost = z.object({ cost: maybe(z.object({ amount: z.number(), currency: z.literal('USD') })) })
const Stop = z.object({
  stopReason: z.string(),
  usage: maybe(z.object({ inputTokens: count, outputTokens: count })),
})
const Request = z
  .object({ toolCall: maybe(Update), options: listOf(z.object({ optionId: z.string(), kind: z.string() })) })
  .catch({ options: [] })

const AUTH_REQUIRED = -32000

export function failureOf({ code, message, data }: RpcFailure): TurnEnd {
  const more = z.object({ details: z.string() }).safeParse(data).data?.details
  const detail = more ? `${message}: ${more}` : message
  const outcome = code === AUTH_REQUIRED ? 'signed_out' : outcomeOfStatus(code)
  if (outcome !== 'failed') return { outcome, detail }
  // OpenCode passes on the provider's words, but not its status.
  if (/\b401\b|unauthori[sz]ed|authenticat|api.key/i.test(detail)) return { outcome: 'signed_out', detail }
  if (/\b429\b|rate.limit|too many requests|usage limit|quota/i.test(detail))
    return { outcome: 'rate_limited', detail }
  return {
    outcome,
    detail,
    ...(/context.(length|window)|prompt is too long/i.test(detail) && { conversationLost: true }),
  }
}

function endOf(stopReason: string): TurnEnd {
  if (stopReason === 'end_turn') return { outcome: 'completed' }
  if (stopReason === 'cancelled') return { outcome: 'interrupted' }
  const detail = `The agent stopped early: ${stopReason.replaceAll('_', ' ')}.`
  return { outcome: 'failed', detail, ...(stopReason === 'max_tokens' && { conversationLost: true }) }
}

export interface PermissionRequest {
  permission: Permission
  call?: string
  /** The folder outside the worktree, if entering it is all that is asked. */
  folder?: string
  /** The agent wants to leave plan mode. Its plan is given as text, or is in a file. */
  plan?: { markdown: string } | { file: string }
  /** The options to answer with. Those that last are never chosen, as Forge keeps its own rules. */
  allow?: string
  reject?: string
  readings: Reading[]
}

interface Translator {
  update: (params: unknown) => Reading[]
  request: (params: unknown) => PermissionRequest
  /** Reads the reply to a prompt. */
  finish: (reply: Reply) => { usage: Reading[]; end: TurnEnd }
}

function planOf({ rawInput, title = '' }: Known): PermissionRequest['plan'] {
  if (typeof rawInput?.['plan'] === 'string') return { markdown: rawInput['plan'] }
  const file = /^Requesting plan approval for: (.+\.md)$/.exec(title)?.[1]
  return file ? { file } : undefined
}

/** Returns the translator for one ACP session. `prefix` keeps the ids of its messages apart from another's. */
export function acpTranslator(cwd: string, priorCostUsd: number, prefix: string): Translator {
  const calls = new Map<string, Known>()
  let costSoFar = priorCostUsd
  let cost: number | undefined
  /** Chunks need not name their message, so a tool call or the end of a turn starts the next one. */
  let message = 0

  function track(update: z.infer<typeof Update>): { known: Known; readings: Reading[] } {
    if (!calls.has(update.toolCallId)) message++
    const known = merged(calls.get(update.toolCallId), update)
    calls.set(known.toolCallId, known)
    return {
      known,
      readings: planOf(known) ? [] : [{ type: 'tool', id: known.toolCallId, call: callOf(cwd, known) }],
    }
  }

  const chunk = (thought: boolean): ((update: unknown) => Reading[]) =>
    reader(Chunk, ({ messageId = '', content: { text: delta } }) => {
      // Gemini CLI reports its mode and its retries as if the model had said them.
      if (!delta || delta.startsWith('[MODE_UPDATE]')) return []
      if (thought && delta.startsWith('[Retry ')) return notice(delta.trim())
      const id = `${prefix}/${message}/${messageId}`
      return [thought ? { type: 'text', id: `${id}/thought`, delta, thought } : { type: 'text', id, delta }]
    })

  const readers = new Map(
    Object.entries({
      agent_message_chunk: chunk(false),
      agent_thought_chunk: chunk(true),
      tool_call: reader(Update, (update) => track(update).readings),
      tool_call_update: reader(Update, (update) => track(update).readings),
      usage_update: reader(Cost, (update) => {
        cost = update.cost?.amount ?? cost
        return []
      }),
    }),
  )

  return {
    update(params) {
      const update = Envelope.safeParse(params).data?.update
      return update ? (readers.get(update.sessionUpdate)?.(update) ?? []) : [unreadable(params)]
    },
    request(params) {
      const { toolCall, options } = Request.parse(params)
      const [allow, reject] = ['allow_once', 'reject_once'].map(
        (kind) => options.find((one) => one.kind === kind)?.optionId,
      )
      if (!toolCall) return { permission: toolPermission('unknown', params), allow, reject, readings: [] }
      // OpenCode asks for a folder under the id of the call that needs it, which stays the kind it was.
      const { known, readings } = track({
        ...toolCall,
        kind: calls.get(toolCall.toolCallId)?.kind ?? toolCall.kind,
      })
      return {
        permission: permissionOf(cwd, merged(known, toolCall)),
        folder: toolCall.kind === 'other' ? toolCall.rawInput?.parentDir : undefined,
        call: known.toolCallId,
        plan: planOf(known),
        allow,
        reject,
        readings,
      }
    },
    finish({ result, error }) {
      message++
      calls.clear()
      const stop = Stop.safeParse(result).data
      const costUsd = cost === undefined ? null : Math.max(0, cost - costSoFar)
      costSoFar = cost ?? costSoFar
      const tokens = stop?.usage ?? { inputTokens: 0, outputTokens: 0 }
      return {
        usage: stop?.usage || costUsd ? [{ type: 'usage', usage: { ...tokens, costUsd } }] : [],
        end: error ? failureOf(error) : endOf(stop?.stopReason ?? 'no reason given'),
      }
    },
  }
}
