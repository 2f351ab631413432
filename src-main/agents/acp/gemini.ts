import { hash } from 'node:crypto'
import { constants, mkdir, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import type { Access } from '#shared/agent.ts'
import { SERVER, toolNames } from '../../mcp/offer.ts'
import { dataFolder } from '../../workspace.ts'
import { option, type Preset } from '../preset.ts'

const MODES: Record<Access, string> = {
  read: 'default',
  plan: 'plan',
  ask: 'default',
  edit: 'default',
  unrestricted: 'yolo',
}

function askRule(access: Access): string {
  const tools = ['write_file', 'replace', ...(access === 'ask' ? ['run_shell_command'] : [])]
  return `[[rule]]\ntoolName = ${JSON.stringify(tools)}\ndecision = "ask_user"\npriority = 1\n`
}

/** An admin policy outranks the user's own allow rules, and can only be given as a file. */
async function policyFile(access: Access): Promise<string> {
  // Plan mode would deny each of Forge's tools that writes. Over ACP, a rule with `mcpName` matches no call.
  const tools = JSON.stringify(toolNames(`mcp_${SERVER}_`))
  const allowed = `[[rule]]\ntoolName = ${tools}\ndecision = "allow"\npriority = 1\n`
  const policy = access === 'edit' || access === 'unrestricted' ? allowed : allowed + askRule(access)
  const path = dataFolder('agents', `gemini-${hash('sha256', policy).slice(0, 12)}.toml`)
  await mkdir(dirname(path), { recursive: true })
  // Never truncated: another Run may be reading it.
  await writeFile(path, policy, {
    flag: constants.O_WRONLY | constants.O_CREAT,
  })
  return path
}

export const geminiPreset: Preset = async ({ access, model, resumeInTerminal }) => {
  const mode = resumeInTerminal && access === 'edit' ? 'auto_edit' : MODES[access]
  return {
    args: [
      ...(resumeInTerminal
        ? option('resume', resumeInTerminal)
        : ['--acp', '--include-directories={attachmentFolder}']),
      ...option('approval-mode', mode),
      ...option('model', model),
      ...option('admin-policy', await policyFile(access)),
    ],
    // An untrusted folder silently loses its MCP servers and approval mode, and adding the project was the
    // act of trust. Without the second variable the process is only a launcher, which ignores its stdin.
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_CLI_NO_RELAUNCH: 'true' },
  }
}
