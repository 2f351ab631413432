import { resolve } from 'node:path'
import { z } from 'zod'
import type { Permission, ToolCall } from '#shared/agent.ts'
import { clip, lineCounts, listOf, maybe, shownPath, unifiedDiff } from '../translation.ts'

const text = maybe(z.string())
const Change = z.object({
  path: z.string(),
  diff: z.string(),
  kind: z.object({ type: z.string(), move_path: text }),
})

/** The fields that Forge reads, of every type of thread item. */
export const Item = z.object({
  id: z.string(),
  type: z.string(),
  status: text,
  text,
  command: text,
  aggregatedOutput: text,
  exitCode: maybe(z.number()),
  // Strict, because a change that was left out would be approved unseen.
  changes: maybe(z.array(Change)),
  server: text,
  tool: text,
  query: text,
  path: text,
  error: maybe(z.object({ message: z.string() })),
  questions: maybe(listOf(z.object({ title: z.string(), options: listOf(z.string()) }))),
})
export type Item = z.infer<typeof Item>

const SYSTEM_SHELL = /^(?:\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/(?:ba|z|da)?sh -l?c /
const WORD_PART = /'([^']*)'|"((?:[^"\\]|\\.)*)"|([^\s'"\\]+)/gsy

/** Codex reports `/bin/sh -lc 'npm test'`, and rules are about `npm test`. Any other form stays whole. */
export function scriptOf(command: string): string {
  const word = command.replace(SYSTEM_SHELL, '')
  const parts = [...word.matchAll(WORD_PART)]
  if (word === command || parts.map(([part]) => part).join('') !== word) return command
  return parts
    .map(([, single, double, bare]) => single ?? bare ?? double?.replace(/\\([$`"\\])/g, '$1'))
    .join('')
}

/** For a new or a deleted file, Codex gives the content in place of a diff. */
function diffOf(cwd: string, { path, diff, kind }: z.infer<typeof Change>): string {
  const name = shownPath(cwd, path)
  if (kind.type === 'add') return unifiedDiff(name, '', diff)
  return kind.type === 'delete' ? unifiedDiff(name, diff, '') : `--- ${name}\n+++ ${name}\n${diff}`
}

const STATES = new Map<string | undefined, ToolCall['state']>([
  ['failed', 'failed'],
  ['declined', 'denied'],
])

export function callOf(cwd: string, item: Item, finished: boolean): ToolCall | undefined {
  const state = finished ? (STATES.get(item.status) ?? 'done') : 'running'
  const { changes = [] } = item
  switch (item.type) {
    case 'commandExecution':
      return {
        kind: 'command',
        target: scriptOf(item.command ?? ''),
        state,
        output: item.aggregatedOutput,
        exitCode: item.exitCode,
      }
    case 'fileChange':
      return {
        kind: changes.every(({ kind }) => kind.type === 'add') ? 'create' : 'edit',
        target: changes.map(({ path }) => shownPath(cwd, path)).join(', '),
        state,
        ...(state === 'done' && lineCounts(changes.map((change) => diffOf(cwd, change)))),
      }
    case 'webSearch':
      return { kind: 'fetch', target: item.query ?? '', state }
    case 'imageView':
      return { kind: 'read', target: shownPath(cwd, item.path ?? ''), state }
    default: {
      const target = [item.server, item.tool].filter(Boolean).join('.')
      return target ? { kind: 'other', target, state, output: item.error?.message } : undefined
    }
  }
}

export function editPermission(cwd: string, { changes = [] }: Item): Permission | undefined {
  if (changes.length === 0) return undefined
  const paths = changes.flatMap(({ path, kind }) => (kind.move_path ? [path, kind.move_path] : [path]))
  const preview = clip(changes.map((change) => diffOf(cwd, change)).join(''))
  return { kind: 'edit', paths: paths.map((path) => resolve(cwd, path)), preview }
}
