import { create } from 'zustand'
import { type Drop, dropOn } from '#shared/rules.ts'
import { type Board, type Card, type Column, STATUS_LABELS } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { cachedCard } from '../data/cards.ts'
import { act, queries } from '../data/client.ts'
import { toast } from '../ui/toasts.tsx'
import { commandAll, useSelection } from './selection.tsx'

/** A card in the air. Nothing changes until it is dropped. */
export interface Drag {
  id: number
  by: 'mouse' | 'keyboard'
  column: Column | null
  /** The gap that it is over in its own column: 0 is above the first card. */
  gap: number
  /** Where the hint goes, in pixels from the top of the column. */
  hintTop: number
}

export const useDrag = create<{ drag: Drag | null; announcement: string }>(() => ({
  drag: null,
  announcement: '',
}))

function dropOf({ id, column }: Drag): Drop | undefined {
  const card = cachedCard(id)
  return card && column ? dropOn(column, card.facts, card.agent) : undefined
}

function describe(drag: Drag, ids: Board['ids']): string {
  const drop = dropOf(drag)
  if (!drop || !drag.column) return 'Not over a column.'
  if (drop.effect !== 'reorder') return `${STATUS_LABELS[drag.column]}. ${drop.label}`
  const all = ids[drag.column]
  const place = drag.gap > all.indexOf(drag.id) ? drag.gap : drag.gap + 1
  return `${STATUS_LABELS[drag.column]}, place ${place} of ${all.length}.`
}

/** Lifts a card, or moves the one that is in the air. */
export function hold(drag: Drag, ids: Board['ids']): void {
  const lifted = useDrag.getState().drag ? '' : `Lifted #${cachedCard(drag.id)?.number}. `
  useDrag.setState({ drag, announcement: lifted + describe(drag, ids) })
}

export function cancelDrag(): void {
  if (useDrag.getState().drag) useDrag.setState({ drag: null, announcement: 'Put down where it was.' })
}

/** Shown at once: unlike a status, an order is the person's alone to decide. */
function reorder({ id, projectId, status }: Card, aboveId: number | null): void {
  act('task.reorder', { taskId: id, aboveId })
  queries.setQueriesData<Board>({ queryKey: ['board', { projectId }], type: 'active' }, (board) => {
    if (!board) return board
    const others = board.ids[status].filter((other) => other !== id)
    const place = aboveId === null ? others.length : others.indexOf(aboveId)
    return { ...board, ids: { ...board.ids, [status]: others.toSpliced(place, 0, id) } }
  })
}

/** Issues the command that the drop stands for. The card changes column when the change feed says so. */
export function release(ids: Board['ids']): void {
  const { drag } = useDrag.getState()
  const drop = drag && dropOf(drag)
  const card = drag && cachedCard(drag.id)
  if (!drag?.column || !drop || !card) return cancelDrag()
  useDrag.setState({ drag: null, announcement: `Dropped #${card.number} on ${STATUS_LABELS[drag.column]}.` })
  const taskId = card.id
  switch (drop.effect) {
    case 'refuse':
      if (drag.column !== card.status) toast({ text: `#${card.number} stays where it is. ${drop.label}` })
      return
    case 'open':
      return openTask(card)
    case 'reorder': {
      const [below, aboveId = null] = [ids[drag.column][drag.gap - 1], ids[drag.column][drag.gap]]
      if (below !== taskId && aboveId !== taskId) reorder(card, aboveId)
      return
    }
    default: {
      const selected = useSelection.getState().ids
      return void commandAll(drop.effect, selected.includes(taskId) ? selected : [taskId])
    }
  }
}
