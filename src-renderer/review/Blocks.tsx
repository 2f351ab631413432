import { type ReactElement, type ReactNode, useEffect, useRef, useState } from 'react'
import { ROW_HEIGHT } from './DiffRow.tsx'

const MIN_BLOCK_ROWS = 25
const MAX_BLOCKS = 400

/** Stands for what is not drawn. The browser loses its place if it anchors the scroll to such a thing. */
export function Spacer({ height, busy }: { height?: number; busy?: boolean }): ReactElement {
  return <div aria-busy={busy} className="[overflow-anchor:none]" style={{ height }} />
}

interface BlockProps {
  rows: number
  /** Drawn before its place on screen is known. */
  eager: boolean
  held: boolean
  draw: () => ReactNode
}

function Block({ rows, eager, held, draw }: BlockProps): ReactElement {
  const element = useRef<HTMLDivElement>(null)
  const [{ near, height }, setPlace] = useState({ near: eager, height: 0 })
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => {
        const entry = entries.at(-1)
        setPlace((place) =>
          !entry || entry.isIntersecting === place.near
            ? place
            : { near: entry.isIntersecting, height: entry.boundingClientRect.height },
        )
      },
      { root: element.current?.closest('[data-scroller]'), rootMargin: '400px 0px' },
    )
    if (element.current) observer.observe(element.current)
    return () => observer.disconnect()
  }, [])
  return <div ref={element}>{near || held ? draw() : <Spacer height={height || rows * ROW_HEIGHT} />}</div>
}

interface BlocksProps {
  count: number
  /** The first rows are likely to be on screen. */
  eager: boolean
  /** A row that must be drawn wherever it is, so that it can be scrolled to, or -1. */
  held: number
  drawRow: (index: number) => ReactNode
}

/** Draws only the rows near the screen. They stay in the flow, so they may wrap and hold comments. */
export function Blocks({ count, eager, held, drawRow }: BlocksProps): ReactNode {
  const size = Math.max(MIN_BLOCK_ROWS, Math.ceil(count / MAX_BLOCKS))
  return Array.from({ length: Math.ceil(count / size) }, (_, block) => {
    const first = block * size
    const rows = Math.min(size, count - first)
    return (
      <Block
        key={block}
        rows={rows}
        eager={eager && block === 0}
        held={held >= 0 && Math.abs(Math.floor(held / size) - block) <= 1}
        draw={() => Array.from({ length: rows }, (_unused, row) => drawRow(first + row))}
      />
    )
  })
}
