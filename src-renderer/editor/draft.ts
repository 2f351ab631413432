import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import type { Input } from '#shared/contract/index.ts'
import {
  type Card,
  type ExecutionMode,
  type Involvement,
  splitPrompt,
  type TaskDetail,
} from '#shared/task.ts'
import { filledLines } from '../ui/fields.tsx'

/** A task as its form holds it. */
export interface Draft {
  prompt: string
  criteria: string[]
  mode: ExecutionMode
  instanceId: number | null
  involvement: Involvement
  planFirst: boolean
  featureId: number | null
  after: number[]
  spendLimitUsd: number | null
  fromBranch: string
  push: boolean | null
  openPr: boolean | null
  /** The paths of the saved attachments that are to go. */
  detached: string[]
}

export const BLANK: Draft = {
  prompt: '',
  criteria: [],
  mode: 'agent',
  instanceId: null,
  involvement: 'standard',
  planFirst: false,
  featureId: null,
  after: [],
  spendLimitUsd: null,
  fromBranch: '',
  push: null,
  openPr: null,
  detached: [],
}

export function draftOf(card: Card, detail: TaskDetail): Draft {
  return {
    ...BLANK,
    prompt: `${card.title}\n\n${detail.goal}`.trim(),
    criteria: detail.criteria.map(({ text }) => text),
    mode: card.facts.mode,
    instanceId: detail.instanceId,
    involvement: detail.involvement,
    planFirst: detail.planFirst,
    featureId: card.feature?.id ?? null,
    after: detail.after.map(({ number }) => number),
    spendLimitUsd: detail.spendLimitUsd,
  }
}

/** The contract's input for the fields that were touched. The rest keep their values or defaults. */
export function inputOf(edits: Partial<Draft>): Omit<Input<'task.edit'>, 'taskId'> {
  const { prompt, criteria, detached: _detached, ...rest } = edits
  return {
    ...rest,
    ...(prompt !== undefined && splitPrompt(prompt)),
    ...(criteria && { criteria: filledLines(criteria) }),
  }
}

/** Unsaved edits outlive their dialog and the app. */
export const useDrafts = create<Record<string, Partial<Draft> | undefined>>()(
  persist(() => ({}), { name: 'task-drafts' }),
)
