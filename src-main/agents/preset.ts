import { join } from 'node:path'
import type { Access } from '#shared/agent.ts'
import type { Environment } from '../processes/environment.ts'

export interface Purpose {
  access: Access
  /** A conversation to resume in the agent's own interactive CLI, in place of a Run. */
  resumeInTerminal?: string
}

interface Settings {
  args: string[]
  env?: Environment
}

/** What a Driver adds to its Instances' arguments and variables. */
export type Preset = (wanted: Purpose & { model: string; env: Environment }) => Settings | Promise<Settings>

/** A command-line option, or nothing when it has no value. Joined, so that a value is never taken for a flag. */
export function option(name: string, value: string | null | undefined): string[] {
  return value ? [`--${name}=${value}`] : []
}

export const samplePreset: Preset = () => ({
  args: [join(import.meta.dirname, 'sample-agent.cjs')],
  env: { ELECTRON_RUN_AS_NODE: '1' },
})
