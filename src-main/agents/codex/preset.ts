import type { Access } from '#shared/agent.ts'
import { CREDENTIAL } from '../../cli/socket.ts'
import { runServer, SERVER } from '../../mcp/offer.ts'
import { option, type Preset } from '../preset.ts'

export const POLICIES = {
  read: { approvalPolicy: 'never', sandbox: 'read-only' },
  plan: { approvalPolicy: 'never', sandbox: 'read-only' },
  // Edits ask under `untrusted`. In a read-only sandbox they would fail even when approved.
  ask: { approvalPolicy: 'untrusted', sandbox: 'workspace-write' },
  edit: { approvalPolicy: 'on-request', sandbox: 'workspace-write' },
  unrestricted: { approvalPolicy: 'never', sandbox: 'danger-full-access' },
} as const satisfies Record<Access, object>

/** Adds Forge's server to the user's own. Under the policy `never`, a tool that is not approved here fails. */
export function serverConfig(): Record<string, unknown> {
  const settings = {
    ...runServer(),
    env_vars: [CREDENTIAL],
    enabled: true,
    // Otherwise the first turn may begin before the tools are there.
    required: true,
    startup_timeout_sec: 60,
    default_tools_approval_mode: 'approve',
  }
  return Object.fromEntries(
    Object.entries(settings).map(([key, value]) => [`mcp_servers.${SERVER}.${key}`, value]),
  )
}

export const codexPreset: Preset = ({ access, model, resumeInTerminal }) => {
  if (!resumeInTerminal) return { args: ['app-server'] }
  // The interactive CLI has no `untrusted`, so there a read-only sandbox makes it ask before any write.
  const { approvalPolicy, sandbox } =
    access === 'ask' ? { approvalPolicy: 'on-request', sandbox: 'read-only' } : POLICIES[access]
  const options = [
    ...option('sandbox', sandbox),
    ...option('ask-for-approval', approvalPolicy),
    ...option('model', model),
    ...Object.entries(serverConfig()).flatMap(([key, value]) =>
      option('config', `${key}=${JSON.stringify(value)}`),
    ),
  ]
  return { args: ['resume', ...options, '--', resumeInTerminal] }
}
