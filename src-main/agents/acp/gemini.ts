import { hash } from 'node:crypto'
import { constants, mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { parse, stringify } from 'smol-toml'
import { z } from 'zod'
import type { Access } from '#shared/agent.ts'
import { SERVER, toolNames } from '../../mcp/offer.ts'
import type { Environment } from '../../processes/environment.ts'
import { dataFolder } from '../../workspace.ts'
import { option, type Preset, type Wanted } from '../preset.ts'

const MODES: Record<Access, string> = {
  read: 'default',
  plan: 'plan',
  ask: 'default',
  edit: 'default',
  unrestricted: 'yolo',
}

const GUARDED = ['write_file', 'replace', 'run_shell_command']

const Policy = z.object({
  rule: z.array(
    z.looseObject({
      toolName: z.union([z.string(), z.array(z.string())]).optional(),
      decision: z.string(),
      priority: z.int(),
    }),
  ),
})
type Rule = z.infer<typeof Policy>['rule'][number]

async function rulesIn(path: string): Promise<Rule[]> {
  try {
    return Policy.parse(parse(await readFile(path, 'utf8'))).rule
  } catch {
    // Gemini CLI skips such a file too.
    return []
  }
}

/** The user's rules for the guarded tools, in their own order of priority, with each allowance made a question. */
async function ownRules(env: Environment): Promise<Rule[]> {
  const folder = join(env['GEMINI_CLI_HOME'] ?? env['HOME'] ?? homedir(), '.gemini', 'policies')
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith('.toml'))
  const rules = await Promise.all(names.map((name) => rulesIn(join(folder, name))))
  return rules.flat().flatMap((rule) => {
    const named = [rule.toolName].flat()
    const tools = GUARDED.filter((tool) => named.includes(tool) || named.includes('*'))
    return ('mcpName' in rule ? [] : tools).map((tool) => ({
      ...rule,
      toolName: tool,
      decision: rule.decision === 'deny' ? 'deny' : 'ask_user',
      priority: Math.max(rule.priority, 1),
    }))
  })
}

/** An admin policy outranks all of the user's own rules, and can only be given as a file. */
async function adminPolicy(rules: Rule[]): Promise<string[]> {
  if (rules.length === 0) return []
  const policy = stringify({ rule: rules })
  const path = dataFolder('agents', `gemini-${hash('sha256', policy).slice(0, 12)}.toml`)
  await mkdir(dirname(path), { recursive: true })
  // Never truncated: another Run may be reading it.
  await writeFile(path, policy, { flag: constants.O_WRONLY | constants.O_CREAT })
  return option('admin-policy', path)
}

async function policies({ access, env }: Wanted): Promise<string[]> {
  // Plan mode would deny each of Forge's tools that writes. Over ACP, a rule with `mcpName` matches no call.
  const allowed = { toolName: toolNames(`mcp_${SERVER}_`), decision: 'allow', priority: 1 }
  if (access === 'edit' || access === 'unrestricted') return adminPolicy([allowed])
  const asked = { toolName: GUARDED, decision: 'ask_user', priority: 0 }
  // Two files, so that a mistake in the user's rules cannot take Forge's along.
  return [...(await adminPolicy([allowed, asked])), ...(await adminPolicy(await ownRules(env)))]
}

export const geminiPreset: Preset = async (wanted) => {
  const { access, model, resumeInTerminal } = wanted
  const mode = resumeInTerminal && access === 'edit' ? 'auto_edit' : MODES[access]
  return {
    args: [
      ...(resumeInTerminal
        ? option('resume', resumeInTerminal)
        : ['--acp', '--include-directories={attachmentFolder}']),
      ...option('approval-mode', mode),
      ...option('model', model),
      ...(await policies(wanted)),
    ],
    // An untrusted folder silently loses its MCP servers and approval mode, and adding the project was the
    // act of trust. Without the second variable the process is only a launcher, which ignores its stdin.
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true', GEMINI_CLI_NO_RELAUNCH: 'true' },
  }
}
