import { randomUUID } from 'node:crypto'
import { delimiter } from 'node:path'
import type { ToolCall } from '#shared/agent.ts'
import { Problem } from '#shared/problem.ts'
import type { Launch } from '../agents/strategy.ts'
import { CREDENTIAL } from '../cli/socket.ts'
import { dataFolder } from '../workspace.ts'
import type { Caller } from './tool.ts'

/** A caller, and whoever keeps the record of its calls. */
export interface Client {
  caller: Caller
  witness?: (call: ToolCall) => void
}

/** Kept in memory alone, as no Run outlives the app. */
const clients = new Map<string, Client>()

/** Gives a launch a credential of its own, and `forge` on its PATH. */
export function admit(launch: Launch, client: Client): { launch: Launch; revoke: () => void } {
  const credential = randomUUID()
  clients.set(credential, client)
  // Windows spells it Path.
  const path = Object.keys(launch.env).find((name) => name.toUpperCase() === 'PATH') ?? 'PATH'
  const env = {
    ...launch.env,
    [CREDENTIAL]: credential,
    [path]: [dataFolder('bin'), launch.env[path]].filter(Boolean).join(delimiter),
  }
  return {
    launch: { ...launch, env, secrets: [...launch.secrets, credential] },
    revoke: () => void clients.delete(credential),
  }
}

export function clientWith(credential: string): Client {
  const client = clients.get(credential)
  if (!client) throw new Problem('This Run has ended, so Forge no longer acts for it.')
  return client
}
