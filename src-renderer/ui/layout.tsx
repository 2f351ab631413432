import { clsx } from 'clsx'
import type { LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'

/** The colours of state, as a tinted box. */
const TINTS = {
  plain: 'bg-sunken text-text',
  needs: 'bg-needs-bg text-needs',
  working: 'bg-working-bg text-working',
  review: 'bg-review-bg text-review',
  pass: 'bg-pass-bg text-pass',
  fail: 'bg-fail-bg text-fail',
}

export type Tone = keyof typeof TINTS

interface Tinted {
  tone?: Tone
  className?: string
  children: ReactNode
}

export function Badge({ tone = 'plain', className, children }: Tinted): ReactElement {
  return (
    <span
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 text-xs',
        TINTS[tone],
        className,
      )}
    >
      {children}
    </span>
  )
}

export function Notice({ tone = 'plain', className, children }: Tinted): ReactElement {
  return (
    <div
      role={tone === 'fail' ? 'alert' : undefined}
      className={clsx(
        'rounded-md px-2.5 py-2 text-sm wrap-anywhere whitespace-pre-line',
        TINTS[tone],
        className,
      )}
    >
      {children}
    </div>
  )
}

/** The bar at the top of every screen. */
export function TopBar({ children }: { children: ReactNode }): ReactElement {
  return <header className="flex h-12 shrink-0 items-center gap-2.5 border-b px-4">{children}</header>
}

/** A titled group in a side panel. */
export function Section({
  title,
  action,
  children,
}: {
  title: string
  action?: ReactNode
  children: ReactNode
}): ReactElement {
  return (
    <section aria-label={title} className="flex flex-col gap-1.5">
      <div className="flex h-4 items-center justify-between gap-2">
        <h2 className="text-xs font-medium text-muted">{title}</h2>
        {action}
      </div>
      {children}
    </section>
  )
}

/** Fills a place that has nothing to show, and says what to do next. */
export function Empty({
  icon: Icon,
  title,
  children,
}: {
  icon: LucideIcon
  title: string
  children?: ReactNode
}): ReactElement {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-2 p-8 text-center text-muted">
      <Icon className="mb-1 size-7!" strokeWidth={1.5} />
      <h2 className="text-lg font-semibold text-text">{title}</h2>
      {children}
    </div>
  )
}

export function LineCounts({ added, removed }: { added: number; removed: number }): ReactElement {
  return (
    <span className="shrink-0 text-sm whitespace-nowrap tabular-nums">
      <span className="text-pass">+{added}</span> <span className="text-fail">−{removed}</span>
    </span>
  )
}
