import { type ReactElement, useLayoutEffect, useRef, useState } from 'react'
import { create } from 'zustand'
import { persist } from 'zustand/middleware'

const MIN_PX = 160
const MAX_PX = 640
const KEY_STEPS: Record<string, number | undefined> = { ArrowLeft: -16, ArrowRight: 16 }

const useWidths = create<Partial<Record<string, number>>>()(persist(() => ({}), { name: 'panes' }))

/** Resizes the pane on its `side`, by drag or arrow keys. A double click gives the pane its own width back. */
export function Divider({ pane, side }: { pane: string; side: 'left' | 'right' }): ReactElement {
  const handle = useRef<HTMLDivElement>(null)
  const chosen = useWidths((widths) => widths[pane])
  const [actual, setActual] = useState(MIN_PX)
  useLayoutEffect(() => {
    const element =
      side === 'left' ? handle.current?.previousElementSibling : handle.current?.nextElementSibling
    if (!(element instanceof HTMLElement)) return undefined
    // However it was left in a larger window, the middle keeps some room.
    element.style.width = chosen ? `min(${chosen}px, 32vw)` : ''
    const observer = new ResizeObserver(() => setActual(element.offsetWidth))
    observer.observe(element)
    return () => observer.disconnect()
  }, [chosen, side])
  const moveBy = (pixels: number): void =>
    void useWidths.setState({
      [pane]: Math.max(MIN_PX, Math.min(MAX_PX, actual + (side === 'left' ? pixels : -pixels))),
    })
  return (
    <div
      ref={handle}
      role="separator"
      tabIndex={0}
      aria-label={`Width of the ${pane}`}
      aria-orientation="vertical"
      aria-valuemin={MIN_PX}
      aria-valuemax={MAX_PX}
      aria-valuenow={actual}
      className="z-10 -mx-0.5 w-1 shrink-0 cursor-col-resize hover:bg-line"
      onPointerDown={(event) => {
        event.preventDefault()
        event.currentTarget.setPointerCapture(event.pointerId)
      }}
      onPointerMove={({ currentTarget, pointerId, clientX }) => {
        if (currentTarget.hasPointerCapture(pointerId))
          moveBy(clientX - currentTarget.getBoundingClientRect().x - 2)
      }}
      onKeyDown={({ key }) => KEY_STEPS[key] && moveBy(KEY_STEPS[key])}
      onDoubleClick={() => useWidths.setState({ [pane]: undefined })}
    />
  )
}
