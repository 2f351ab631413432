import type { Permission } from './agent.ts'

/** What choosing an option does. */
export type Choice =
  | { action: 'allow' | 'always' | 'deny' }
  /** The option's label, or the person's words, go to the agent as its answer. */
  | { action: 'answer' }
  /** The person's words go to the agent as a message. */
  | { action: 'reply' }
  /** Work goes on, with this message for the agent if there is one. */
  | { action: 'resume'; message?: string }
  | { action: 'stop' | 'cancel' | 'accept' }
  | { action: 'switch'; instanceId: number }
  | { action: 'retry'; operationId: number }
  /** Makes a candidate of the files as they are. */
  | { action: 'capture'; hooks?: 'run' | 'skip' }
  /** Closes the Decision and leaves the task as its records have it. */
  | { action: 'dismiss' }
  | { action: 'approve_plan'; revisionId: number }
  | { action: 'raise_limit'; limitUsd: number }
  | { action: 'drop_dependency'; taskId: number }

export interface DecisionOption {
  label: string
  description?: string
  recommended?: boolean
  choice: Choice
}

export interface DecisionRequest {
  kind: 'question' | 'permission' | 'plan' | 'failure' | 'notice'
  /** The question, in one line. */
  title: string
  /** Why a person is needed. */
  why: string
  /** A command, a path, a diff or output, shown as code. */
  detail?: string
  options: DecisionOption[]
  /** Several options may be picked together. */
  multiple?: boolean
  /** Offered when the person may answer in their own words. */
  words?: { placeholder: string; choice: Choice }
  permission?: Permission
}

export interface Resolution {
  /** `withdrawn`: the agent or a Stop took the request back. */
  by: 'person' | 'rule' | 'default' | 'withdrawn'
  answer: string
}

export interface Decision extends DecisionRequest {
  id: number
  taskId: number
  createdAt: number
}
