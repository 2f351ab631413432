import { useEffect, useState } from 'react'
import type { Input } from '#shared/contract/index.ts'
import type { Decision } from '#shared/decision.ts'
import { call } from '../data/client.ts'
import { usePending } from '../data/usePending.ts'

/** A press this soon after something appears was meant for whatever was there before. */
const SETTLE_MS = 400

/** False for the first moment that `id` is on screen, and for as long as typing goes on into that moment. */
export function useSettled(id: number): boolean {
  const [settledId, setSettledId] = useState<number>()
  const settled = settledId === id
  useEffect(() => {
    if (settled) return undefined
    let timer: number | undefined
    const wait = (): void => {
      clearTimeout(timer)
      timer = window.setTimeout(() => setSettledId(id), SETTLE_MS)
    }
    wait()
    window.addEventListener('keydown', wait)
    return () => {
      clearTimeout(timer)
      window.removeEventListener('keydown', wait)
    }
  }, [id, settled])
  return settled
}

/** What is offered in place of a gate's approval: "Read the requirements". */
export function readingOf({ options: [approval] }: Decision): string {
  return approval?.label.replace('Approve', 'Read') ?? 'Read it'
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
