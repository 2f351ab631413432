import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { DEFAULT_NIGHT, type NightRole, type NightSettings } from '#shared/autopilot.ts'

/** A night as it stands in the form. An empty box is null, and a role that is left out takes the usual agent. */
export interface Draft extends Pick<NightSettings, 'allowMerge' | 'variables' | 'commands'> {
  roles: Partial<Record<NightRole, { instanceId: number; model: string }>>
  parallel: number | null
  limitUsd: number | null
  limitMillions: number | null
  limitHours: number | null
  featureIds: number[]
  taskIds: number[]
}

export interface DraftProps {
  draft: Draft
  edit: (change: Partial<Draft>) => void
}

const { limitTokens, limitMinutes, ...usual } = DEFAULT_NIGHT
const FIRST: Draft = {
  ...usual,
  roles: {},
  limitMillions: limitTokens / 1e6,
  limitHours: limitMinutes / 60,
  featureIds: [],
  taskIds: [],
}

const useDrafts = create<Partial<Record<number, Draft>>>()(persist(() => ({}), { name: 'nights' }))

/** Each project's form outlives the app, so the next night begins with the last one's settings. */
export function useNightDraft(projectId: number): DraftProps {
  return {
    draft: useDrafts((drafts) => drafts[projectId] ?? FIRST),
    edit: (change) =>
      useDrafts.setState((drafts) => ({ [projectId]: { ...(drafts[projectId] ?? FIRST), ...change } })),
  }
}
