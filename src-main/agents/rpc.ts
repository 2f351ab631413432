import { z } from 'zod'
import type { Link } from './session.ts'
import { maybe, unreadable } from './translation.ts'

const Id = z.union([z.string(), z.number()])
const Failure = z.object({
  code: z.number().catch(0),
  message: z.string().catch('Unknown error'),
  data: z.unknown().optional(),
})
const Message = z.object({
  id: maybe(Id),
  method: maybe(z.string()),
  params: z.unknown().optional(),
  result: z.unknown().optional(),
  error: maybe(Failure),
})

export type RpcFailure = z.infer<typeof Failure>
export type Reply = { result: unknown; error?: undefined } | { result?: undefined; error: RpcFailure }

export const UNKNOWN_METHOD: Reply = { error: { code: -32601, message: 'Forge does not offer this method.' } }

interface Handlers {
  notified(method: string, params: unknown): void
  asked(method: string, params: unknown, id: string | number): Promise<Reply>
}

export interface Peer {
  receive(message: unknown): void
  /** Never settles if the process dies first. */
  request(method: string, params: object): Promise<Reply>
  notify(method: string, params: object): void
}

/** JSON-RPC in both directions, as Codex and ACP speak it. Codex leaves the version out. */
export function rpcPeer(link: Link, handlers: Handlers): Peer {
  const waiting = new Map<string | number | undefined, (reply: Reply) => void>()
  const send = (message: object): void => link.send({ jsonrpc: '2.0', ...message })
  let lastId = 0
  return {
    receive(message) {
      const { id, method, params, result, error } = Message.safeParse(message).data ?? {}
      if (method && id === undefined) return handlers.notified(method, params)
      if (method && id !== undefined)
        return void handlers.asked(method, params, id).then((reply) => send({ id, ...reply }))
      const settle = waiting.get(id)
      if (!settle) return link.report([unreadable(message)])
      waiting.delete(id)
      settle(error ? { error } : { result })
    },
    request: (method, params) =>
      new Promise((resolve) => {
        waiting.set(++lastId, resolve)
        send({ id: lastId, method, params })
      }),
    notify: (method, params) => send({ method, params }),
  }
}
