import { clsx } from 'clsx'
import type { LucideIcon } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import type { Note } from '#shared/activity.ts'
import { Output } from '../decision/Output.tsx'

export interface Fold {
  open: boolean
  toggle: () => void
}

/** A control that reads as part of the margin's text. */
export const MARGIN_BUTTON = 'inline-flex shrink-0 items-center gap-1 text-sm text-muted hover:text-text'

export function FoldButton({ open, toggle }: Fold): ReactElement {
  return (
    <button type="button" aria-expanded={open} onClick={toggle} className={MARGIN_BUTTON}>
      {open ? 'Hide' : 'Show'}
    </button>
  )
}

const COLOURS = { pass: 'text-pass', fail: 'text-fail', warn: 'text-needs', running: 'text-working' }
const BOXES: Partial<Record<keyof typeof COLOURS, string>> = { fail: 'bg-fail-bg', warn: 'bg-needs-bg' }

interface FactProps {
  icon: LucideIcon
  tone?: Note['tone'] | 'running'
  /** Sets the line apart in its tone's tint. */
  boxed?: boolean
  aside?: ReactNode
  detail?: string
  /** Without it, the detail is always on show. */
  fold?: Fold
  children: ReactNode
}

/** Something that Forge observed: a plain line with an icon. */
export function Fact({ icon: Icon, tone, boxed, aside, detail, fold, children }: FactProps): ReactElement {
  const box = boxed && tone && BOXES[tone]
  const colour = tone ? COLOURS[tone] : 'text-muted'
  return (
    <div className="py-1.25">
      <div className={clsx('flex gap-2', box && ['rounded-md px-2 py-1.5', box])}>
        <Icon className={clsx('mt-0.5', colour)} />
        <div className="min-w-0 flex-1">
          <div className="flex items-baseline gap-2.5">
            <p className={clsx('min-w-0 flex-1 wrap-anywhere [&>code]:ml-0.5', box && colour)}>{children}</p>
            <span className="flex shrink-0 items-center gap-2.5 text-sm text-muted tabular-nums">
              {aside}
            </span>
            {detail && fold && <FoldButton {...fold} />}
          </div>
          {detail && fold?.open !== false && (
            <Output
              text={detail.trimEnd()}
              className={clsx('mt-1', !box && 'rounded-md bg-sunken px-2.5 py-2')}
            />
          )}
        </div>
      </div>
    </div>
  )
}
