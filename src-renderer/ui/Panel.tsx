import type { ReactElement, ReactNode } from 'react'

/** The scrolling page of a settings screen. */
export function Panels({ children }: { children: ReactNode }): ReactElement {
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-3xl flex-col gap-6 p-6">{children}</div>
    </div>
  )
}

export function Panel({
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
      <div className="flex h-7 items-center gap-2">
        <h2 className="flex-1 font-semibold">{title}</h2>
        {action}
      </div>
      <div className="flex flex-col gap-3.5 rounded-lg border bg-surface p-4">{children}</div>
    </section>
  )
}
