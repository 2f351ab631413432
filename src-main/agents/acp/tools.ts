import { resolve } from 'node:path'
import { z } from 'zod'
import type { Permission, ToolCall } from '#shared/agent.ts'
import { clip, lineCounts, listOf, maybe, shownPath, toolPermission, unifiedDiff } from '../translation.ts'

const text = maybe(z.string())
const Diff = z.object({ type: z.literal('diff'), path: z.string(), oldText: text, newText: z.string() })
const Text = z.object({ type: z.literal('content'), content: z.object({ text: z.string() }) })

/** Every field but the id is optional, because an update names only what changed. */
export const Update = z.object({
  toolCallId: z.string(),
  kind: text,
  status: text,
  title: text,
  name: text,
  content: maybe(listOf(z.discriminatedUnion('type', [Diff, Text]))),
  locations: maybe(listOf(z.object({ path: z.string() }))),
  rawInput: maybe(z.looseObject({ command: text, pattern: text, url: text, parentDir: text })),
  rawOutput: maybe(z.object({ metadata: z.object({ exit: z.number() }) })),
})

/** All that has been said about a call. Its diffs are kept, as a later update may replace its content. */
export type Known = z.infer<typeof Update> & { diffs: z.infer<typeof Diff>[] }

export function merged(known: Known | undefined, update: z.infer<typeof Update>): Known {
  const changes = Object.fromEntries(Object.entries(update).filter(([, value]) => value !== undefined))
  const diffs = update.content?.filter((part) => part.type === 'diff') ?? []
  return {
    ...known,
    ...changes,
    toolCallId: update.toolCallId,
    diffs: diffs.length > 0 ? diffs : (known?.diffs ?? []),
  }
}

const KINDS = new Map<string | undefined, ToolCall['kind']>([
  ['read', 'read'],
  ['search', 'search'],
  ['edit', 'edit'],
  ['delete', 'edit'],
  ['move', 'edit'],
  ['execute', 'command'],
  ['fetch', 'fetch'],
])

const STATES = new Map<string | undefined, ToolCall['state']>([
  ['completed', 'done'],
  ['failed', 'failed'],
])

function pathsOf(cwd: string, { diffs, locations = [] }: Known): string[] {
  return [...new Set([...diffs, ...locations].map(({ path }) => resolve(cwd, path)))]
}

function diffsOf(cwd: string, { diffs }: Known): string[] {
  return diffs.map(({ path, oldText = '', newText }) => unifiedDiff(shownPath(cwd, path), oldText, newText))
}

function nameOf({ name, toolCallId, title }: Known): string {
  // Gemini CLI's titles vary with the input, but its ids start with the tool's name, twice.
  return name ?? /^(.+)__\1_\d/.exec(toolCallId)?.[1] ?? title ?? 'unknown'
}

export function callOf(cwd: string, known: Known): ToolCall {
  const { rawInput, diffs, title = known.name ?? 'A tool' } = known
  const kind = KINDS.get(known.kind) ?? 'other'
  const exitCode = known.rawOutput?.metadata.exit
  const state = exitCode ? 'failed' : (STATES.get(known.status) ?? 'running')
  const texts = known.content?.flatMap((part) => (part.type === 'content' ? [part.content.text] : []))
  const output = (state !== 'running' && texts?.join('\n')) || undefined
  if (kind !== 'edit' && kind !== 'read') {
    return {
      kind,
      target:
        rawInput?.command ?? rawInput?.pattern ?? rawInput?.url ?? (kind === 'other' ? nameOf(known) : title),
      state,
      output,
      exitCode,
    }
  }
  return {
    kind: diffs.length > 0 && diffs.every(({ oldText }) => !oldText) ? 'create' : kind,
    target:
      pathsOf(cwd, known)
        .map((path) => shownPath(cwd, path))
        .join(', ') || title,
    state,
    ...(state === 'failed' && { output }),
    ...(state === 'done' && diffs.length > 0 && lineCounts(diffsOf(cwd, known))),
  }
}

export function permissionOf(cwd: string, known: Known): Permission {
  const kind = KINDS.get(known.kind)
  const command = known.rawInput?.command ?? known.title
  if (kind === 'command' && command) return { kind, command }
  const paths = pathsOf(cwd, known)
  if (kind === 'edit' && paths.length > 0)
    return { kind, paths, preview: clip(diffsOf(cwd, known).join('')) || undefined }
  return toolPermission(nameOf(known), known.rawInput ?? known.content)
}
