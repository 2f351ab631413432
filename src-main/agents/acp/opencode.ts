import { randomUUID } from 'node:crypto'
import picomatch from 'picomatch'
import { z } from 'zod'
import type { Access } from '#shared/agent.ts'
import { Problem } from '#shared/problem.ts'
import { runServer, SERVER, toolNames } from '../../mcp/offer.ts'
import { option, type Preset, type Wanted } from '../preset.ts'

const Section = z.record(z.string(), z.unknown()).optional()
const Rules = z.union([z.string().transform((action) => ({ '*': action })), Section])
const Config = z.looseObject({
  tools: Section,
  mcp: Section,
  permission: Rules,
  experimental: Section,
  agent: z.record(z.string(), z.looseObject({ permission: Rules })).optional(),
})

const Agent = z.object({
  permission: z.array(z.object({ permission: z.string().min(1), pattern: z.string(), action: z.string() })),
})

/** OpenCode takes seconds to start, and many on a busy machine. */
const RULES_LIMIT_MS = 60_000

/**
 * Left alone, OpenCode uses these tools unasked; the last pattern is for MCP tools. The last rule that matches
 * wins, so these must come before the user's own: a name that is also under `tools` does, and the stars keep
 * it from replacing the user's rule of that name.
 */
const GUARDED = ['bash*', 'edit*', 'web*', '*_*']

/** The rules that outrank the user's own. */
const FORCED: Record<Access, Record<string, string>> = {
  read: { edit: 'deny', bash: 'ask' },
  plan: { edit: 'deny', bash: 'ask' },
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

/** OpenCode merges its rules from many files, so it is asked for them. If it does not say, it has none. */
async function rulesOf(
  agent: string,
  { program, cwd, env }: Wanted,
): Promise<z.infer<typeof Agent>['permission']> {
  const [command, ...args] = program
  try {
    const options = { cwd, env, extendEnv: false, stdin: 'ignore', timeout: RULES_LIMIT_MS } as const
    const { execa } = await import('execa')
    const { stdout } = await execa(command, [...args, 'debug', 'agent', agent], options)
    return Agent.parse(JSON.parse(stdout)).permission
  } catch {
    return []
  }
}

/** For each tool that is forced to ask, the user's rules again, with each allowance made a question. */
async function denialsKept(agent: string, wanted: Wanted): Promise<object> {
  const tools = Object.entries(FORCED[wanted.access]).flatMap(([tool, action]) =>
    action === 'ask' ? tool : [],
  )
  const rules = tools.length > 0 ? await rulesOf(agent, wanted) : []
  const patternsFor = (tool: string): object => {
    const actions = new Map([['*', 'ask']])
    for (const { pattern, action } of rules.filter(({ permission }) => picomatch.isMatch(tool, permission))) {
      // A pattern that comes again has to move to the end.
      actions.delete(pattern)
      actions.set(pattern, action === 'deny' ? 'deny' : 'ask')
    }
    return Object.fromEntries(actions)
  }
  return Object.fromEntries(tools.map((tool) => [`${tool}*`, patternsFor(tool)]))
}

export const openCodePreset: Preset = async (wanted) => {
  const { access, model, resumeInTerminal, env } = wanted
  const own = inlineConfig(env['OPENCODE_CONFIG_CONTENT'])
  const name = access === 'plan' ? 'plan' : 'build'
  const guarded = (value: unknown): object => Object.fromEntries(GUARDED.map((tool) => [tool, value]))
  const forgeTools = Object.fromEntries(toolNames(`${SERVER}_`).map((tool) => [tool, 'allow']))
  const forced = { ...FORCED[access], ...forgeTools, ...(!resumeInTerminal && unusable(access)) }
  const { command, args } = runServer()
  const server = { type: 'local', command: [command, ...args] }
  const agent = own.agent?.[name]
  const permission = { ...agent?.permission, ...forced, ...(await denialsKept(name, wanted)) }
  const config = {
    ...own,
    ...(model && { model }),
    default_agent: name,
    // Over ACP the server comes with the session.
    ...(resumeInTerminal && { mcp: { ...own.mcp, [SERVER]: server } }),
    tools: { ...guarded(true), ...own.tools },
    permission: { ...guarded(access === 'unrestricted' ? 'allow' : 'ask'), ...own.permission, ...forced },
    agent: { ...own.agent, [name]: { ...agent, permission } },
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
