import { create } from 'zustand'

/** Ages are shown in minutes, so one slow clock serves the whole window. */
const TICK_MS = 20_000

const useClock = create<{ now: number }>(() => ({ now: Date.now() }))
setInterval(() => useClock.setState({ now: Date.now() }), TICK_MS)

export function useNow(): number {
  return useClock((state) => state.now)
}
