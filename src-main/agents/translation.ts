import { isAbsolute, relative, resolve, sep } from 'node:path'
import { FILE_HEADERS_ONLY, formatPatch, structuredPatch } from 'diff'
import { z } from 'zod'
import type { AgentEvent, Outcome, Permission, Question, ToolCall, TurnEnd } from '#shared/agent.ts'

/** What a translator makes of a protocol message. */
export type Reading = AgentEvent | { type: 'end'; end: TurnEnd } | { type: 'unreadable'; text: string }

export const PLAN_SENT =
  'Your plan has gone to the person for approval. Do not start on it, and end your turn now.'

const MAX_OUTPUT_CHARS = 16_000
/** Diffing takes time in the square of the changed lines, and runs on the main process's thread. */
const MAX_CHANGED_LINES = 1000

/** A field that an agent may omit, or send in a shape that Forge does not know. */
export function maybe<T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> {
  return schema.optional().catch(undefined)
}

/** A list from which the entries that Forge does not know are left out. */
export function listOf<T extends z.ZodType>(schema: T): z.ZodType<z.output<T>[]> {
  return z
    .array(z.unknown())
    .catch([])
    .transform((entries) => entries.flatMap((entry) => schema.safeParse(entry).data ?? []))
}

/** Makes the reader of one kind of message. A message in another shape is unreadable. */
export function reader<T extends z.ZodType>(
  schema: T,
  read: (message: z.output<T>) => Reading[],
): (message: unknown) => Reading[] {
  return (message) => {
    const parsed = schema.safeParse(message)
    return parsed.success ? read(parsed.data) : [unreadable(message)]
  }
}

export function unreadable(message: unknown): Reading {
  return { type: 'unreadable', text: JSON.stringify(message ?? null) }
}

export function notice(text: string): Reading[] {
  return [{ type: 'notice', text }]
}

/** Keeps both ends of a long text: a command's first error and its summary. */
export function clip(text: string, limit = MAX_OUTPUT_CHARS): string {
  return text.length > limit ? `${text.slice(0, limit / 2)} … ${text.slice(-limit / 2)}` : text
}

/** Relative inside the worktree, absolute outside it. */
export function shownPath(cwd: string, path: string): string {
  const inside = relative(cwd, resolve(cwd, path))
  return inside.split(sep)[0] === '..' || isAbsolute(inside) ? resolve(cwd, path) : inside || '.'
}

export function toolPermission(tool: string, input: unknown): Permission {
  return { kind: 'tool', tool, input: clip(JSON.stringify(input ?? {}, null, 2)) }
}

/** Tells the model why a request was refused, for protocols whose answers cannot. */
export function refusal(permission: Permission, reason: string): string {
  return `Your request (${clip(subjectOf(permission), 200)}) was refused: ${reason}`
}

function subjectOf(permission: Permission): string {
  if (permission.kind === 'edit') return `edit ${permission.paths.join(', ')}`
  return permission.kind === 'command' ? `run ${permission.command}` : `use ${permission.tool}`
}

/** A unified diff. A rewrite too large to compare is shown as all removed and all added. */
export function unifiedDiff(path: string, before: string, after: string): string {
  const options = { context: 3, maxEditLength: MAX_CHANGED_LINES }
  const patch = before && after && structuredPatch(path, path, before, after, undefined, undefined, options)
  if (patch) return formatPatch(patch, FILE_HEADERS_ONLY)
  const [removed = [], added = []] = [before, after].map((text) =>
    text ? text.replace(/\n$/, '').split('\n') : [],
  )
  const range = (lines: string[]): string => `${lines.length > 0 ? 1 : 0},${lines.length}`
  const body = [...removed.map((line) => `-${line}`), ...added.map((line) => `+${line}`)]
  return `--- ${path}\n+++ ${path}\n@@ -${range(removed)} +${range(added)} @@\n${body.join('\n')}\n`
}

/** Counts the changed lines in the unified diffs of some files. */
export function lineCounts(diffs: string[]): Pick<ToolCall, 'added' | 'removed'> {
  const lines = diffs.flatMap((diff) => diff.replace(/^--- .*\n\+\+\+ .*/, '').split('\n'))
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length
  return { added: count('+'), removed: count('-') }
}

const RECOMMENDED = /\s?\(recommended\)$/i

/** Agents mark their recommendation at the end of its label. */
export function questionOf(text: string, options: Question['options'], multiple?: boolean): Question {
  const plain = (label: string): string => label.replace(RECOMMENDED, '')
  const marked = options.find(({ label }) => RECOMMENDED.test(label))
  return {
    text,
    options: options.map((option) => ({ ...option, label: plain(option.label) })),
    ...(marked && { recommended: plain(marked.label) }),
    ...(multiple && { multiple }),
  }
}

export function outcomeOfStatus(httpStatus: number | undefined): Outcome {
  if (httpStatus === 401) return 'signed_out'
  return httpStatus === 429 ? 'rate_limited' : 'failed'
}
