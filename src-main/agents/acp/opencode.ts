import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import type { Access } from '#shared/agent.ts'
import { Problem } from '#shared/problem.ts'
import { runServer, SERVER, toolNames } from '../../mcp/offer.ts'
import { option, type Preset } from '../preset.ts'

const Section = z.record(z.string(), z.unknown()).optional()
const Rules = z.union([z.string().transform((action) => ({ '*': action })), Section])
const Config = z.looseObject({
  tools: Section,
  mcp: Section,
  permission: Rules,
  experimental: Section,
  agent: z.record(z.string(), z.looseObject({ permission: Rules })).optional(),
})

/**
 * Left alone, OpenCode uses these tools unasked; the last pattern is for MCP tools. The last rule that matches
 * wins, so these must come before the user's own: a name that is also under `tools` does, and the stars keep
 * it from replacing the user's rule of that name.
 */
const GUARDED = ['bash*', 'edit*', 'web*', '*_*']

/** The rules that outrank the user's own. */
const FORCED: Record<Access, object> = {
  read: { edit: 'deny' },
  plan: { edit: 'deny' },
  ask: { edit: 'ask', bash: 'ask' },
  edit: {},
  unrestricted: { '*': 'allow' },
}

/** Neither its questions nor its subagents' permission requests reach an ACP client, so they would hang a turn. */
function unusable(access: Access): object {
  return {
    question: 'deny',
    plan_enter: 'deny',
    plan_exit: 'deny',
    ...(access !== 'unrestricted' && { task: 'deny' }),
  }
}

function inlineConfig(text = '{}'): z.infer<typeof Config> {
  try {
    return Config.parse(JSON.parse(text))
  } catch {
    throw new Problem(
      'OPENCODE_CONFIG_CONTENT is not an OpenCode configuration in JSON. Correct or unset it.',
    )
  }
}

export const openCodePreset: Preset = ({ access, model, resumeInTerminal, env }) => {
  const own = inlineConfig(env['OPENCODE_CONFIG_CONTENT'])
  const name = access === 'plan' ? 'plan' : 'build'
  const guarded = (value: unknown): object => Object.fromEntries(GUARDED.map((tool) => [tool, value]))
  const forgeTools = Object.fromEntries(toolNames(`${SERVER}_`).map((tool) => [tool, 'allow']))
  const forced = { ...FORCED[access], ...forgeTools, ...(!resumeInTerminal && unusable(access)) }
  const { command, args } = runServer()
  const server = { type: 'local', command: [command, ...args] }
  const agent = own.agent?.[name]
  const config = {
    ...own,
    ...(model && { model }),
    default_agent: name,
    // Over ACP the server comes with the session.
    ...(resumeInTerminal && { mcp: { ...own.mcp, [SERVER]: server } }),
    tools: { ...guarded(true), ...own.tools },
    permission: { ...guarded(access === 'unrestricted' ? 'allow' : 'ask'), ...own.permission, ...forced },
    agent: { ...own.agent, [name]: { ...agent, permission: { ...agent?.permission, ...forced } } },
    // Otherwise a refusal ends the turn at once, as if the work were done.
    experimental: { ...own.experimental, continue_loop_on_deny: true },
  }
  return {
    args: resumeInTerminal ? [...option('session', resumeInTerminal), ...option('agent', name)] : ['acp'],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
      // It also serves an HTTP API on loopback, which is open to every local process without this.
      OPENCODE_SERVER_PASSWORD: randomUUID(),
    },
  }
}
