import { nest, type OutlineRow } from '#shared/tree.ts'

/** One row of the tree as it is drawn. */
export interface Line {
  key: string
  /** Null for a group. */
  row: OutlineRow | null
  parent: Line | null
  level: number
  /** Its place among its siblings, from 1, and how many they are. */
  place: number
  siblings: number
  children: number
}

/** Every line from top to bottom, with nothing collapsed. */
export function linesOf(rows: OutlineRow[]): Line[] {
  const lines: Line[] = []
  const levels = [{ nodes: nest(rows), next: 0, parent: null as Line | null }]
  for (let at = levels.at(-1); at; at = levels.at(-1)) {
    const node = at.nodes[at.next++]
    if (!node) {
      levels.pop()
      continue
    }
    const { key, row, children } = node
    const line = {
      key,
      row,
      parent: at.parent,
      level: levels.length,
      place: at.next,
      siblings: at.nodes.length,
      children: children.length,
    }
    lines.push(line)
    levels.push({ nodes: children, next: 0, parent: line })
  }
  return lines
}

export function flatLines(rows: OutlineRow[]): Line[] {
  return rows.map((row, index) => ({
    key: row.key,
    row,
    parent: null,
    level: 1,
    place: index + 1,
    siblings: rows.length,
    children: 0,
  }))
}

export function visibleLines(lines: Line[], collapsed: ReadonlySet<string>): Line[] {
  let hiddenBelow = Infinity
  return lines.filter(({ key, level }) => {
    if (level > hiddenBelow) return false
    hiddenBelow = collapsed.has(key) ? level : Infinity
    return true
  })
}

export function keysAbove(line: Line | undefined): string[] {
  const keys = []
  for (let at = line?.parent; at; at = at.parent) keys.push(at.key)
  return keys
}

/** The parent that a drop on `target`, or with null beside the tree, gives. Undefined if it may not drop there. */
export function parentOnDrop(row: OutlineRow, target: Line | null): string | null | undefined {
  if (target && (target.key === row.key || keysAbove(target).includes(row.key))) return undefined
  // A group holds the keys with its prefix, and no others.
  if (target?.row === null && !row.key.startsWith(`${target.key}.`)) return undefined
  const parentKey = target?.row?.key ?? null
  return parentKey === row.parentKey ? undefined : parentKey
}
