import { defaultRangeExtractor, type Range, useVirtualizer, type Virtualizer } from '@tanstack/react-virtual'
import { type RefObject, useCallback } from 'react'
import { useCursor } from './keyboard.ts'

/** Virtualises a list of task ids, or of other keys among them, and keeps the cursor's row mounted. */
export function useRows(
  scroller: RefObject<HTMLDivElement | null>,
  keys: (number | string)[],
  usualHeight: number,
): Virtualizer<HTMLDivElement, Element> {
  const cursor = useCursor(({ id }) => (id === null ? -1 : keys.indexOf(id)))
  // oxlint-disable-next-line react/incompatible-library -- The React Compiler is not in use.
  return useVirtualizer({
    count: keys.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => usualHeight,
    getItemKey: useCallback((index: number) => keys[index] ?? index, [keys]),
    rangeExtractor: useCallback(
      (range: Range) => {
        const shown = defaultRangeExtractor(range)
        return cursor < 0 || shown.includes(cursor) ? shown : [...shown, cursor].sort((a, b) => a - b)
      },
      [cursor],
    ),
    initialRect: { width: 0, height: window.innerHeight },
    overscan: 2,
    useFlushSync: false,
  })
}
