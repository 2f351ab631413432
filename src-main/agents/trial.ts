import { mkdir } from 'node:fs/promises'
import type { Instance } from '#shared/agent.ts'
import { Problem } from '#shared/problem.ts'
import { dataFolder } from '../workspace.ts'
import { consult } from './consult.ts'
import { DRIVERS } from './drivers.ts'
import { isStructured } from './instances.ts'
import { resolveLaunch } from './launch.ts'

/** Agents retry a refused key for minutes, and a person who pressed Test does not wait that long. */
const TEST_LIMIT_MS = 60_000

/** Has the agent answer one short prompt. Says what it answered, or throws what is wrong. */
export async function tryInstance(instance: Instance, signal: AbortSignal): Promise<string> {
  if (!isStructured(instance)) return `Found ${(await resolveLaunch(instance, { access: 'read' })).command}.`
  const cwd = dataFolder('empty')
  await mkdir(cwd, { recursive: true })
  const limited = AbortSignal.any([signal, AbortSignal.timeout(TEST_LIMIT_MS)])
  const { outcome, detail, reply } = await consult(instance, cwd, 'Reply with the one word: ready', limited)
  if (outcome === 'completed') return `It answered: ${reply.slice(0, 200)}`
  const { signIn } = DRIVERS[instance.driver]
  if (outcome === 'interrupted')
    throw new Problem(`It gave no answer in a minute. It may not be signed in. ${signIn}`)
  throw new Problem(
    outcome === 'signed_out' ? `It is not signed in. ${signIn}` : (detail ?? `It ${outcome}.`),
  )
}
