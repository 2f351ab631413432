import { Dialog } from '../ui/Dialog.tsx'
import { show } from './overlays.tsx'

interface Loss {
  title: string
  /** What will be gone. */
  text: string
  label: string
  run: () => Promise<unknown>
}

/** Asks before something that has no Undo. */
export function confirmLoss({ title, text, label, run }: Loss): void {
  show((onClose) => (
    <Dialog title={title} onClose={onClose} submit={{ label, danger: true, run }}>
      <p className="line-clamp-6 wrap-anywhere whitespace-pre-wrap">{text}</p>
    </Dialog>
  ))
}
