import { z } from 'zod'
import type { TurnEnd } from '#shared/agent.ts'
import { credentialIn, isToolAfter, SERVER } from '../../mcp/offer.ts'
import { inlineImages, textWithPaths } from '../attachments.ts'
import { elicit } from '../elicitation.ts'
import { type Peer, type Reply, rpcPeer, UNKNOWN_METHOD } from '../rpc.ts'
import { type Link, PipedSession, type Protocol } from '../session.ts'
import type { Launch, Strategy } from '../strategy.ts'
import { maybe, refusal } from '../translation.ts'
import { POLICIES, serverConfig } from './preset.ts'
import { codexTranslator } from './translate.ts'

const Thread = z.object({
  thread: z.object({ id: z.string() }),
  model: z.string(),
  reasoningEffort: maybe(z.string()),
})
const Scope = z
  .object({
    threadId: maybe(z.string()),
    turn: maybe(z.object({ id: z.string() })),
    requestId: maybe(z.union([z.string(), z.number()])),
  })
  .catch({})

/** Opens or resumes the thread, or says how every turn fails. */
async function handshake(
  peer: Peer,
  { cwd, access, model, conversation, env }: Launch,
): Promise<z.infer<typeof Thread> | TurnEnd> {
  const clientInfo = { name: 'forge', title: 'Forge', version: '1' }
  // Plan mode is part of the experimental API.
  const hello = await peer.request('initialize', { clientInfo, capabilities: { experimentalApi: true } })
  if (hello.error) return { outcome: 'failed', detail: hello.error.message }
  peer.notify('initialized', {})
  const config = {
    // Given for this thread, trust is not written into the user's config.toml.
    projects: { [cwd]: { trust_level: 'trusted' } },
    'features.default_mode_request_user_input': true,
    ...(credentialIn(env) && serverConfig()),
  }
  const settings = { cwd, model: model || null, ...POLICIES[access], approvalsReviewer: 'user', config }
  const { result, error } = await (conversation
    ? peer.request('thread/resume', { ...settings, threadId: conversation, excludeTurns: true })
    : peer.request('thread/start', settings))
  const detail = error?.message ?? 'Codex opened no thread.'
  return (
    Thread.safeParse(result).data ?? {
      outcome: 'failed',
      detail,
      ...(conversation && { conversationLost: true }),
    }
  )
}

function connect(launch: Launch, link: Link): Protocol {
  const translator = codexTranslator(launch.cwd)
  const peer = rpcPeer(link, { notified, asked })
  const ready = handshake(peer, launch)
  let threadId: string | undefined
  let confirmed = false
  /** Codex can be interrupted only once it has named the turn. */
  let turn: { id?: string; signal: AbortSignal; end(end: TurnEnd): void } | undefined

  function interrupt(): void {
    if (turn?.id) void peer.request('turn/interrupt', { threadId, turnId: turn.id })
  }

  function notified(method: string, params: unknown): void {
    const scope = Scope.parse(params)
    if (method === 'serverRequest/resolved' && scope.requestId !== undefined)
      return link.withdraw(scope.requestId)
    const own = scope.threadId === threadId
    if (method === 'turn/started' && own && turn) {
      turn.id = scope.turn?.id
      if (turn.signal.aborted) interrupt()
    }
    const readings = translator.read(method, params)
    // Outside a turn, Codex repeats the usage of a resumed thread.
    if (!turn?.id) return
    if (method === 'item/completed' && threadId && !confirmed) {
      confirmed = true
      link.report([{ type: 'conversation', id: threadId }])
    }
    for (const reading of readings) {
      // A subagent has a thread of its own. What it does is shown, but not what it says.
      if (!own && reading.type !== 'tool' && reading.type !== 'usage') continue
      if (reading.type === 'end') turn.end(reading.end)
      else link.report([reading])
    }
  }

  async function asked(method: string, params: unknown, id: string | number): Promise<Reply> {
    const wish = translator.wish(method, params)
    switch (wish.type) {
      case 'elicitation':
        return { result: await elicit(link, wish.tool, params, id) }
      case 'questions': {
        const given = (await link.ask(wish.questions, id)) ?? []
        return {
          result: {
            answers: Object.fromEntries(
              given.map((answer, index) => [wish.ids[index], { answers: [answer] }]),
            ),
          },
        }
      }
      case 'permission': {
        const verdict = await link.permit(wish.permission, id, wish.call)
        if (verdict?.allow === false && turn?.id) {
          // A decision cannot carry words, so they join the turn as a message.
          const input = [{ type: 'text', text: refusal(wish.permission, verdict.reason) }]
          await peer.request('turn/steer', { threadId, expectedTurnId: turn.id, input })
        }
        return wish.results ? { result: wish.results[verdict?.allow ? 'allow' : 'deny'] } : UNKNOWN_METHOD
      }
    }
  }

  return {
    isForgeTool: isToolAfter(`${SERVER}.`),
    receive: (message) => peer.receive(message),
    async run(prompt, signal) {
      const [opened, images] = await Promise.all([ready, inlineImages(prompt)])
      if ('outcome' in opened) return opened
      if (signal.aborted) return { outcome: 'interrupted' }
      threadId = opened.thread.id
      const ended = Promise.withResolvers<TurnEnd>()
      turn = { signal, end: ended.resolve }
      signal.addEventListener('abort', interrupt)
      const input = [
        { type: 'text', text: textWithPaths(prompt) },
        ...images.map(({ mimeType, data }) => ({ type: 'image', url: `data:${mimeType};base64,${data}` })),
      ]
      const settings = {
        model: opened.model,
        reasoning_effort: opened.reasoningEffort ?? null,
        developer_instructions: null,
      }
      const collaborationMode = { mode: launch.access === 'plan' ? 'plan' : 'default', settings }
      const { error } = await peer.request('turn/start', { threadId, input, collaborationMode })
      const end: TurnEnd = error ? { outcome: 'failed', detail: error.message } : await ended.promise
      turn = undefined
      // An interrupt leaves the running command alive.
      if (signal.aborted) await peer.request('thread/backgroundTerminals/clean', { threadId })
      return end
    },
  }
}

export const codex: Strategy = {
  open: (launch, host) => new PipedSession(launch, host, (link) => connect(launch, link)),
}
