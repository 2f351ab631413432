import { useDroppable } from '@dnd-kit/core'
import { clsx } from 'clsx'
import { Ban, CornerUpLeft, GitPullRequestArrow, Play } from 'lucide-react'
import { memo, type ReactElement, useEffect, useRef } from 'react'
import { type Drop, dropOn } from '#shared/rules.ts'
import { type Column, STATUS_LABELS } from '#shared/task.ts'
import { useCard } from '../data/cards.ts'
import { StatusIcon } from '../ui/status.tsx'
import { type Drag, useDrag } from './drag.ts'
import { useRows } from './rows.ts'
import { LiftedCard, TaskCard } from './TaskCard.tsx'

/** A card with a title of two lines, and the gap under it. */
const USUAL_HEIGHT = 86

const HINT_ICONS = {
  start: Play,
  shelve: CornerUpLeft,
  ready: GitPullRequestArrow,
  open: GitPullRequestArrow,
  refuse: Ban,
} satisfies Record<Exclude<Drop['effect'], 'reorder'>, unknown>

/** Tints the column under a lifted card, and says what the drop will do or why it is refused. */
function DropHint({ column, drag }: { column: Column; drag: Drag }): ReactElement | null {
  const card = useCard(drag.id)
  const drop = card && dropOn(column, card.facts, card.agent)
  if (!drop || drop.effect === 'reorder') return null
  const Icon = HINT_ICONS[drop.effect]
  const colours = drop.effect === 'refuse' ? 'bg-sunken text-muted' : 'bg-working-bg text-working'
  return (
    <>
      <div className={clsx('absolute inset-0 -z-10 rounded-lg', colours)} />
      <div
        className={clsx('pointer-events-none absolute inset-x-0 z-10 flex flex-col gap-2 p-1', colours)}
        style={{ top: drag.hintTop }}
      >
        {drag.by === 'keyboard' && card.status !== column && <LiftedCard id={drag.id} />}
        <p className="flex justify-center gap-1.5 p-1 text-sm font-medium">
          <Icon className="mt-0.5" />
          {drop.label}
        </p>
      </div>
    </>
  )
}

/** It lies inside the scroller, so that a card held at an edge scrolls it, and reaches up over the heading. */
function DropTarget({ column }: { column: Column }): ReactElement {
  const { setNodeRef } = useDroppable({ id: column })
  return <div ref={setNodeRef} className="absolute inset-0 -top-9" />
}

const Cards = memo(function Cards({ column, ids }: { column: Column; ids: number[] }): ReactElement {
  const scroller = useRef<HTMLDivElement>(null)
  const rows = useRows(scroller, ids, USUAL_HEIGHT)
  const gap = useDrag(({ drag }) => {
    const own = drag?.column === column && column !== 'done' ? ids.indexOf(drag.id) : -1
    return drag && own >= 0 ? drag.gap : null
  })
  useEffect(() => {
    if (gap !== null && useDrag.getState().drag?.by === 'keyboard')
      rows.scrollToIndex(Math.min(gap, ids.length - 1))
  }, [gap, ids.length, rows])
  const items = rows.getVirtualItems()
  const markTop = gap === null ? null : (items.find(({ index }) => index === gap)?.start ?? items.at(-1)?.end)
  return (
    <div ref={scroller} tabIndex={-1} className="min-h-0 flex-1 overflow-y-auto pt-1.5 outline-none">
      <div className="relative min-h-full" style={{ height: rows.getTotalSize() }}>
        <DropTarget column={column} />
        {items.map(({ key, index, start }) => (
          <div
            key={key}
            ref={rows.measureElement}
            data-index={index}
            className="absolute inset-x-1 pb-2"
            style={{ top: start }}
          >
            <TaskCard id={Number(key)} isFirst={index === 0} />
          </div>
        ))}
        {markTop !== null && (
          <div className="absolute inset-x-0 -mt-1.5 h-0.75 rounded bg-working" style={{ top: markTop }} />
        )}
      </div>
    </div>
  )
})

interface BoardColumnProps {
  column: Column
  ids: number[]
  /** Tells a newcomer that a card is started by dropping it here. */
  invites: boolean
}

export function BoardColumn({ column, ids, invites }: BoardColumnProps): ReactElement {
  const drag = useDrag((state) => (state.drag?.column === column ? state.drag : null))
  return (
    <section
      role="region"
      aria-label={STATUS_LABELS[column]}
      data-column={column}
      className="relative isolate flex min-h-0 flex-col"
    >
      <h2 className="flex h-7.5 shrink-0 items-center gap-1.5 px-2 pt-1 font-semibold">
        <StatusIcon status={column} />
        {STATUS_LABELS[column]}
        <span className="font-normal text-muted">{ids.length}</span>
      </h2>
      <Cards column={column} ids={ids} />
      {invites && !drag && (
        <p className="pointer-events-none absolute inset-x-1 top-9 rounded-lg border border-dashed border-muted/50 px-2 py-5 text-center text-sm text-muted">
          Drag a card here to start it
        </p>
      )}
      {drag && <DropHint column={column} drag={drag} />}
    </section>
  )
}
