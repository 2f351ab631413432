import { type HTMLAttributes, type RefObject, useEffect } from 'react'
import type { Card } from '#shared/task.ts'
import { showMenu } from '../app/overlays.tsx'
import { openTask } from '../app/route.ts'
import { taskActions } from '../app/taskActions.ts'
import { useCursor } from './keyboard.ts'
import { toggleSelected, useSelection } from './selection.tsx'

export function showTaskMenu(card: Card, anchor: Element): void {
  const items = taskActions(card)
  if (items.length > 0) showMenu(anchor, items)
}

/** The props that make a card or a row open its task and its menu, and follow the cursor. */
export function useOpener(
  card: Card,
  element: RefObject<HTMLElement | null>,
  isFirst: boolean,
): HTMLAttributes<HTMLElement> & { 'data-task': number; 'data-selected': true | undefined } {
  const hasCursor = useCursor(({ id }) => id === card.id)
  const isSelected = useSelection(({ ids }) => ids.includes(card.id))
  useEffect(() => {
    // Focus that is in a box or a dialog is never taken.
    const isFree = document.activeElement?.matches('body, main, [data-task]')
    if (hasCursor && isFree) element.current?.focus()
  }, [hasCursor, element])
  return {
    'data-task': card.number,
    'data-selected': isSelected || undefined,
    'aria-label': `#${card.number} ${card.title}${isSelected ? ', selected' : ''}`,
    tabIndex: hasCursor || isFirst ? 0 : -1,
    onFocus: () => useCursor.setState({ id: card.id }),
    onClick({ target, ctrlKey, metaKey, shiftKey }) {
      if (!(target instanceof Element) || target.closest('button, a, input, textarea')) return
      if (ctrlKey || metaKey || shiftKey) toggleSelected(card.id, shiftKey)
      else openTask(card)
    },
    onKeyDown(event) {
      if (event.target !== event.currentTarget || event.defaultPrevented) return
      if (event.key === 'Enter') openTask(card)
      if (event.key.toLowerCase() === 'x') toggleSelected(card.id, event.shiftKey)
      if (event.key === '.') showTaskMenu(card, event.currentTarget)
    },
    onContextMenu: ({ currentTarget }) => showTaskMenu(card, currentTarget),
  }
}
