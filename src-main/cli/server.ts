import { once } from 'node:events'
import { chmodSync } from 'node:fs'
import { createServer, type IncomingMessage, type Server } from 'node:http'
import { json } from 'node:stream/consumers'
import { setImmediate } from 'node:timers/promises'
import type { Reply } from '#shared/contract/index.ts'
import { dataFolder } from '../workspace.ts'
import { atSocket, renewSocket } from './socket.ts'

type Call = (
  method: string,
  input: unknown,
  from: { caller: 'script'; signal: AbortSignal; credential?: string },
) => Promise<Reply>

/** Room for the largest input of any scriptable method. */
const MAX_REQUEST_BYTES = 64 * 1024 * 1024

async function answer(call: Call, request: IncomingMessage, signal: AbortSignal): Promise<Reply> {
  // Node reads no more of a body than its stated length.
  if (!(Number(request.headers['content-length']) <= MAX_REQUEST_BYTES)) {
    return { ok: false, message: 'A request must state its length, and may have 64 MB at most.' }
  }
  return json(request).then(
    // Parsing a large input and validating it would together hold up the main process.
    async (input) =>
      call(request.url?.slice(1) ?? '', await setImmediate(input), {
        caller: 'script',
        signal,
        credential: request.headers.authorization,
      }),
    () => ({ ok: false, message: 'The request is not JSON.' }),
  )
}

/** Answers `POST /<method>` for scripts. The process must hold the data folder's lock. */
export async function serve(call: Call): Promise<Server> {
  const server = createServer((request, response) => {
    const caller = new AbortController()
    response.on('close', () => caller.abort())
    void answer(call, request, caller.signal).then((reply) => {
      response.writeHead(reply.ok ? 200 : 400, { 'content-type': 'application/json' })
      response.end(JSON.stringify(reply))
    })
  })
  renewSocket()
  const address = atSocket((relative) => {
    server.listen(relative)
    return relative
  })
  await once(server, 'listening')
  if (process.platform !== 'win32') chmodSync(dataFolder(address), 0o600)
  return server
}
