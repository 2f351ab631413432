import type { Access } from '#shared/agent.ts'
import { runServer, SERVER, toolNames } from '../../mcp/offer.ts'
import { option, type Preset } from '../preset.ts'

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

/** Only the interactive CLI: a Run's arguments belong to its protocol. */
export const claudePreset: Preset = ({ access, model, resumeInTerminal }) => {
  if (!resumeInTerminal) return { args: [] }
  // Forge is not there to allow the edits, so Claude Code has to.
  const mode = access === 'edit' ? 'acceptEdits' : MODES[access]
  return {
    args: [
      ...option('resume', resumeInTerminal),
      ...option('permission-mode', mode),
      ...option('model', model),
      ...serverArguments(),
    ],
  }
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

/** An ask rule outranks the user's allow rules. */
function askRules(access: Access): string {
  const commands = access === 'ask' ? ['Bash', 'PowerShell'] : []
  return JSON.stringify({ permissions: { ask: ['Edit', 'Write', 'NotebookEdit', ...commands] } })
}

export function permissionArguments(access: Access): string[] {
  return [
    ...option('permission-mode', MODES[access]),
    ...option('disallowed-tools', OUT_OF_REACH.join()),
    ...option('settings', access === 'edit' || access === 'unrestricted' ? null : askRules(access)),
  ]
}
