import { Dialog as Base } from '@base-ui/react/dialog'
import { clsx } from 'clsx'
import { type ReactElement, type ReactNode, useEffect, useRef, useState } from 'react'
import { messageOf } from '#shared/problem.ts'
import { Button } from './Button.tsx'
import { Notice } from './layout.tsx'
import { isPress } from './shortcuts.tsx'

interface DialogProps {
  title: string
  onClose: () => void
  /** The main button. The dialog closes when `run` resolves, unless it `stays`, and shows the error if it rejects. */
  submit?: {
    label: string
    run: () => Promise<unknown>
    disabled?: boolean
    danger?: boolean
    stays?: boolean
  }
  /** A second way to submit, beside the main button. */
  alternative?: { label: string; run: () => Promise<unknown> }
  /** Stands left of the buttons. */
  footer?: ReactNode
  wide?: boolean
  children: ReactNode
}

/** A modal form, open for as long as it is rendered. */
export function Dialog({
  title,
  onClose,
  submit,
  alternative,
  footer,
  wide,
  children,
}: DialogProps): ReactElement {
  const [error, setError] = useState('')
  const [pending, setPending] = useState(false)
  const popup = useRef<HTMLDivElement>(null)
  // When a step of the form takes the focused control away, keys must not reach the screen behind.
  useEffect(() => {
    if (document.activeElement === document.body) popup.current?.focus()
  })
  const run = (action: DialogProps['alternative'] = submit): void => {
    if (!action || submit?.disabled || pending) return
    setPending(true)
    action
      .run()
      .then(submit?.stays ? () => setError('') : onClose, (cause: unknown) => setError(messageOf(cause)))
      .finally(() => setPending(false))
  }
  return (
    <Base.Root open disablePointerDismissal onOpenChange={onClose}>
      <Base.Portal>
        <Base.Backdrop className="fixed inset-0 bg-shade" />
        <Base.Popup
          ref={popup}
          className={clsx(
            'fixed top-[8vh] left-1/2 -translate-x-1/2 rounded-xl border bg-surface shadow-2xl outline-none',
            wide ? 'w-180' : 'w-120',
          )}
          onKeyDown={(event) => {
            if (isPress(event, 'Mod+Enter') && !event.repeat) run()
          }}
        >
          <form
            className="flex max-h-[84vh] flex-col"
            onSubmit={(event) => {
              event.preventDefault()
              run()
            }}
          >
            <Base.Title className="px-5 pt-4 pb-2 text-lg font-semibold">{title}</Base.Title>
            <div className="flex flex-col gap-3 overflow-y-auto px-5 py-1">{children}</div>
            {error && (
              <Notice tone="fail" className="mx-5 mt-2">
                {error}
              </Notice>
            )}
            <div className="flex items-center gap-2 px-5 py-4">
              <div className="flex min-w-0 flex-1 items-center gap-2">{footer}</div>
              <Button look="quiet" onClick={onClose}>
                {submit ? 'Cancel' : 'Close'}
              </Button>
              {alternative && (
                <Button disabled={submit?.disabled || pending} onClick={() => run(alternative)}>
                  {alternative.label}
                </Button>
              )}
              {submit && (
                <Button
                  type="submit"
                  look={submit.danger ? 'danger' : 'primary'}
                  keys="Mod+Enter"
                  disabled={submit.disabled || pending}
                >
                  {submit.label}
                </Button>
              )}
            </div>
          </form>
        </Base.Popup>
      </Base.Portal>
    </Base.Root>
  )
}
