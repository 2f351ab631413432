import type { Capabilities, DriverId, StrategyId } from '#shared/agent.ts'
import { geminiPreset } from './acp/gemini.ts'
import { openCodePreset } from './acp/opencode.ts'
import { claudePreset } from './claude/preset.ts'
import { codexPreset } from './codex/preset.ts'
import { type Preset, samplePreset } from './preset.ts'
import type { Strategy } from './strategy.ts'

export interface Driver {
  label: string
  shortName: string
  strategy: StrategyId
  /** The usual name of the program. Empty when the Instance names it, or Forge brings it. */
  command: string
  /** How to get it, as a sentence. */
  install: string
  /** How to sign in, as a sentence. */
  signIn: string
  /** The variable that points the agent at an Instance's account folder. */
  accountVariable?: string
  preset?: Preset
}

const ANY_PROGRAM = {
  command: '',
  install: "Install it, and enter its command in the agent's settings.",
  signIn: 'Run the agent in a terminal and sign in there.',
}

export const DRIVERS: Record<DriverId, Driver> = {
  claude: {
    label: 'Claude Code',
    shortName: 'Claude',
    strategy: 'claude',
    command: 'claude',
    install: 'Install it with `npm install -g @anthropic-ai/claude-code`.',
    signIn: 'Run `claude auth login` in a terminal.',
    accountVariable: 'CLAUDE_CONFIG_DIR',
    preset: claudePreset,
  },
  codex: {
    label: 'Codex',
    shortName: 'Codex',
    strategy: 'codex',
    command: 'codex',
    install: 'Install it with `npm install -g @openai/codex`.',
    signIn: 'Run `codex login` in a terminal.',
    accountVariable: 'CODEX_HOME',
    preset: codexPreset,
  },
  gemini: {
    label: 'Gemini CLI',
    shortName: 'Gemini',
    strategy: 'acp',
    command: 'gemini',
    install: 'Install it with `npm install -g @google/gemini-cli`.',
    signIn: 'Run `gemini` in a terminal and choose a way to sign in.',
    accountVariable: 'GEMINI_CLI_HOME',
    preset: geminiPreset,
  },
  opencode: {
    label: 'OpenCode',
    shortName: 'OpenCode',
    strategy: 'acp',
    command: 'opencode',
    install: 'Install it with `npm install -g opencode-ai`.',
    signIn: 'Run `opencode auth login` in a terminal.',
    accountVariable: 'XDG_DATA_HOME',
    preset: openCodePreset,
  },
  acp: { label: 'ACP agent', shortName: 'Agent', strategy: 'acp', ...ANY_PROGRAM },
  terminal: { label: 'Terminal agent', shortName: 'Agent', strategy: 'terminal', ...ANY_PROGRAM },
  sample: {
    label: 'Sample agent (scripted)',
    shortName: 'Sample agent',
    strategy: 'acp',
    command: '',
    install: 'It comes with Forge.',
    signIn: 'It needs no account.',
    preset: samplePreset,
  },
}

export const CAPABILITIES: Record<StrategyId, Capabilities> = {
  claude: { structured: true, questions: true, images: true },
  codex: { structured: true, questions: true, images: true },
  acp: { structured: true, questions: true, images: true },
  terminal: { structured: false, questions: false, images: false },
}

/** Loaded on first use, so that no protocol adds to the app's start. */
export const STRATEGIES: Record<StrategyId, () => Promise<Strategy>> = {
  claude: async () => (await import('./claude/strategy.ts')).claude,
  codex: async () => (await import('./codex/strategy.ts')).codex,
  acp: async () => (await import('./acp/strategy.ts')).acp,
  terminal: async () => (await import('./terminal/strategy.ts')).terminal,
}

export function canResumeInTerminal(id: DriverId): boolean {
  return DRIVERS[id].command !== ''
}
