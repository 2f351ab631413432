import type { Access } from '#shared/agent.ts'
import { runServer, SERVER, toolNames } from '../../mcp/offer.ts'
import { option, type Preset } from '../preset.ts'
import { askRules } from './permissions.ts'

const MODES: Record<Access, string> = {
  read: 'manual',
  plan: 'plan',
  ask: 'manual',
  edit: 'manual',
  unrestricted: 'bypassPermissions',
}

export const TOOL_PREFIX = `mcp__${SERVER}__`

/** Adds Forge's server to the user's own. It inherits the credential. */
export function serverArguments(): string[] {
  // Otherwise the model sees none of the tools until it searches for them.
  const server = { ...runServer(), alwaysLoad: true }
  return [
    ...option('mcp-config', JSON.stringify({ mcpServers: { [SERVER]: server } })),
    ...option('allowed-tools', toolNames(TOOL_PREFIX).join()),
  ]
}

/** These would move the work out of its worktree, or start turns after the Run has ended. */
const OUT_OF_REACH = [
  'EnterWorktree',
  'ExitWorktree',
  'EnterPlanMode',
  'CronCreate',
  'CronDelete',
  'CronList',
  'ScheduleWakeup',
  'RemoteTrigger',
]

export const claudePreset: Preset = async (wanted) => {
  const { access, model, resumeInTerminal, env } = wanted
  const ask = await askRules(wanted, env)
  // In a terminal Forge is not there to allow the edits, so Claude Code has to.
  const mode = resumeInTerminal && access === 'edit' ? 'acceptEdits' : MODES[access]
  const args = resumeInTerminal
    ? [...option('model', model), ...serverArguments()]
    : [
        ...option('disallowed-tools', OUT_OF_REACH.join()),
        ...option('settings', ask.length > 0 ? JSON.stringify({ permissions: { ask } }) : null),
      ]
  return { args: [...option('resume', resumeInTerminal), ...option('permission-mode', mode), ...args] }
}
