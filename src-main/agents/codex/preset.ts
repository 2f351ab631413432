import type { Access } from '#shared/agent.ts'
import { option, type Preset } from '../preset.ts'

export const POLICIES = {
  read: { approvalPolicy: 'never', sandbox: 'read-only' },
  plan: { approvalPolicy: 'never', sandbox: 'read-only' },
  ask: { approvalPolicy: 'untrusted', sandbox: 'read-only' },
  edit: { approvalPolicy: 'on-request', sandbox: 'workspace-write' },
  unrestricted: { approvalPolicy: 'never', sandbox: 'danger-full-access' },
} as const satisfies Record<Access, object>

export const codexPreset: Preset = ({ access, model, resumeInTerminal }) => {
  if (!resumeInTerminal) return { args: ['app-server'] }
  const { approvalPolicy, sandbox } = POLICIES[access]
  // The interactive CLI has no `untrusted`. In a read-only sandbox, `on-request` also asks before any write.
  const approval = approvalPolicy === 'untrusted' ? 'on-request' : approvalPolicy
  const options = [
    ...option('sandbox', sandbox),
    ...option('ask-for-approval', approval),
    ...option('model', model),
  ]
  return { args: ['resume', ...options, '--', resumeInTerminal] }
}
