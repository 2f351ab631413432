import type { ReactNode } from 'react'

/** Plain text, with what stands between backticks as code that one click selects. */
export function WithCode({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="rounded bg-current/10 px-1 text-xs select-all">
        {part}
      </code>
    ),
  )
}
