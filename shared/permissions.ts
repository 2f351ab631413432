import type { Access, Permission } from './agent.ts'
import { isAllowed, prefixesFor } from './commands.ts'
import type { AllowRule } from './project.ts'
import { isAgentSetting } from './sensitive.ts'
import type { Involvement } from './task.ts'

interface Situation {
  access: Access
  involvement: Involvement
  rules: AllowRule[]
  /** The commands of the project's checks, which never ask. */
  checks: string[]
  /** The path from the worktree's top, with links followed, or null if it lies outside. */
  inWorktree(path: string): string | null
}

export type Judgement =
  /** `routine`: the involvement mode itself allows it, so it is not worth a record. */
  | { verdict: 'allow'; routine: boolean }
  | { verdict: 'deny'; reason: string }
  | { verdict: 'ask'; why: string }

/** What happens to an agent's request: the involvement table, as a function. */
export function judge(permission: Permission, situation: Situation): Judgement {
  const { access, involvement, rules, checks } = situation
  const person = (why: string): Judgement =>
    involvement === 'autonomous'
      ? {
          verdict: 'deny',
          reason: `${why} Nobody is there to allow it, so find another way or say what you need.`,
        }
      : { verdict: 'ask', why }
  const patterns = (kind: AllowRule['kind']): string[] =>
    rules.filter((rule) => rule.kind === kind).map(({ pattern }) => pattern)

  if (permission.kind === 'edit') {
    if (access === 'plan' || access === 'read')
      return { verdict: 'deny', reason: 'This run may change no files.' }
    const paths = permission.paths.map((path) => situation.inWorktree(path))
    if (paths.length === 0 || paths.includes(null)) return person("The file is outside the task's worktree.")
    if (paths.some((path) => path && (isAgentSetting(path) || /(^|\/)\.git(\/|$)/i.test(path)))) {
      return person('The file configures git or an agent, so it can change what runs without asking.')
    }
    return involvement === 'guided'
      ? person('A Guided task asks before each edit.')
      : { verdict: 'allow', routine: true }
  }
  if (permission.kind === 'command' && checks.includes(permission.command.trim()))
    return { verdict: 'allow', routine: true }
  if (access === 'plan') return person('The plan has not been approved yet.')
  if (involvement === 'guided') return person('A Guided task asks before each command and tool.')
  const ruled =
    permission.kind === 'command'
      ? isAllowed(permission.command, patterns('command'))
      : patterns('tool').includes(permission.tool)
  return ruled ? { verdict: 'allow', routine: false } : person("None of the project's rules allows it.")
}

/** The rules that "Always allow" would add. */
export function rulesFor(permission: Permission): AllowRule[] {
  switch (permission.kind) {
    case 'command':
      return prefixesFor(permission.command).map((pattern) => ({ kind: 'command', pattern }))
    case 'tool':
      return [{ kind: 'tool', pattern: permission.tool }]
    case 'edit':
      return []
  }
}
