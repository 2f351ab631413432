import { z } from 'zod'
import type { Access, TurnEnd } from '#shared/agent.ts'
import { CREDENTIAL } from '../../cli/socket.ts'
import { credentialIn, runServer, SERVER } from '../../mcp/offer.ts'
import type { Peer } from '../rpc.ts'
import type { Launch } from '../strategy.ts'
import { listOf, maybe } from '../translation.ts'
import { failureOf } from './translate.ts'

const Initialized = z.object({
  agentCapabilities: z.object({
    loadSession: maybe(z.boolean()),
    promptCapabilities: maybe(z.object({ image: z.boolean() })),
    sessionCapabilities: maybe(z.object({ additionalDirectories: maybe(z.object({})) })),
  }),
})

const Opened = z
  .object({
    sessionId: maybe(z.string()),
    modes: maybe(
      z.object({ currentModeId: z.string(), availableModes: listOf(z.object({ id: z.string() })) }),
    ),
    configOptions: maybe(
      listOf(
        z.object({
          id: z.string(),
          category: z.string(),
          currentValue: z.string(),
          options: listOf(z.object({ value: z.string() })),
        }),
      ),
    ),
  })
  .catch({})

/** Each agent names its own modes. These are the known names for each access, best first. */
const ASKING = ['default', 'manual', 'build', 'ask']
const MODES: Record<Access, string[]> = {
  read: ASKING,
  plan: ['plan', ...ASKING],
  ask: ASKING,
  edit: ASKING,
  unrestricted: ['yolo', 'bypassPermissions', 'full-access', ...ASKING],
}

/** The requests that give a session its mode and model. A resumed session comes back with its old ones. */
function adjustments(
  { modes, configOptions }: z.infer<typeof Opened>,
  { access, model }: Launch,
): [string, object][] {
  const [modeOption, modelOption] = ['mode', 'model'].map((name) =>
    configOptions?.find(({ category }) => category === name),
  )
  const offered = modes?.availableModes.map(({ id }) => id) ?? modeOption?.options.map(({ value }) => value)
  const mode = MODES[access].find((id) => offered?.includes(id))
  const requests: [string, object][] = []
  if (mode && modes) requests.push(['session/set_mode', { modeId: mode }])
  else if (mode) requests.push(['session/set_config_option', { configId: modeOption?.id, value: mode }])
  if (model && modelOption && modelOption.currentValue !== model) {
    requests.push(['session/set_config_option', { configId: modelOption.id, value: model }])
  }
  return requests
}

function serversFor(launch: Launch): object[] {
  const credential = credentialIn(launch.env)
  return credential ? [{ name: SERVER, ...runServer(), env: [{ name: CREDENTIAL, value: credential }] }] : []
}

/** Opens or resumes the session, or says how every turn fails. */
export async function handshake(
  peer: Peer,
  launch: Launch,
): Promise<{ sessionId: string; images: boolean } | TurnEnd> {
  const { cwd, conversation } = launch
  const hello = await peer.request('initialize', {
    protocolVersion: 1,
    clientCapabilities: { elicitation: { form: {} } },
  })
  if (hello.error) return failureOf(hello.error)
  const can = Initialized.safeParse(hello.result).data?.agentCapabilities
  if (conversation && !can?.loadSession) {
    return { outcome: 'failed', detail: 'This agent cannot resume a conversation.', conversationLost: true }
  }

  const folders = can?.sessionCapabilities?.additionalDirectories && {
    additionalDirectories: [launch.attachmentFolder],
  }
  const place = { cwd, mcpServers: serversFor(launch), ...folders }
  const { result, error } = await (conversation
    ? peer.request('session/load', { ...place, sessionId: conversation })
    : peer.request('session/new', place))
  if (error) {
    const end = failureOf(error)
    return conversation && end.outcome === 'failed' ? { ...end, conversationLost: true } : end
  }
  const opened = Opened.parse(result)
  const sessionId = conversation ?? opened.sessionId
  if (!sessionId)
    return { outcome: 'failed', detail: 'The agent opened no session. Check that it speaks ACP.' }

  for (const [method, params] of adjustments(opened, launch)) {
    const reply = await peer.request(method, { sessionId, ...params })
    if (reply.error) return failureOf(reply.error)
  }
  return { sessionId, images: can?.promptCapabilities?.image ?? false }
}
