import { clsx } from 'clsx'
import { ChevronRight } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'

interface DisclosureProps {
  summary: ReactNode
  /** For the summary's line. */
  className?: string
  children: ReactNode
}

/** A line that opens on more to read. */
export function Disclosure({ summary, className, children }: DisclosureProps): ReactElement {
  return (
    <details className="group/details">
      <summary className={clsx('flex cursor-default items-center gap-2', className)}>
        <ChevronRight className="text-muted group-open/details:rotate-90" />
        {summary}
      </summary>
      {children}
    </details>
  )
}
