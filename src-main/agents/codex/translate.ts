import { z } from 'zod'
import type { Permission, Question, TurnEnd } from '#shared/agent.ts'
import {
  listOf,
  maybe,
  notice,
  outcomeOfStatus,
  questionOf,
  reader,
  type Reading,
  toolPermission,
} from '../translation.ts'
import { callOf, editPermission, Item, scriptOf } from './items.ts'

const text = maybe(z.string())
const count = z.number().nonnegative().catch(0)
const Delta = z.object({ itemId: z.string(), delta: z.string() })
const TurnError = z.object({
  message: z.string(),
  additionalDetails: text,
  codexErrorInfo: maybe(
    z.union([z.string(), z.record(z.string(), z.object({ httpStatusCode: maybe(z.number()) }))]),
  ),
})
const Turn = z.object({ turn: z.object({ status: z.string(), error: maybe(TurnError) }) })
const Tokens = z.object({ inputTokens: count, outputTokens: count })
const TokenUsage = z.object({ tokenUsage: z.object({ total: Tokens, last: Tokens }) })
const Window = maybe(z.object({ usedPercent: z.number(), resetsAt: z.number() }))
const RateLimits = z.object({ rateLimits: z.object({ primary: Window, secondary: Window }) })
const Asked = z.object({
  id: z.string(),
  question: z.string(),
  options: listOf(z.object({ label: z.string(), description: text })),
})
const Request = z
  .object({
    itemId: text,
    command: text,
    reason: text,
    serverName: text,
    permissions: z.unknown().optional(),
    questions: maybe(listOf(Asked)),
  })
  .catch({})

const STATUSES = new Map([
  ['unauthorized', 401],
  ['usageLimitExceeded', 429],
  ['rateLimitExceeded', 429],
])

function endOf({ status, error }: z.infer<typeof Turn>['turn'], resetAt: number | undefined): TurnEnd {
  if (status === 'completed' || status === 'interrupted') return { outcome: status }
  const info = error?.codexErrorInfo ?? ''
  const outcome = outcomeOfStatus(
    typeof info === 'string' ? STATUSES.get(info) : Object.values(info)[0]?.httpStatusCode,
  )
  return {
    outcome,
    detail: error?.message,
    ...(outcome === 'rate_limited' && { resetAt }),
    ...(info === 'contextWindowExceeded' && { conversationLost: true }),
  }
}

/** What Codex wants, with the results that answer it. A method that Forge does not know has none. */
type Wish =
  | { type: 'permission'; permission: Permission; call?: string; results?: { allow: object; deny: object } }
  | { type: 'questions'; ids: string[]; questions: Question[] }
  | { type: 'elicitation'; tool: string }

const DECISIONS = { allow: { decision: 'accept' }, deny: { decision: 'decline' } }

interface Translator {
  read: (method: string, params: unknown) => Reading[]
  wish: (method: string, params: unknown) => Wish
}

/** Returns the translator for the notifications and requests of one `codex app-server`. */
export function codexTranslator(cwd: string): Translator {
  /** A request to change files names only its item, so the changes are kept from the item's start. */
  const started = new Map<string | undefined, Item>()
  const streamed = new Set<string>()
  let lastTotal = ''
  let resetAt: number | undefined

  function toolReadings(item: Item, finished: boolean): Reading[] {
    const call = callOf(cwd, item, finished)
    return call ? [{ type: 'tool', id: item.id, call }] : []
  }

  function completed(item: Item): Reading[] {
    const { id, text: words = '', questions = [] } = item
    started.delete(id)
    if (item.type === 'plan') return [{ type: 'plan', markdown: words }]
    if (item.type === 'contextCompaction') return notice('The conversation was compacted.')
    if (item.type !== 'agentMessage') return toolReadings(item, true)
    const asked = questions.map(({ title, options }): Reading => ({
      type: 'question',
      question: questionOf(
        title,
        options.map((label) => ({ label })),
      ),
    }))
    return streamed.delete(id) || !words ? asked : [{ type: 'text', id, delta: words }, ...asked]
  }

  const readers = new Map(
    Object.entries({
      'item/started': reader(z.object({ item: Item }), ({ item }) => {
        started.set(item.id, item)
        return toolReadings(item, false)
      }),
      'item/completed': reader(z.object({ item: Item }), ({ item }) => completed(item)),
      'item/agentMessage/delta': reader(Delta, ({ itemId: id, delta }) => {
        streamed.add(id)
        return [{ type: 'text', id, delta }]
      }),
      'item/reasoning/summaryTextDelta': reader(Delta, ({ itemId: id, delta }) => [
        { type: 'text', id, delta, thought: true },
      ]),
      'thread/tokenUsage/updated': reader(TokenUsage, ({ tokenUsage: { total, last } }) => {
        // The last request's figures are repeated whenever anything else about usage changes.
        const repeated = lastTotal === JSON.stringify(total)
        lastTotal = JSON.stringify(total)
        return repeated ? [] : [{ type: 'usage', usage: { ...last, costUsd: null } }]
      }),
      'account/rateLimits/updated': reader(RateLimits, ({ rateLimits }) => {
        const resets = Object.values(rateLimits).map((limit) =>
          limit && limit.usedPercent >= 100 ? limit.resetsAt : 0,
        )
        resetAt = Math.max(0, ...resets) * 1000 || undefined
        return []
      }),
      error: reader(z.object({ error: TurnError, willRetry: z.boolean() }), ({ error, willRetry }) =>
        willRetry ? notice([error.message, error.additionalDetails].filter(Boolean).join(': ')) : [],
      ),
      'turn/completed': reader(Turn, ({ turn }) => [{ type: 'end', end: endOf(turn, resetAt) }]),
    }),
  )

  function wish(method: string, params: unknown): Wish {
    const { itemId: call, command, reason, permissions, questions, serverName } = Request.parse(params)
    const shown = { type: 'permission', permission: toolPermission(method, params), call } as const
    switch (method) {
      case 'item/commandExecution/requestApproval': {
        const permission: Permission = command
          ? { kind: 'command', command: scriptOf(command), reason }
          : shown.permission
        return { ...shown, permission, results: DECISIONS }
      }
      case 'item/fileChange/requestApproval': {
        const item = started.get(call)
        return {
          ...shown,
          permission: (item && editPermission(cwd, item)) ?? shown.permission,
          results: DECISIONS,
        }
      }
      case 'item/permissions/requestApproval':
        return {
          ...shown,
          results: { allow: { permissions, scope: 'turn' }, deny: { permissions: {}, scope: 'turn' } },
        }
      case 'item/tool/requestUserInput':
        if (!questions) return shown
        return {
          type: 'questions',
          ids: questions.map(({ id }) => id),
          questions: questions.map(({ question, options }) => questionOf(question, options)),
        }
      case 'mcpServer/elicitation/request': {
        const running = [...started.values()].filter(({ server }) => server === serverName)
        const tool = running.length === 1 ? running[0]?.tool : undefined
        return { type: 'elicitation', tool: ['mcp', serverName, tool].filter(Boolean).join('__') }
      }
      default:
        return shown
    }
  }

  return { read: (method, params) => readers.get(method)?.(params) ?? [], wish }
}
