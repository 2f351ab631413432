import { type ChildProcess, fork } from 'node:child_process'
import { join } from 'node:path'
import { Problem } from '#shared/problem.ts'
import type { Embedder } from './embedder.ts'

/** From the sources it is run as it is. The build makes it an entry beside the other bundles. */
const PROGRAM = join(import.meta.dirname, import.meta.filename.endsWith('.ts') ? 'encoder.ts' : 'encoder.cjs')

interface Encoder {
  process: ChildProcess
  /** In the order of asking, which is the order of the answers. */
  waiting: PromiseWithResolvers<number[][]>[]
  hasAnswered: boolean
}

let running: Encoder | undefined

function start(): Encoder {
  const child = fork(PROGRAM, {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: [],
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
  })
  const encoder: Encoder = { process: child, waiting: [], hasAnswered: false }
  const fail = (): void => {
    if (running === encoder) running = undefined
    for (const { reject } of encoder.waiting.splice(0))
      reject(new Problem('The built-in model stopped. The next search starts it again.'))
  }
  child.on('error', fail).on('exit', fail)
  child.on('message', (vectors: number[][]) => {
    encoder.hasAnswered = true
    encoder.waiting.shift()?.resolve(vectors)
  })
  return encoder
}

export const builtIn: Embedder = {
  model: 'universal-sentence-encoder-lite',
  // A query waits for the batch before it, and larger batches are no faster.
  batchSize: 4,
  smallBacklog: 250,
  needsTopics: true,
  embed(texts) {
    running ??= start()
    const answer = Promise.withResolvers<number[][]>()
    running.waiting.push(answer)
    running.process.send(texts)
    return answer.promise
  },
}

export function isBuiltInWarm(): boolean {
  return running?.hasAnswered === true
}

export function stopBuiltIn(): void {
  running?.process.kill()
  running = undefined
}
