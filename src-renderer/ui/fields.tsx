import { clsx } from 'clsx'
import type { ComponentProps, FocusEvent, KeyboardEvent, ReactElement, ReactNode } from 'react'

const BOX = 'min-w-0 rounded-md border bg-surface px-2 disabled:opacity-50'

export function Input({ className, ...rest }: ComponentProps<'input'>): ReactElement {
  return <input spellCheck={false} className={clsx(BOX, 'h-7', className)} {...rest} />
}

/** A box that opens on a draft would otherwise take new words in front of the old ones. */
function resumeAtEnd({ currentTarget: box }: FocusEvent<HTMLTextAreaElement>): void {
  if (box.selectionEnd === 0) box.setSelectionRange(box.value.length, box.value.length)
}

/** Grows with its text. */
export function TextArea({ className, ...rest }: ComponentProps<'textarea'>): ReactElement {
  return (
    <textarea
      onFocus={rest.autoFocus ? resumeAtEnd : undefined}
      className={clsx(BOX, 'field-sizing-content max-h-80 min-h-14 resize-none py-1.5', className)}
      {...rest}
    />
  )
}

type Controlled<Tag extends 'input' | 'textarea', Value> = Omit<ComponentProps<Tag>, 'value' | 'onChange'> & {
  value: Value
  onChange: (value: Value) => void
}

/** Null stands for an empty box. */
export function NumberInput({ value, onChange, ...rest }: Controlled<'input', number | null>): ReactElement {
  return (
    <Input
      type="number"
      value={value ?? ''}
      onChange={({ target }) => onChange(target.value === '' ? null : target.valueAsNumber)}
      {...rest}
    />
  )
}

/** A list with an item on each line, exactly as typed. `filledLines` tidies it for saving. */
export function Lines({ value, onChange, ...rest }: Controlled<'textarea', string[]>): ReactElement {
  return (
    <TextArea
      value={value.join('\n')}
      onChange={({ target }) => onChange(target.value ? target.value.split('\n') : [])}
      {...rest}
    />
  )
}

export function filledLines(lines: string[]): string[] {
  return lines.map((line) => line.trim()).filter(Boolean)
}

/** For a form whose submission starts something: Enter in one of its boxes must not do that by accident. */
export function ignoreEnter(event: KeyboardEvent): void {
  if (event.key === 'Enter' && event.target instanceof HTMLInputElement) event.preventDefault()
}

export function Select({ className, ...rest }: ComponentProps<'select'>): ReactElement {
  return <select className={clsx(BOX, 'h-7 truncate', className)} {...rest} />
}

/** The list that a row of checkboxes stands for, after one of them has changed. */
export function ticked<Item>(items: Item[], item: Item, on: boolean): Item[] {
  return on ? [...items, item] : items.filter((other) => other !== item)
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
