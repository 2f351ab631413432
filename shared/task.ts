import type { Attachment, Capabilities, Outcome, ToolCall, Usage } from './agent.ts'
import type { Decision } from './decision.ts'
import type { Published, PullRequest, Route } from './github.ts'
import type { Authority, ChangeSize } from './review.ts'
import type { Proof } from './verification.ts'

export const COLUMNS = ['todo', 'queued', 'working', 'needs_you', 'review', 'done'] as const
export const STATUSES = [...COLUMNS, 'cancelled'] as const
export type Column = (typeof COLUMNS)[number]
export type Status = (typeof STATUSES)[number]

export const STATUS_LABELS: Record<Status, string> = {
  todo: 'To do',
  queued: 'Queued',
  working: 'Working',
  needs_you: 'Needs you',
  review: 'Review',
  done: 'Done',
  cancelled: 'Cancelled',
}

export const INVOLVEMENTS = ['guided', 'standard', 'autonomous'] as const
export type Involvement = (typeof INVOLVEMENTS)[number]

export type ExecutionMode = 'agent' | 'manual'

/** Work that is no card is a task of another kind, kept off the board. */
export type TaskKind = 'task' | 'iteration' | 'autopilot' | 'bootstrap' | 'brainstorm'

/** A conversation that changes no code, only the tree. */
export function isSkill({ kind }: { kind: TaskKind }): boolean {
  return kind === 'bootstrap' || kind === 'brainstorm'
}

/**
 * What a task's next turn is for. Only an implementer's work is kept: whatever another role changes is
 * thrown away. A coordinator has no turns, and waits for its children.
 */
export type Role =
  | 'implementer'
  | 'coordinator'
  | 'analyze'
  | 'requirements'
  | 'research'
  | 'planning'
  | 'bootstrap'
  | 'brainstorm'

/** What the person last asked of the task. */
export type Intent = 'none' | 'start' | 'stop' | 'cancel'

/** The Operations that a task waits for. It runs one at a time. */
export type Step =
  | 'prepare'
  | 'run'
  | 'capture'
  | 'verify'
  | 'examine'
  | 'walk'
  | 'update'
  | 'restore'
  | 'land'
  | 'push'
  | 'pull'
  | 'cleanup'

/** The inputs of every rule about a task, read from its records. */
export interface TaskFacts {
  intent: Intent
  mode: ExecutionMode
  role: Role
  done: boolean
  /** It has had a worktree. */
  begun: boolean
  hasWorktree: boolean
  /** Its agent has changed nothing, and may not until a plan is approved. */
  planning: boolean
  /** The numbers of the dependencies that have not landed. */
  waitsFor: number[]
  step: Step | null
  turnRunning: boolean
  /** An agent reviewer may yet land it or send it back, so no person is called. */
  withAgentReviewer: boolean
  unsentMessages: number
  openDecisions: number
  /** When the rate limit that it waits for lifts. */
  pausedUntil: number | null
  /** The latest candidate, unless work has gone on since or changes were requested. */
  candidate: { commit: string; proof: Proof } | null
  /** Its work on the remote, while that waits there or once it was merged there. */
  published: Published | null
}

/** What a working task is at right now. */
export interface Doing {
  kind: ToolCall['kind'] | 'thinking' | 'terminal' | 'setup' | 'check' | 'waiting'
  text: string
  /** When the agent or Forge last showed a sign of life. */
  at: number
}

export interface Card {
  id: number
  projectId: number
  kind: TaskKind
  number: number
  title: string
  status: Status
  facts: TaskFacts
  feature: { id: number; key: string; name: string } | null
  /** The short name of the agent that has the task. Null until one is chosen or found. */
  agent: string | null
  doing: Doing | null
  /** When it entered its status. */
  since: number
  size: ChangeSize | null
  /** The oldest open Decision. */
  decision: Decision | null
  checks: { passed: number; failed: string[] }
  changedSinceReview: boolean
  /** What it would really conflict with: other tasks by number, and its target, or null until that is known. */
  conflicts: { tasks: number[]; target: boolean | null }
  landedCommit: string | null
  /** The branch of its parent, such as a feature's, if that is where it lands. */
  parentBranch: string | null
}

export interface TaskLink {
  id: number
  number: number
  title: string
  status: Status
}

export interface TaskDetail {
  goal: string
  criteria: { id: number; text: string }[]
  attachments: Attachment[]
  involvement: Involvement
  /** Ask for a plan, and wait for its approval, although the task is not Guided. */
  planFirst: boolean
  instanceId: number | null
  agentName: string | null
  capabilities: Capabilities | null
  canContinueInTerminal: boolean
  spendLimitUsd: number | null
  spent: Usage
  targetBranch: string
  branch: string | null
  worktree: string | null
  /** The latest candidate, open for review or not. */
  candidate: string | null
  hasPlan: boolean
  /** The task on whose branch it lands. */
  parent: (TaskLink & { kind: TaskKind }) | null
  after: TaskLink[]
  blocks: TaskLink[]
  decisions: Decision[]
  /** The person's messages that wait for the agent's next turn. */
  unsent: { id: number; text: string; attachments: Attachment[] }[]
  runs: { id: number; agent: string; outcome: Outcome | null; startedAt: number }[]
  terminals: TerminalInfo[]
  /** Failures that hold nothing up, such as a cleanup's. `operation.retry` takes the id. */
  failures: { id: number; message: string }[]
  authority: Authority | null
  route: Route
  pullRequest: PullRequest | null
}

export interface TerminalInfo {
  key: string
  kind: 'agent' | 'shell' | 'app' | 'setup'
  running: boolean
  /** Where the dev command was told to listen. */
  url: string | null
}

/** A task as the CLI prints it. */
export interface TaskSummary {
  id: number
  number: number
  title: string
  status: Status
  goal: string
  criteria: string[]
  after: number[]
  branch: string | null
  worktree: string | null
  candidate: string | null
}

/**
 * The ids in each column, top first, and the cards that fill the first screen.
 * A filter's cards begin with the one whose number it is, and end with cancelled ones.
 */
export interface Board {
  ids: Record<Status, number[]>
  cards: Card[]
}

/** An open Decision, or with `decision: null` a candidate that awaits review. */
export interface InboxItem {
  card: Card
  project: string
  decision: Decision | null
}

export const MAX_TITLE_CHARS = 200
export const MAX_ATTACHMENT_BYTES = 25 * 1024 * 1024

/** Splits what was typed in the prompt box. The first line is the title, and no word is dropped. */
export function splitPrompt(prompt: string): { title: string; goal: string } {
  const text = prompt.trim()
  const [first = ''] = text.split(/\r\n?|\n/, 1)
  if (first.length <= MAX_TITLE_CHARS) return { title: first.trim(), goal: text.slice(first.length).trim() }
  return {
    title: `${first
      .slice(0, 80)
      .replace(/\s+\S*$/, '')
      .toWellFormed()}…`,
    goal: text,
  }
}
