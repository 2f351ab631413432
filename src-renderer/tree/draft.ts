import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { EntryFields } from '#shared/tree.ts'
import { filledLines } from '../ui/fields.tsx'
import { parseSymbol } from './values.ts'

/** An entry as its form holds it. Symbols are lines as typed. */
export type Typed = Omit<EntryFields, 'symbols'> & { key: string; symbols: string[] }

export interface Draft {
  /** The fields that were touched. */
  typed: Partial<Typed>
  /** Each of them as it was when it was first touched. */
  basedOn: Partial<EntryFields>
}

/** Unsaved edits outlive their dialog and the app. */
export const useEntryDrafts = create<Partial<Record<string, Draft>>>()(
  persist(() => ({}), { name: 'entry-drafts' }),
)

export function changesOf({
  key: _key,
  steps,
  files,
  commits,
  symbols,
  ...rest
}: Partial<Typed>): Partial<EntryFields> {
  return {
    ...rest,
    ...(steps && { steps: filledLines(steps) }),
    ...(files && { files: filledLines(files) }),
    ...(commits && { commits: filledLines(commits) }),
    ...(symbols && { symbols: filledLines(symbols).map(parseSymbol) }),
  }
}

/** "Reset password" under AUTH is `AUTH.reset_password`. */
export function suggestedKey({ name, parentKey }: Pick<Typed, 'name' | 'parentKey'>): string {
  const words = name
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.slice(0, 4)
    .join('_')
  if (!words) return ''
  return parentKey ? `${parentKey}.${words}` : words
}
