import { createInterface } from 'node:readline'
import { messageOf } from '#shared/problem.ts'
import type { Call } from '../cli/client.ts'

const INTERNAL_ERROR = -32603
const PARSE_ERROR = -32700

/** The reply to a message that the app did not take. A notification gets none. */
function failure(line: string, error: unknown): object | null {
  try {
    const { id } = JSON.parse(line) as { id?: unknown }
    if (id === undefined) return null
    return { jsonrpc: '2.0', id, error: { code: INTERNAL_ERROR, message: messageOf(error) } }
  } catch {
    return { jsonrpc: '2.0', id: null, error: { code: PARSE_ERROR, message: 'The message is not JSON.' } }
  }
}

/** Carries each line of stdin to the app as a call of its own, so a client outlives a restart of the app. */
export async function bridge(call: Call, projectId: number | null): Promise<void> {
  for await (const message of createInterface({ input: process.stdin })) {
    if (!message.trim()) continue
    const reply = await call('mcp.message', { projectId, message }).catch((error) => failure(message, error))
    if (reply) process.stdout.write(`${JSON.stringify(reply)}\n`)
  }
}
