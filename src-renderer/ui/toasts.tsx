import { clsx } from 'clsx'
import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import { create } from 'zustand'
import { Button, IconButton } from './Button.tsx'

interface Toast {
  text: string
  tone?: 'fail'
  action?: { label: string; run: () => void }
}

/** Long enough to read an error and its remedy, or to reach for Undo. */
const SHOWN_MS = 9000

const useToasts = create<{ toasts: (Toast & { key: string })[] }>(() => ({ toasts: [] }))

function dismiss(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((other) => other !== gone) }))
}

export function toast(said: Toast): void {
  // A message that repeats takes its own place, but no Undo takes that of another.
  const added = { ...said, key: said.action ? crypto.randomUUID() : said.text }
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ key }) => key !== added.key).slice(-2), added],
  }))
  setTimeout(() => dismiss(added), SHOWN_MS)
}

export function Toasts(): ReactElement {
  const toasts = useToasts((state) => state.toasts)
  return (
    <div
      role="status"
      // A dialog hides all else from screen readers, but for what has this attribute.
      aria-live="polite"
      className="fixed bottom-4 left-1/2 z-50 flex -translate-x-1/2 flex-col items-center gap-2"
    >
      {toasts.map((shown) => (
        <div
          key={shown.key}
          className={clsx(
            'flex max-w-xl items-center gap-2 rounded-lg border py-1.5 pr-1.5 pl-3 shadow-lg',
            shown.tone ? 'border-fail/40 bg-fail-bg text-fail' : 'bg-surface',
          )}
        >
          <span className="line-clamp-6 wrap-anywhere whitespace-pre-line">{shown.text}</span>
          {shown.action && (
            <Button
              onClick={() => {
                dismiss(shown)
                shown.action?.run()
              }}
            >
              {shown.action.label}
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(shown)} />
        </div>
      ))}
    </div>
  )
}
