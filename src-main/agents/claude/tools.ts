import { resolve } from 'node:path'
import { z } from 'zod'
import type { Permission, Question, ToolCall } from '#shared/agent.ts'
import {
  clip,
  lineCounts,
  listOf,
  maybe,
  questionOf,
  shownPath,
  toolPermission,
  unifiedDiff,
} from '../translation.ts'

const text = maybe(z.string())
const Input = z
  .object({
    command: text,
    description: text,
    file_path: text,
    notebook_path: text,
    pattern: text,
    query: text,
    url: text,
    content: text,
    old_string: text,
    new_string: text,
    plan: text,
  })
  .catch({})

const KINDS = new Map<string, ToolCall['kind']>([
  ['Read', 'read'],
  ['Glob', 'search'],
  ['Grep', 'search'],
  ['Write', 'create'],
  ['Edit', 'edit'],
  ['NotebookEdit', 'edit'],
  ['Bash', 'command'],
  ['PowerShell', 'command'],
  ['Monitor', 'command'],
  ['WebFetch', 'fetch'],
  ['WebSearch', 'fetch'],
])

export function startedCall(cwd: string, name: string, rawInput: unknown): ToolCall {
  const input = Input.parse(rawInput)
  const kind = KINDS.get(name)
  if (!kind) return { kind: 'other', target: name, state: 'running' }
  const path = input.file_path ?? input.notebook_path
  const target = path
    ? shownPath(cwd, path)
    : (input.command ?? input.pattern ?? input.url ?? input.query ?? name)
  return { kind, target, state: 'running' }
}

const Details = z
  .object({
    type: text,
    content: text,
    backgroundTaskId: text,
    returnCodeInterpretation: text,
    structuredPatch: maybe(listOf(z.object({ lines: z.array(z.string()) }))),
  })
  .catch({})

export function finishedCall(call: ToolCall, output: string, failed: boolean, rawDetails: unknown): ToolCall {
  const details = Details.parse(rawDetails)
  if (failed) {
    const code = /^Exit code (\d+)\n?/.exec(output)
    const exit = code && { exitCode: Number(code[1]), output: output.slice(code[0].length) }
    return { ...call, state: 'failed', output, ...exit }
  }
  const done: ToolCall = { ...call, state: 'done' }
  if (call.kind === 'read') return done
  if (details.type === 'create')
    return { ...done, ...lineCounts([unifiedDiff('', '', details.content ?? '')]) }
  if (details.structuredPatch) {
    return {
      ...done,
      kind: 'edit',
      ...lineCounts(details.structuredPatch.map(({ lines }) => ['@@', ...lines].join('\n'))),
    }
  }
  // A command in the background has not exited, and Claude Code counts grep's exit code 1 as a success.
  const exitedWell = call.kind === 'command' && !details.backgroundTaskId && !details.returnCodeInterpretation
  return { ...done, output, ...(exitedWell && { exitCode: 0 }) }
}

const Questions = z.object({
  questions: z
    .array(
      z.object({
        question: z.string(),
        multiSelect: maybe(z.boolean()),
        options: listOf(z.object({ label: z.string(), description: text })),
      }),
    )
    .min(1),
})

export type Wish =
  | { type: 'permission'; permission: Permission }
  | { type: 'questions'; questions: Question[] }
  | { type: 'plan'; markdown: string | undefined }

/** What Claude Code wants when it asks to use a tool. */
export function wishOf(cwd: string, tool: string, rawInput: unknown): Wish {
  if (tool === 'ExitPlanMode') return { type: 'plan', markdown: Input.parse(rawInput).plan }
  const asked = tool === 'AskUserQuestion' && Questions.safeParse(rawInput).data?.questions
  if (!asked) return { type: 'permission', permission: permissionOf(cwd, tool, rawInput) }
  return {
    type: 'questions',
    questions: asked.map((one) => questionOf(one.question, one.options, one.multiSelect)),
  }
}

function permissionOf(cwd: string, tool: string, rawInput: unknown): Permission {
  const input = Input.parse(rawInput)
  const kind = KINDS.get(tool)
  if (kind === 'command' && input.command) return { kind, command: input.command, reason: input.description }
  const path = input.file_path ?? input.notebook_path
  if (!path || (kind !== 'create' && kind !== 'edit')) return toolPermission(tool, rawInput)
  const after = input.content ?? input.new_string
  const preview =
    after === undefined ? after : clip(unifiedDiff(shownPath(cwd, path), input.old_string ?? '', after))
  return { kind: 'edit', paths: [resolve(cwd, path)], preview }
}
