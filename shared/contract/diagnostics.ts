import { z } from 'zod'
import type { Card } from '../task.ts'
import { takes } from './method.ts'

export interface Backup {
  path: string
  reason: 'daily' | 'upgrade' | 'manual'
  at: number
  bytes: number
}

export interface Diagnostics {
  versions: Record<string, string>
  dataFolder: string
  /** Newest first. */
  backups: Backup[]
  backupFailure: string | null
  /** Worktrees that no record names, as after a restore. Forge never deletes them. */
  unknownFolders: string[]
}

export interface OperationRow {
  id: number
  kind: string
  state: 'pending' | 'running' | 'succeeded' | 'failed' | 'cancelled'
  attempts: number
  failure: string | null
  createdAt: number
  project: string
  task: Pick<Card, 'id' | 'projectId' | 'number' | 'title' | 'status'> | null
  /** Whether `operation.retry` would take it. */
  mayRetry: boolean
}

export const diagnosticsMethods = {
  'diagnostics.get': takes({}).returns<Diagnostics>(),
  /** The failed ones first, and otherwise the newest. */
  'diagnostics.operations': takes({ offset: z.int().min(0), limit: z.int().min(1).max(200) }).returns<{
    rows: OperationRow[]
    total: number
    failed: number
  }>(),
  /** Checks the whole database, and copies it if it is sound. */
  'diagnostics.backUp': takes({}).returns(),
  /** Text for a bug report, without secrets, prompts, code or paths. */
  'diagnostics.report': takes({}).returns<string>(),
}
