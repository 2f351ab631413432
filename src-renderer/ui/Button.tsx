import { clsx } from 'clsx'
import { ChevronDown, ChevronRight, type LucideIcon } from 'lucide-react'
import type { ComponentProps, ReactElement } from 'react'
import { Keys } from './shortcuts.tsx'

const LOOKS = {
  plain: 'border bg-surface text-text enabled:hover:bg-sunken [&>kbd]:text-muted',
  primary: 'bg-primary text-on-primary enabled:hover:opacity-85 [&>kbd]:opacity-75',
  quiet: 'text-muted enabled:hover:bg-sunken enabled:hover:text-text',
  danger: 'border bg-surface text-fail enabled:hover:bg-fail-bg',
}

const SIZES = { small: 'h-6.5 px-2 text-sm', usual: 'h-7 px-2.5', large: 'h-8.5 px-3' }

interface ButtonProps extends ComponentProps<'button'> {
  look?: keyof typeof LOOKS
  size?: keyof typeof SIZES
  icon?: LucideIcon
  /** A shortcut to show, as `useShortcut` spells it. */
  keys?: string
}

export function Button({
  look = 'plain',
  size = 'usual',
  icon: Icon,
  keys,
  className,
  children,
  ...rest
}: ButtonProps): ReactElement {
  return (
    <button
      type="button"
      className={clsx(
        'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap select-none disabled:opacity-50',
        LOOKS[look],
        SIZES[size],
        className,
      )}
      {...rest}
    >
      {Icon && <Icon />}
      {children}
      {keys && <Keys keys={keys} />}
    </button>
  )
}

export function IconButton({ label, className, ...rest }: ButtonProps & { label: string }): ReactElement {
  return (
    <Button
      look="quiet"
      aria-label={label}
      title={label}
      className={clsx('w-7 px-0!', className)}
      {...rest}
    />
  )
}

/** Shows or hides the further fields of a form. */
export function Expander({
  expanded,
  onExpand,
  ...rest
}: ButtonProps & { expanded: boolean; onExpand: (expanded: boolean) => void }): ReactElement {
  return (
    <Button
      look="quiet"
      icon={expanded ? ChevronDown : ChevronRight}
      aria-expanded={expanded}
      onClick={() => onExpand(!expanded)}
      {...rest}
    />
  )
}
