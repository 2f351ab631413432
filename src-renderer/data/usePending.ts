import { useState } from 'react'
import { messageOf } from '#shared/problem.ts'
import { toast } from '../ui/toasts.tsx'

/** Runs one piece of work at a time, and says whether one is under way. A failure is shown as a toast. */
export function usePending(): [boolean, (work: () => Promise<unknown>) => void] {
  const [pending, setPending] = useState(false)
  const attempt = (work: () => Promise<unknown>): void => {
    if (pending) return
    setPending(true)
    work()
      .catch((error: unknown) => toast({ text: messageOf(error), tone: 'fail' }))
      .finally(() => setPending(false))
  }
  return [pending, attempt]
}
