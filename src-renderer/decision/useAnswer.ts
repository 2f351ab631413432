import { useEffect, useState } from 'react'
import type { Input } from '#shared/contract/index.ts'
import { call } from '../data/client.ts'
import { usePending } from '../data/usePending.ts'

/** A press this soon after something appears was meant for whatever was there before. */
const SETTLE_MS = 400

/** False for the first moment that `id` is on screen. */
export function useSettled(id: number): boolean {
  const [settled, setSettled] = useState<number>()
  useEffect(() => {
    const timer = setTimeout(() => setSettled(id), SETTLE_MS)
    return () => clearTimeout(timer)
  }, [id])
  return settled === id
}

type Answer = Omit<Input<'decision.answer'>, 'decisionId'>

/** `answer` does nothing unless `ready`: not on a Decision that has just appeared, and not twice. */
export function useAnswer(
  decisionId: number,
  onAnswered?: () => void,
): { ready: boolean; answer: (given: Answer) => void } {
  const [pending, attempt] = usePending()
  const [answered, setAnswered] = useState<number>()
  const ready = useSettled(decisionId) && !pending && answered !== decisionId
  const answer = (given: Answer): void => {
    if (!ready) return
    attempt(async () => {
      await call('decision.answer', { decisionId, ...given })
      setAnswered(decisionId)
      onAnswered?.()
    })
  }
  return { ready, answer }
}
