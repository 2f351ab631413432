import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import type { Access } from '#shared/agent.ts'
import { Problem } from '#shared/problem.ts'
import { option, type Preset } from '../preset.ts'

const Agent = z.looseObject({
  permission: z.union([z.string(), z.record(z.string(), z.unknown())]).optional(),
})
const Config = z.looseObject({ agent: z.record(z.string(), Agent).optional() })

/** Left alone, OpenCode runs everything unasked. Its question tool never reaches an ACP client. */
function permissions(access: Access): Record<string, unknown> {
  if (access === 'unrestricted') return { '*': 'allow', question: 'deny' }
  const harmless = ['read', 'glob', 'grep', 'list', 'lsp', 'skill', 'todowrite'].map((tool) => [
    tool,
    'allow',
  ])
  const edit = access === 'read' || access === 'plan' ? 'deny' : 'ask'
  return { '*': 'ask', ...Object.fromEntries(harmless), edit, question: 'deny' }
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
  const config = inlineConfig(env['OPENCODE_CONFIG_CONTENT'])
  const name = access === 'plan' ? 'plan' : 'build'
  const agent = { ...config.agent, [name]: { ...config.agent?.[name], permission: permissions(access) } }
  return {
    args: resumeInTerminal ? [...option('session', resumeInTerminal), ...option('agent', name)] : ['acp'],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        ...config,
        ...(model && { model }),
        default_agent: name,
        agent,
      }),
      // It also serves an HTTP API on loopback, which is open to every local process without this.
      OPENCODE_SERVER_PASSWORD: randomUUID(),
    },
  }
}
