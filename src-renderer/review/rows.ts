import type { Hunk } from '#shared/diff.ts'
import type { ReviewComment } from '#shared/review.ts'

export type Side = ReviewComment['side']

export interface Line {
  change: 'same' | 'added' | 'removed'
  old: number | null
  new: number | null
  text: string
  /** The file ends here without a newline. */
  unterminated?: boolean
  /** The line that this one replaces, or is replaced by. */
  twin?: Line
}

/** Unchanged lines that are left out, by their new numbers. `last` is Infinity until the file is read. */
export interface Gap {
  first: number
  last: number
  heading: string
}

export type LineRange = [first: number, last: number]

/** An unchanged line is on both sides. In the unified view a changed one has a row to itself. */
export interface Row {
  old?: Line
  new?: Line
  gap?: Gap
}

/** What git prints around a change. A hunk that ends with less has reached the end of its file. */
const CONTEXT_LINES = 3

function linesOfHunk({ oldStart, newStart, lines: printed }: Hunk): Line[] {
  const lines: Line[] = []
  const next = { old: oldStart, new: newStart }
  let unpaired: Line[] = []
  let paired = 0
  for (const entry of printed) {
    const text = entry.slice(1)
    const previous = lines.at(-1)
    if (entry.startsWith('\\') && previous) previous.unterminated = true
    else if (entry.startsWith('-')) {
      const line: Line = { change: 'removed', old: next.old++, new: null, text }
      unpaired.push(line)
      lines.push(line)
    } else if (entry.startsWith('+')) {
      const line: Line = { change: 'added', old: null, new: next.new++, text, twin: unpaired[paired++] }
      if (line.twin) line.twin.twin = line
      lines.push(line)
    } else {
      lines.push({ change: 'same', old: next.old++, new: next.new++, text })
      unpaired = []
      paired = 0
    }
  }
  return lines
}

/** The lines of the hunks and the gaps around them. Where `text` is given, it fills the `shown` ranges. */
export function piecesOf(hunks: Hunk[], text?: string[], shown: LineRange[] = []): (Line | Gap)[] {
  const pieces: (Line | Gap)[] = []
  const ranges = text ? shown.toSorted(([a], [b]) => a - b) : []
  let next = 1
  let shift = 0
  const unchangedUpTo = (end: number, heading: string): void => {
    for (const [first, last] of ranges) {
      if (first > end || last < next) continue
      if (first > next) pieces.push({ first: next, last: first - 1, heading: '' })
      for (next = Math.max(next, first); next <= Math.min(last, end); next++)
        pieces.push({ change: 'same', old: next + shift, new: next, text: text?.[next - 1] ?? '' })
    }
    if (next <= end) pieces.push({ first: next, last: end, heading })
  }
  for (const hunk of hunks) {
    unchangedUpTo(hunk.newStart - 1, hunk.heading)
    for (const line of linesOfHunk(hunk)) pieces.push(line)
    next = hunk.newStart + hunk.newCount
    shift = hunk.oldStart + hunk.oldCount - next
  }
  const mayGoOn = hunks
    .at(-1)
    ?.lines.slice(-CONTEXT_LINES)
    .every((line) => line.startsWith(' '))
  if (mayGoOn) unchangedUpTo(text?.length ?? Infinity, '')
  return pieces
}

export function rowsOf(pieces: (Line | Gap)[], split: boolean): Row[] {
  const rows: Row[] = []
  for (const piece of pieces) {
    if (!('change' in piece)) rows.push({ gap: piece })
    else if (piece.change === 'same') rows.push({ old: piece, new: piece })
    else if (piece.change === 'removed') rows.push({ old: piece, new: split ? piece.twin : undefined })
    else if (!split || !piece.twin) rows.push({ new: piece })
  }
  return rows
}

/** The row that has the line, or else the nearest one above it. */
export function rowAt(rows: Row[], side: Side, line: number): number {
  return Math.max(
    0,
    rows.findLastIndex((row) => (row[side]?.[side] ?? Infinity) <= line),
  )
}

/** The first row of each run of changed rows. */
export function changeStarts(rows: Row[]): number[] {
  const changed = (row?: Row): boolean => row?.old !== row?.new
  return rows.flatMap((row, index) => (changed(row) && !changed(rows[index - 1]) ? index : []))
}

/** Tells a file's lines apart, whatever context is on show. */
export function keyOf(line: Line): number {
  return line.new ?? -(line.old ?? 0)
}
