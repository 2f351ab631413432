import { clsx } from 'clsx'
import type { ReactElement } from 'react'

const TINTS: Partial<Record<string, string>> = {
  '+': 'bg-pass-bg text-pass',
  '-': 'bg-fail-bg text-fail',
  '@': 'text-muted',
}

/** A command, output or a unified diff, whole: it wraps, and scrolls when it is long. */
export function Output({
  text,
  diff,
  className,
}: {
  text: string
  diff?: boolean
  className?: string
}): ReactElement {
  return (
    <pre
      tabIndex={0}
      className={clsx('max-h-72 overflow-y-auto wrap-anywhere whitespace-pre-wrap', className)}
    >
      {diff
        ? text
            .trimEnd()
            .split('\n')
            .map((line, index) => (
              <span key={index} className={clsx('block min-h-lh', TINTS[line.charAt(0)])}>
                {line}
              </span>
            ))
        : text}
    </pre>
  )
}
