import { type ReactElement, type ReactNode, useState } from 'react'

/** How many more each press shows. Drawing thousands at once would stall the window. */
const STEP = 200

/** The first items of a list that may be very long, and a way to see more. */
export function Capped<Item>({
  items,
  first = 12,
  children,
}: {
  items: Item[]
  first?: number
  children: (item: Item, index: number) => ReactNode
}): ReactElement {
  const [count, setCount] = useState(first)
  return (
    <>
      {items.slice(0, count).map(children)}
      {items.length > count && (
        <button
          type="button"
          className="self-start text-sm text-muted hover:text-text"
          onClick={() => setCount(count + STEP)}
        >
          {items.length - count} more…
        </button>
      )}
    </>
  )
}
