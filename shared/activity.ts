import type { Attachment, Outcome, ToolCall, Usage } from './agent.ts'
import type { DecisionRequest, Resolution } from './decision.ts'

/** Something that Forge did or saw. It reads as `text`, followed by `code` in a code font. */
export interface Note {
  type: 'note'
  topic: 'worktree' | 'revision' | 'check' | 'review' | 'landing' | 'plan' | 'agent'
  text: string
  code?: string
  /** A few words for the right margin. */
  aside?: string
  /** Output, shown as code under the line. */
  detail?: string
  tone?: 'pass' | 'fail' | 'warn'
  /** A checkpoint that `task.restoreCheckpoint` takes, offered as Undo. */
  undo?: string
}

export type Activity =
  /** Heads the items of one turn. It is rewritten as the turn goes on. */
  | {
      type: 'turn'
      number: number
      usage: Usage
      outcome: Outcome | null
      durationMs: number | null
      checkpoint: string | null
    }
  /** What was sent to the agent. */
  | { type: 'message'; from: 'person' | 'forge'; text: string; attachments: Attachment[] }
  /** What an agent says, in Markdown. */
  | { type: 'text'; agent: string; text: string; thought: boolean }
  | { type: 'tool'; call: ToolCall; durationMs: number | null }
  /** Files read one after another. */
  | { type: 'reads'; paths: string[] }
  | { type: 'decision'; request: Pick<DecisionRequest, 'title' | 'detail'>; resolution: Resolution }
  | Note

export interface ActivityItem {
  /** Counts from 0 within the task, with no gaps. A later item with the same `seq` replaces it. */
  seq: number
  at: number
  source: 'fact' | 'claim'
  body: Activity
}

/** What Forge observed is a fact. What an agent says is a claim. */
export function sourceOf(body: Activity): ActivityItem['source'] {
  return body.type === 'text' ? 'claim' : 'fact'
}
