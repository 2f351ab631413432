import type { DriverId } from '#shared/agent.ts'
import { launcher } from '../cli/launcher.ts'
import { CREDENTIAL } from '../cli/socket.ts'
import type { Environment } from '../processes/environment.ts'

/** A server of this name in the user's own settings is replaced for the Run. */
export const SERVER = 'forge'

let names: string[] = []

/** The tools act on Runs, so the code that starts a Run is told their names in place of importing them. */
export function offerTools(tools: { name: string }[]): void {
  names = tools.map(({ name }) => name)
}

/** Each agent puts a prefix before a tool's name. Rules list whole names: a pattern would fit other servers. */
export function toolNames(prefix = ''): string[] {
  return names.map((name) => prefix + name)
}

export function isToolAfter(...prefixes: string[]): (name: string) => boolean {
  return (name) => prefixes.some((prefix) => toolNames(prefix).includes(name))
}

/** Over ACP, Gemini CLI hides every tool that has the name of its own `ask_user`. */
export function askingTool(driver: DriverId | undefined): 'ask_user' | 'ask_person' {
  return driver === 'gemini' ? 'ask_person' : 'ask_user'
}

/** How an agent starts the server. The credential is not in it: it must come from the agent's variables. */
export function runServer(): { command: string; args: string[] } {
  return launcher('mcp', '--run')
}

export function credentialIn(env: Environment): string | undefined {
  return env[CREDENTIAL]
}
