import { clsx } from 'clsx'
import type { ComponentProps, ReactElement, ReactNode } from 'react'

const BOX = 'min-w-0 rounded-md border bg-surface px-2 disabled:opacity-50'

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactElement {
  return <input spellCheck={false} className={clsx(BOX, 'h-7', className)} {...rest} />
}

/** Grows with its text. */
export function TextArea({ className, ...rest }: ComponentProps<'textarea'>): ReactElement {
  return (
    <textarea
      className={clsx(BOX, 'field-sizing-content max-h-80 min-h-14 resize-none py-1.5', className)}
      {...rest}
    />
  )
}

export function Select({ className, ...rest }: ComponentProps<'select'>): ReactElement {
  return <select className={clsx(BOX, 'h-7', className)} {...rest} />
}

export function Checkbox({ children, className, ...rest }: ComponentProps<'input'>): ReactElement {
  return (
    <label className={clsx('flex items-start gap-2', className)}>
      <input type="checkbox" className="mt-0.75 size-3.25 shrink-0" {...rest} />
      <span className="min-w-0 wrap-anywhere">{children}</span>
    </label>
  )
}

export function Field({
  label,
  hint,
  children,
}: {
  label: string
  hint?: ReactNode
  children: ReactNode
}): ReactElement {
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <label className="flex flex-col gap-1">
        <span className="text-sm font-medium">{label}</span>
        {children}
      </label>
      {hint && <p className="text-sm text-muted">{hint}</p>}
    </div>
  )
}
