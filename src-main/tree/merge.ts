import { isDeepStrictEqual as same } from 'node:util'
import { diffArrays } from 'diff'
import type { Values } from '#shared/tree.ts'

type Name = keyof Values

/** Lists whose order means nothing. */
const SETS: Name[] = ['uses', 'files', 'symbols', 'commits']
/** Texts of many lines, which are often added to at the end. */
const LOGS: Name[] = ['text', 'technicalNotes']
/** A text with more changed lines than this was rewritten, and comparing it would take long. */
const MAX_CHANGED_LINES = 1000

export function namesIn(values: Values): Name[] {
  return (Object.keys(values) as Name[]).filter((name) => values[name] !== undefined)
}

export function pick(values: Values, names: Name[]): Values {
  return Object.fromEntries(names.map((name) => [name, values[name]]))
}

/** Those of `values` that `from` does not already have. */
export function differing(values: Values, from: Values): Values {
  return pick(
    values,
    namesIn(values).filter((name) => !same(values[name], from[name])),
  )
}

export function distinct<Item>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()]
}

function mergeSets(before: unknown[], after: unknown[], current: unknown[]): unknown[] {
  const among = (items: unknown[]): ((item: unknown) => boolean) => {
    const spelled = new Set(items.map((item) => JSON.stringify(item)))
    return (item) => spelled.has(JSON.stringify(item))
  }
  const [had, has] = [among(before), among(after)]
  return distinct([
    ...current.filter((item) => has(item) || !had(item)),
    ...after.filter((item) => !had(item)),
  ])
}

/** Undefined unless both sides only added lines at the end. */
function mergeLogs(before: string, after: string, current: string): string | undefined {
  const start = `${before.trimEnd()}\n`
  if (!after.startsWith(start) || !current.startsWith(start)) return undefined
  return `${current.trimEnd()}\n${after.slice(start.length)}`
}

/** The lines that take the place of those from `start` up to `end`. */
interface Hunk {
  start: number
  end: number
  lines: string[]
}

function hunksOf(before: string[], text: string): Hunk[] {
  const after = text.split('\n')
  const parts = diffArrays(before, after, { maxEditLength: MAX_CHANGED_LINES })
  if (!parts) return [{ start: 0, end: before.length, lines: after }]
  let end = 0
  return parts.flatMap(({ added, removed, value }) => {
    const start = end
    if (!added) end += value.length
    return added || removed ? { start, end, lines: added ? value : [] } : []
  })
}

/** Undefined unless an unchanged line stands between each change of one side and each of the other. */
function mergeLines(before: string, after: string, current: string): string | undefined {
  const lines = before.split('\n')
  const [ours, theirs] = [hunksOf(lines, after), hunksOf(lines, current)]
  if (ours.some((a) => theirs.some((b) => a.start <= b.end && b.start <= a.end))) return undefined
  const lastFirst = [...ours, ...theirs].sort((a, b) => b.start - a.start || b.end - a.end)
  for (const hunk of lastFirst) lines.splice(hunk.start, hunk.end - hunk.start, ...hunk.lines)
  return lines.join('\n')
}

/** Carries the edit from `before` to `after` over to `current`. A field that is not in `before` is simply set. */
export function merge(before: Values, after: Values, current: Values): { merged: Values; clashes: Name[] } {
  const merged: Record<string, unknown> = {}
  const clashes: Name[] = []
  for (const name of namesIn(differing(differing(after, before), current))) {
    const sides = [before[name], after[name], current[name]]
    if (before[name] === undefined || same(before[name], current[name])) merged[name] = after[name]
    else if (SETS.includes(name)) merged[name] = mergeSets(...(sides as Parameters<typeof mergeSets>))
    else {
      const texts = sides as Parameters<typeof mergeLogs>
      const joined = LOGS.includes(name) ? (mergeLogs(...texts) ?? mergeLines(...texts)) : undefined
      if (joined === undefined) clashes.push(name)
      else merged[name] = joined
    }
  }
  return { merged, clashes }
}
