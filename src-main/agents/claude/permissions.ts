import { readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { z } from 'zod'
import type { Environment } from '../../processes/environment.ts'
import type { Purpose } from '../preset.ts'

const EDITS = ['Edit', 'Write', 'NotebookEdit']
const SHELLS = ['Bash', 'PowerShell']

const Settings = z.object({ permissions: z.object({ allow: z.array(z.string()) }) })

export function accountFolderOf(env: Environment, cwd: string): string {
  return resolve(cwd, env['CLAUDE_CONFIG_DIR'] ?? join(env['HOME'] ?? homedir(), '.claude'))
}

async function allowedCommandsIn(path: string): Promise<string[]> {
  try {
    const { allow } = Settings.parse(JSON.parse(await readFile(path, 'utf8'))).permissions
    return allow.filter((rule) => SHELLS.some((shell) => rule === shell || rule.startsWith(`${shell}(`)))
  } catch {
    // Claude Code takes no rule from such a file either.
    return []
  }
}

/**
 * What Claude Code must ask about. An ask rule outranks the user's allow rules, and not their deny rules. A Run
 * that only reads asks for just the commands that they allow, so that `ls` and `git log` need nobody.
 */
export async function askRules({ access, cwd, checkout }: Purpose, env: Environment): Promise<string[]> {
  if (access === 'edit' || access === 'unrestricted') return []
  if (access === 'ask') return [...EDITS, ...SHELLS]
  const ofProject = [cwd, checkout].flatMap((top) =>
    top ? ['settings.json', 'settings.local.json'].map((name) => join(top, '.claude', name)) : [],
  )
  const files = [join(accountFolderOf(env, cwd ?? homedir()), 'settings.json'), ...ofProject]
  return [...new Set([...EDITS, ...(await Promise.all(files.map(allowedCommandsIn))).flat()])]
}
