import { join } from 'node:path'
import type { Access } from '#shared/agent.ts'
import type { Environment } from '../processes/environment.ts'

export interface Purpose {
  access: Access
  /** Where the agent will work, and the project's main checkout. Both can hold its settings. */
  cwd?: string
  checkout?: string
  /** A conversation to resume in the agent's own interactive CLI, in place of a Run. */
  resumeInTerminal?: string
}

interface Settings {
  args: string[]
  env?: Environment
}

export interface Wanted extends Purpose {
  /** The agent's command, with the Instance's own arguments. */
  program: [string, ...string[]]
  model: string
  env: Environment
}

/** What a Driver adds to its Instances' arguments and variables. */
export type Preset = (wanted: Wanted) => Settings | Promise<Settings>

/** A command-line option, or nothing when it has no value. Joined, so that a value is never taken for a flag. */
export function option(name: string, value: string | null | undefined): string[] {
  return value ? [`--${name}=${value}`] : []
}

export const samplePreset: Preset = () => ({
  args: [join(import.meta.dirname, 'sample-agent.cjs')],
  env: { ELECTRON_RUN_AS_NODE: '1' },
})
