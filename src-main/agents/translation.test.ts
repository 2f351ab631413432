import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fuzzing } from '../../e2e/fixtures/fuzz.ts'
import { acpTranslator } from './acp/translate.ts'
import { wishOf } from './claude/tools.ts'
import { claudeTranslator } from './claude/translate.ts'
import { scriptOf } from './codex/items.ts'
import { codexTranslator } from './codex/translate.ts'
import { lineCounts, unifiedDiff } from './translation.ts'

const RUNS = fuzzing(500)
const junk = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(undefined, 'constructor', '__proto__', '', -1),
)

/** The value, with any of its parts possibly replaced by junk. */
function damaged(value) {
  let intact = fc.constant(value)
  if (Array.isArray(value)) intact = fc.tuple(...value.map(damaged))
  else if (typeof value === 'object') {
    intact = fc.record(Object.fromEntries(Object.entries(value).map(([key, part]) => [key, damaged(part)])))
  }
  return fc.oneof({ arbitrary: intact, weight: 9 }, { arbitrary: junk, weight: 1 })
}

/** Feeds damaged messages to a fresh reader, and checks that whatever it makes of them is well formed. */
function fuzz(samples, create) {
  const seen = new Set<string>()
  const property = fc.property(
    fc.array(fc.oneof(...samples.map(damaged)), { size: 'medium' }),
    (messages) => {
      for (const reading of messages.flatMap(create())) {
        seen.add(reading.type)
        if (reading.type === 'text') expect(reading.delta).toBeTypeOf('string')
        if (reading.type === 'tool') expect(reading.call.target).toBeTypeOf('string')
        if (reading.type === 'usage')
          expect(Math.min(...Object.values(reading.usage))).toBeGreaterThanOrEqual(0)
        if (reading.permission?.kind === 'edit') expect(reading.permission.paths.join()).toMatch(/^\//)
      }
    },
  )
  fc.assert(property, RUNS)
  return [...seen].sort().join(' ')
}

const usage = { input_tokens: 1, cache_read_input_tokens: 2, output_tokens: 4 }
const result = (fields) => ({ type: 'result', is_error: false, total_cost_usd: 1, usage, ...fields })
const limit = { type: 'rate_limit_event', rate_limit_info: { status: 'rejected', resetsAt: 1800 } }

test("no message breaks Claude Code's translator", () => {
  const input = {
    file_path: 'a',
    old_string: 'a',
    new_string: 'b',
    questions: [{ question: 'q', options: [{ label: 'l' }] }],
  }
  const samples = [
    { type: 'system', subtype: 'init', session_id: 's' },
    { type: 'system', subtype: 'background_tasks_changed', tasks: [{ description: 'd' }] },
    { type: 'stream_event', event: { index: 0, message: { id: 'm' }, delta: { text: 't' } } },
    {
      type: 'assistant',
      message: { id: 'n', content: [{ type: 'tool_use', id: 't', name: 'Edit', input }] },
    },
    {
      type: 'user',
      tool_use_result: { structuredPatch: [{ lines: ['+a'] }] },
      message: { content: [{ tool_use_id: 't', content: [{ text: 'ok' }] }] },
    },
    result({ is_error: true, errors: ['e'] }),
    result(),
    limit,
    input,
  ]
  const seen = fuzz(samples, () => {
    const { read } = claudeTranslator('/w', 2)
    return (message) => [
      ...read(message),
      wishOf('/w', 'Edit', message),
      wishOf('/w', 'AskUserQuestion', message),
    ]
  })
  expect(seen).toBe('conversation end notice permission questions text tool unreadable usage')
})

test("no message breaks Codex's translator", () => {
  const tokens = { inputTokens: 1, outputTokens: 2 }
  const change = { id: 'i', type: 'fileChange', changes: [{ path: 'a', diff: 'b', kind: { type: 'add' } }] }
  const samples = Object.entries({
    'item/started': { item: change },
    'item/completed': {
      item: { id: 'm', type: 'agentMessage', text: 't', questions: [{ title: 'q', options: ['a'] }] },
    },
    'item/fileChange/requestApproval': { itemId: 'i' },
    'item/commandExecution/requestApproval': { command: "/bin/sh -lc 'ls'" },
    'item/tool/requestUserInput': { questions: [{ id: 'q', question: 'q', options: [{ label: 'l' }] }] },
    'thread/tokenUsage/updated': { tokenUsage: { total: tokens, last: tokens } },
    'turn/completed': {
      turn: { status: 'failed', error: { message: 'm', codexErrorInfo: { a: { httpStatusCode: 429 } } } },
    },
    error: { error: { message: 'm' }, willRetry: true },
  }).map(([method, params]) => ({ method, params }))
  const seen = fuzz(samples, () => {
    const { read, wish } = codexTranslator('/w')
    return (message) => [...read(message?.method, message?.params), wish(message?.method, message?.params)]
  })
  expect(seen).toBe('end notice permission question questions text tool unreadable usage')
})

test("no message breaks ACP's translator", () => {
  const toolCall = {
    toolCallId: 't',
    kind: 'edit',
    status: 'completed',
    content: [{ type: 'diff', path: 'a', oldText: 'a', newText: 'b' }],
  }
  const samples = [
    { update: { sessionUpdate: 'agent_message_chunk', content: { text: 't' } } },
    { update: { sessionUpdate: 'tool_call', ...toolCall } },
    { update: { sessionUpdate: 'usage_update', cost: { amount: 1, currency: 'USD' } } },
    { toolCall, options: [{ optionId: 'o', kind: 'allow_once' }] },
    { stopReason: 'end_turn', usage: { inputTokens: 1, outputTokens: 2 } },
  ]
  const seen = fuzz(samples, () => {
    const { update, request, finish } = acpTranslator('/w', 2, 'p')
    return (message) => [
      ...update(message),
      { ...request(message), type: 'permission' },
      ...finish({ result: message }).usage,
    ]
  })
  expect(seen).toBe('permission text tool unreadable usage')
})

test('a rate limit carries the time at which it lifts', () => {
  const end = { type: 'end', end: { outcome: 'rate_limited', resetAt: 1_800_000 } }
  const claude = claudeTranslator('/w', 0)
  claude.read(limit)
  expect(claude.read(result({ is_error: true, api_error_status: 429 })).at(-1)).toMatchObject(end)
  const codex = codexTranslator('/w')
  const rateLimits = {
    primary: { usedPercent: 100, resetsAt: 1800 },
    secondary: { usedPercent: 40, resetsAt: 9000 },
  }
  codex.read('account/rateLimits/updated', { rateLimits })
  const error = { message: 'Limit', codexErrorInfo: 'usageLimitExceeded' }
  expect(codex.read('turn/completed', { turn: { status: 'failed', error } })).toMatchObject([end])
})

test("Claude Code's running cost becomes a cost per turn, unless it gives that itself", () => {
  const { read } = claudeTranslator('/w', 5)
  const results = [
    { total_cost_usd: 6 },
    { total_cost_usd: 8 },
    { model_usage_since_last_result: { a: { costUSD: 1 }, b: { costUSD: 2 } } },
  ]
  expect(results.map((fields) => read(result(fields))[0].usage.costUsd)).toEqual([1, 2, 3])
})

test.each([
  [`/bin/zsh -lc 'npm test'`, 'npm test'],
  [`/usr/bin/bash -c "echo 'a' \\"b\\" "'$c'`, `echo 'a' "b" $c`],
  ['/bin/sh -lc ls', 'ls'],
  [`/bin/sh -lc 'npm test' extra`, `/bin/sh -lc 'npm test' extra`],
  [`./bin/sh -lc 'npm test'`, `./bin/sh -lc 'npm test'`],
])("Codex's command %s is shown as %s", (command, script) => {
  expect(scriptOf(command)).toBe(script)
})

test('changed lines are counted, also those that look like headers and those of a huge rewrite', () => {
  const lines = (prefix) => Array.from({ length: 5000 }, (_, index) => `${prefix}${index}\n`).join('')
  expect(lineCounts([unifiedDiff('a', 'x\n-- a\n', 'x\n++ b\nc\n')])).toEqual({ added: 2, removed: 1 })
  expect(lineCounts([unifiedDiff('a', lines('a'), lines('b'))])).toEqual({ added: 5000, removed: 5000 })
  expect(lineCounts([unifiedDiff('a', 'same\n', 'same\n')])).toEqual({ added: 0, removed: 0 })
})
