import {
  DndContext,
  type DragMoveEvent,
  DragOverlay,
  MouseSensor,
  pointerWithin,
  useSensor,
  useSensors,
} from '@dnd-kit/core'
import { type ReactElement, type ReactNode, useEffect } from 'react'
import { type Board, COLUMNS } from '#shared/task.ts'
import { cachedCard } from '../data/cards.ts'
import { useShortcut } from '../ui/shortcuts.tsx'
import { BoardColumn } from './BoardColumn.tsx'
import { cancelDrag, hold, release, useDrag } from './drag.ts'
import { focusFirstCard, onBoardKey } from './keyboard.ts'
import { LiftedCard } from './TaskCard.tsx'

/** A shorter move is a click. */
const MOUSE = { activationConstraint: { distance: 4 } }
const AUTO_SCROLL = { threshold: { x: 0, y: 0.1 }, layoutShiftCompensation: false }

/** `Announcer` speaks for the mouse and the keyboard alike, so dnd-kit's own voice stays off the page. */
const ACCESSIBILITY = { container: document.createElement('div'), restoreFocus: false }

/** Room for a hint of four lines. */
const HINT_HEIGHT = 88

/** The gap between a column's cards that is nearest to a height in the window. */
function gapAt(column: Element, y: number): number {
  const rows = [...column.querySelectorAll<HTMLElement>('[data-index]')]
  const above = rows.findLast((row) => {
    const { top, height } = row.getBoundingClientRect()
    return top + height / 2 < y
  })
  return above ? Number(above.dataset['index']) + 1 : 0
}

function follow({ active, over }: DragMoveEvent, ids: Board['ids']): void {
  const { drag } = useDrag.getState()
  const card = active.rect.current.translated
  const column = COLUMNS.find((name) => name === over?.id) ?? null
  const element = document.querySelector(`[data-column=${column}]`)
  if (!drag || !card) return
  if (!element) return hold({ ...drag, column: null }, ids)
  const { top, bottom } = element.getBoundingClientRect()
  const hintTop = (card.bottom + HINT_HEIGHT < bottom ? card.bottom + 10 : card.top - HINT_HEIGHT) - top
  hold({ ...drag, column, gap: gapAt(element, card.top + card.height / 2), hintTop }, ids)
}

function Announcer(): ReactElement {
  return (
    <div className="sr-only">
      <p id="card-keys">
        Enter opens the task and a full stop its menu. Space lifts it, arrow keys move it, Space drops it and
        Escape cancels.
      </p>
      <p aria-live="assertive">{useDrag((state) => state.announcement)}</p>
    </div>
  )
}

function Overlay(): ReactElement {
  const id = useDrag(({ drag }) => (drag?.by === 'mouse' ? drag.id : null))
  // Over its own column it lets the insertion mark show through.
  const isHome = useDrag(({ drag }) => drag !== null && drag.column === cachedCard(drag.id)?.status)
  return (
    <DragOverlay dropAnimation={null} className={isHome ? 'opacity-70' : undefined}>
      {id !== null && <LiftedCard id={id} />}
    </DragOverlay>
  )
}

/** The six columns. `children` are shown over them. */
export function Columns({ ids, children }: { ids: Board['ids']; children: ReactNode }): ReactElement {
  const sensors = useSensors(useSensor(MouseSensor, MOUSE))
  useShortcut('ArrowDown', focusFirstCard)
  useEffect(() => cancelDrag, [])
  const hasOnlyTodo = COLUMNS.every((column) => ids[column].length > 0 === (column === 'todo'))
  return (
    <DndContext
      sensors={sensors}
      collisionDetection={pointerWithin}
      autoScroll={AUTO_SCROLL}
      accessibility={ACCESSIBILITY}
      onDragStart={({ active }) =>
        hold({ id: Number(active.id), by: 'mouse', column: null, gap: 0, hintTop: 0 }, ids)
      }
      onDragMove={(event) => follow(event, ids)}
      onDragOver={(event) => follow(event, ids)}
      onDragEnd={() => release(ids)}
      onDragCancel={cancelDrag}
    >
      <div
        className="relative grid min-h-0 flex-1 grid-cols-6 p-1 select-none xl:gap-0.5 xl:p-2"
        onKeyDownCapture={(event) => onBoardKey(event, ids)}
        onBlur={() => useDrag.getState().drag?.by === 'keyboard' && cancelDrag()}
      >
        {COLUMNS.map((column) => (
          <BoardColumn
            key={column}
            column={column}
            ids={ids[column]}
            invites={hasOnlyTodo && column === 'working'}
          />
        ))}
        {children && <div className="absolute inset-0 flex">{children}</div>}
      </div>
      <Overlay />
      <Announcer />
    </DndContext>
  )
}
