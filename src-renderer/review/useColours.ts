import { startTransition, useEffect, useState } from 'react'
import type { Gap, Line } from './rows.ts'
import type { Colours } from './styles.ts'

/** Passing more lines to the worker and back would stall the window. */
const MAX_LINES = 6000

let worker: Worker | undefined

/** Syntax and changed words. They follow the plain text, and a file that only flew past is not coloured. */
export function useColours(path: string, pieces: (Line | Gap)[]): Colours | undefined {
  const [colours, setColours] = useState<Colours>()
  useEffect(() => {
    if (pieces.length > MAX_LINES) return undefined
    const { port1, port2 } = new MessageChannel()
    port1.onmessage = ({ data }: MessageEvent<Colours>) => startTransition(() => setColours(data))
    const request = requestIdleCallback(() => {
      worker ??= new Worker(new URL('colouring.worker.ts', import.meta.url), { type: 'module' })
      worker.postMessage([path, pieces], [port2])
    })
    return () => {
      cancelIdleCallback(request)
      port1.close()
    }
  }, [path, pieces])
  return colours
}
