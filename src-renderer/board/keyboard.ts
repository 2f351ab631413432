import type { KeyboardEvent } from 'react'
import { create } from 'zustand'
import { type Board, type Column, COLUMNS } from '#shared/task.ts'
import { cancelDrag, type Drag, hold, release, useDrag } from './drag.ts'

type Ids = Board['ids']

/** The card that has the keyboard. It stays mounted wherever its list scrolls, and keeps focus when it moves. */
export const useCursor = create<{ id: number | null }>(() => ({ id: null }))

export function focusFirstCard(): void {
  document.querySelector<HTMLElement>('[data-task]')?.focus()
}

const ARROWS: Record<string, [across: number, down: number] | undefined> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  Home: [0, -Infinity],
  End: [0, Infinity],
}

/** Just under a column's heading. */
const HINT_TOP = 32

const within = (index: number, { length }: unknown[]): number => Math.max(0, Math.min(length - 1, index))

/** The card that an arrow key leads to, among lists that stand side by side. Empty lists are passed over. */
export function neighbour(lists: number[][], id: number | null, key: string): number | undefined {
  const arrow = ARROWS[key]
  const filled = lists.filter(({ length }) => length > 0)
  const from = filled.find((list) => id !== null && list.includes(id))
  if (!arrow) return undefined
  if (!from || id === null) return filled[0]?.[0]
  const list = filled[within(filled.indexOf(from) + arrow[0], filled)] ?? from
  return list[within(from.indexOf(id) + arrow[1], list)]
}

function steered(drag: Drag, home: Column, ids: Ids, [across, down]: [number, number]): Drag {
  const column = COLUMNS[within(COLUMNS.indexOf(drag.column ?? home) + across, [...COLUMNS])] ?? home
  if (column !== home || home === 'done') return { ...drag, column }
  // The gaps above and below the card itself are one place.
  const own = ids[home].indexOf(drag.id)
  const place = within((drag.gap > own ? drag.gap - 1 : drag.gap) + down, ids[home])
  return { ...drag, column, gap: place > own ? place + 1 : place }
}

/** Arrows move the focus. Space lifts the card; then they move it, Space or Enter drops and Escape cancels. */
export function onBoardKey(event: KeyboardEvent, ids: Ids): void {
  const { id } = useCursor.getState()
  const home = COLUMNS.find((column) => id !== null && ids[column].includes(id))
  const { drag } = useDrag.getState()
  const isOnCard = event.target instanceof HTMLElement && 'task' in event.target.dataset
  const arrow = ARROWS[event.key]
  if (id === null || !home || !isOnCard || drag?.by === 'mouse') return
  if (!drag) {
    if (event.key === ' ')
      hold({ id, by: 'keyboard', column: home, gap: ids[home].indexOf(id), hintTop: HINT_TOP }, ids)
    else if (arrow)
      useCursor.setState({
        id: neighbour(
          COLUMNS.map((column) => ids[column]),
          id,
          event.key,
        ),
      })
    else return
  } else if (arrow) hold(steered(drag, home, ids, arrow), ids)
  else if (event.key === ' ' || event.key === 'Enter') release(ids)
  else if (event.key === 'Escape') cancelDrag()
  else return
  event.preventDefault()
}
