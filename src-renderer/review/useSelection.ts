import { type RefObject, useEffect, useLayoutEffect, useState } from 'react'
import { useShortcut } from '../ui/shortcuts.tsx'
import { changeStarts, type Line, type Row, rowAt, type Side } from './rows.ts'
import { type Target, useView } from './view.ts'

/** The lines from `anchor` to `head`, which is the end that moves. */
export interface Selection {
  side: Side
  anchor: number
  head: number
  dragging?: boolean
  /** How to bring it into view. */
  reveal?: ScrollLogicalPosition
}

export function isSelected({ side, anchor, head }: Selection, line: Line): boolean {
  const number = line[side]
  return number !== null && number >= Math.min(anchor, head) && number <= Math.max(anchor, head)
}

interface Options {
  rows: Row[]
  /** Holds the rows, which have `data-row`. */
  element: RefObject<HTMLElement | null>
  /** Keys act on this file. */
  current: boolean
  /** The place in this file that was asked for, once its rows are ready. */
  wanted: Target['line']
  /** There is no further change in this file. */
  onLeave: (direction: 1 | -1) => void
}

function selectionOf(row: Row | undefined, preferred: Side, reveal: Selection['reveal']): Selection | null {
  // An unchanged line goes by its new number.
  const removed = row?.old?.change === 'removed' && (preferred === 'old' || !row.new)
  const side = removed ? 'old' : 'new'
  const line = row?.[side]?.[side]
  return line ? { side, anchor: line, head: line, reveal } : null
}

function firstRowOnScreen(element: HTMLElement | null): number {
  const top = element?.closest('[data-scroller]')?.getBoundingClientRect().top ?? 0
  const rows = [...(element?.querySelectorAll<HTMLElement>('[data-row]') ?? [])]
  return Number(rows.find((row) => row.getBoundingClientRect().top >= top)?.dataset['row'] ?? 0)
}

/** A file's selected lines, and the keys that move them. `cursor` is the row of the head, or -1. */
export function useSelection({ rows, element, current, wanted, onLeave }: Options): {
  selection: Selection | null
  cursor: number
  select: (selection: Selection | null) => void
} {
  const [selection, select] = useState<Selection | null>(null)
  const cursor = selection ? rowAt(rows, selection.side, selection.head) : -1
  const side = selection?.side ?? 'new'

  useEffect(() => {
    if (wanted === undefined) return
    const index =
      typeof wanted === 'number'
        ? rowAt(rows, 'new', wanted)
        : changeStarts(rows).at(wanted === 'first' ? 0 : -1)
    // oxlint-disable-next-line react/set-state-in-effect -- A jump is a request that waits for these rows to load.
    select(selectionOf(rows[index ?? 0], 'new', 'center'))
    useView.setState({ target: null })
  }, [wanted, rows])

  useLayoutEffect(() => {
    if (selection?.reveal)
      element.current?.querySelector('[data-cursor]')?.scrollIntoView({ block: selection.reveal })
  }, [selection, element])

  const nearest = (indexes: number[], direction: 1 | -1): Row | undefined => {
    const from = selection ? cursor : firstRowOnScreen(element.current) - 1
    return rows[
      (direction === 1 ? indexes.find((at) => at > from) : indexes.findLast((at) => at < from)) ?? -1
    ]
  }
  const move = (indexes: number[], direction: 1 | -1, reveal: Selection['reveal']): void => {
    const row = nearest(indexes, direction)
    if (row) select(selectionOf(row, side, reveal))
    else onLeave(direction)
  }
  const where = (test: (row: Row) => unknown): number[] => rows.flatMap((row, at) => (test(row) ? at : []))
  const byLine = (direction: 1 | -1): void =>
    move(
      where((row) => !row.gap),
      direction,
      'nearest',
    )
  const extend = (direction: 1 | -1): void => {
    const head = nearest(
      where((row) => row[side]),
      direction,
    )?.[side]?.[side]
    if (selection && head) select({ ...selection, head, reveal: 'nearest' })
  }
  const turnTo = (other: Side): void => select(selectionOf(rows[cursor], other, 'nearest'))

  useShortcut('j', () => byLine(1), current)
  useShortcut('k', () => byLine(-1), current)
  useShortcut('J', () => extend(1), current)
  useShortcut('K', () => extend(-1), current)
  useShortcut('h', () => turnTo('old'), current)
  useShortcut('l', () => turnTo('new'), current)
  useShortcut('n', () => move(changeStarts(rows), 1, 'center'), current)
  useShortcut('p', () => move(changeStarts(rows), -1, 'center'), current)

  return { selection: current ? selection : null, cursor, select }
}
