/** The agent products that Forge knows. */
export const DRIVER_IDS = ['claude', 'codex', 'gemini', 'opencode', 'acp', 'terminal', 'sample'] as const
export type DriverId = (typeof DRIVER_IDS)[number]

/** The ways in which Forge talks to an agent. */
export type StrategyId = 'claude' | 'codex' | 'acp' | 'terminal'

/** What a Strategy can do. The UI offers nothing beyond it. */
export interface Capabilities {
  /** Reports its activity, asks before it acts and says when a turn ends. Plans and reviews need this. */
  structured: boolean
  /** Can put a question to the person in the middle of a turn. */
  questions: boolean
  /** Takes images in a prompt. */
  images: boolean
}

/** One configured way to run a Driver: an account, a model, a binary. */
export interface Instance {
  id: number
  driver: DriverId
  name: string
  /** The program, when it is not the Driver's usual one on PATH. */
  command: string
  args: string[]
  model: string
  accountFolder: string
  /** Variables for the agent. A value of `$NAME` is read from the login environment at each start. */
  variables: Record<string, string>
  /** Turns the agent's own permission system off. */
  unrestricted: boolean
}

/** What a Run may do without asking, as told to the agent. Whatever it does ask goes to `judge`. */
export type Access = 'read' | 'plan' | 'ask' | 'edit' | 'unrestricted'

/** How a turn ended, as its protocol tells it. A Run ends with the outcome of its last turn. */
export type Outcome = 'completed' | 'interrupted' | 'failed' | 'signed_out' | 'rate_limited' | 'crashed'

export interface Attachment {
  name: string
  /** The copy in Forge's data folder. */
  path: string
  mimeType: string
  size: number
}

export type Permission =
  | { kind: 'command'; command: string; reason?: string }
  /** `paths` are absolute. `preview` is the change as a unified diff, where the agent gives one. */
  | { kind: 'edit'; paths: string[]; preview?: string }
  /** Anything else, kinds that Forge does not know included. `tool` is the stable name that a rule matches. */
  | { kind: 'tool'; tool: string; input: string }

export interface Question {
  text: string
  options: { label: string; description?: string }[]
  /** The label of the option that the agent recommends. */
  recommended?: string
  multiple?: boolean
}

export interface ToolCall {
  /** `forge`: a call that Forge's own MCP server answered. Its target is a sentence. */
  kind: 'read' | 'search' | 'create' | 'edit' | 'command' | 'fetch' | 'forge' | 'other'
  /** The command, the path relative to the worktree, the pattern, the address or the tool's name. */
  target: string
  state: 'running' | 'done' | 'failed' | 'denied' | 'stopped'
  output?: string
  exitCode?: number
  added?: number
  removed?: number
}

export interface Usage {
  inputTokens: number
  outputTokens: number
  /** Null when the agent reports no cost. */
  costUsd: number | null
}

export interface TurnEnd {
  outcome: Outcome
  /** The cause of a failure: the provider's message, or the command, exit code and stderr. */
  detail?: string
  /** When a rate limit lifts, in epoch milliseconds, if the provider says. */
  resetAt?: number
  /** The conversation cannot go on (unknown id, context full), but a fresh one could. */
  conversationLost?: boolean
}

/** Every protocol is translated into these. */
export type AgentEvent =
  /** The provider has confirmed this id, so it can be resumed. */
  | { type: 'conversation'; id: string }
  /** More text of the message or thought with this id. */
  | { type: 'text'; id: string; delta: string; thought?: boolean }
  /** The whole current state of the tool call with this id. */
  | { type: 'tool'; id: string; call: ToolCall }
  | { type: 'plan'; markdown: string }
  /** A question that the agent does not wait for. The answer is sent as a message. */
  | { type: 'question'; question: Question }
  /** A retry, a compaction, a wait for background work, or output that could not be read. */
  | { type: 'notice'; text: string }
  /** Usage since the previous event of this type: never a running total. */
  | { type: 'usage'; usage: Usage }
