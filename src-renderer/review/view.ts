import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { LineRange } from './rows.ts'

/** A place to bring into view: a file, one of its new lines, or its first or last change. */
export interface Target {
  path: string
  line?: number | 'first' | 'last'
}

interface View {
  /** The file that was last chosen, and the one that keys act on: the same while it is on screen. */
  picked: string | null
  current: string | null
  target: Target | null
  /** These two go by a file's `key`. A fold that a person set outranks the file's default. */
  folds: Record<string, boolean | undefined>
  context: Record<string, LineRange[]>
  /** The comment that was just begun, until its box has the focus. */
  begun: number | null
}

export const useView = create<View>(() => ({
  picked: null,
  current: null,
  target: null,
  folds: {},
  context: {},
  begun: null,
}))

/** What outlives the window. */
export const useKept = create<{ split: boolean }>()(
  persist(() => ({ split: false as boolean }), { name: 'review' }),
)

export function jumpTo(target: Target): void {
  useView.setState({ target, picked: target.path })
}

export function setFold(key: string, folded: boolean | undefined): void {
  useView.setState(({ folds }) => ({ folds: { ...folds, [key]: folded } }))
}

export function showContext(key: string, range: LineRange): void {
  useView.setState(({ context }) => ({ context: { ...context, [key]: [...(context[key] ?? []), range] } }))
}
