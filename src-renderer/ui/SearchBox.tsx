import { clsx } from 'clsx'
import type { LucideIcon } from 'lucide-react'
import { type ComponentProps, type ReactElement, useRef } from 'react'
import { Input } from './fields.tsx'
import { Keys, useShortcut } from './shortcuts.tsx'

/** The one box of a screen that `/` goes to. */
export function SearchBox({
  icon: Icon,
  className,
  ...rest
}: Omit<ComponentProps<'input'>, 'ref'> & { icon: LucideIcon }): ReactElement {
  const box = useRef<HTMLInputElement>(null)
  useShortcut('/', () => box.current?.select())
  return (
    <div className={clsx('relative flex items-center text-muted', className)}>
      <Icon className="pointer-events-none absolute left-2.5" />
      <Input ref={box} className="w-full pr-6 pl-8 text-text" {...rest} />
      <span className="pointer-events-none absolute right-2.5">
        <Keys keys="/" />
      </span>
    </div>
  )
}
