import type { Access, AgentEvent, Attachment, Permission, Question, TurnEnd } from '#shared/agent.ts'
import type { Command, Terminal } from '../processes/terminal.ts'

/** Everything that a Strategy needs to start one Run. `command` is an absolute path. */
export interface Launch extends Command {
  /** Empty for the agent's own default. */
  model: string
  access: Access
  /** The conversation to resume, or null for a fresh one. */
  conversation: string | null
  /** What earlier Runs of that conversation cost, for agents that report a running total. */
  priorCostUsd: number
  /** A folder outside the worktree that the agent may read: the task's attachments. */
  attachmentFolder: string
  /** Where the raw protocol is written. */
  logFile: string
  /** Values that must not reach the log. */
  secrets: string[]
}

export type Verdict = { allow: true } | { allow: false; reason: string }

/**
 * Forge's side of a Run. A request may wait for hours. Its signal is aborted when the agent withdraws
 * it; a request that is still open when the process dies is left alone, and may never settle.
 */
export interface Host {
  emit(event: AgentEvent): void
  /** `call` is the id of the tool call that waits for the verdict, where the agent names it. */
  permit(permission: Permission, signal: AbortSignal, call?: string): Promise<Verdict>
  /** Resolves to the chosen labels joined by commas, or to the person's own words. */
  ask(question: Question, signal: AbortSignal): Promise<string>
  /** Shows the Run's terminal to the person. */
  show(terminal: Terminal): void
}

export interface Prompt {
  text: string
  attachments: Attachment[]
}

/** One agent process. It runs one turn at a time. */
export interface Session {
  /** Runs a turn. Never rejects: a failure to start, a crash and a `close` all end the turn. */
  prompt(prompt: Prompt): Promise<TurnEnd>
  /** Ends the turn as interrupted. An agent that does not obey in a few seconds is closed. */
  interrupt(): void
  /** False once the process is gone or closing, when a new Session is needed. */
  readonly alive: boolean
  /** Ends the process and everything that it started. Never rejects, and may be called again. */
  close(): Promise<void>
}

export interface Strategy {
  open(launch: Launch, host: Host): Session
}
