import { create } from 'zustand'
import { persist } from 'zustand/middleware'

export interface Edit {
  text: string
  /** The saved text when typing began. */
  basedOn: string
}

/** By project and memory. Unsaved text outlives its screen and the app. */
export const useEdits = create<Partial<Record<number, Partial<Record<string, Edit>>>>>()(
  persist(() => ({}), { name: 'memory-drafts' }),
)
