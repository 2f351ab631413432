import { z } from 'zod'
import {
  MAX_NIGHT_ITEMS,
  type Night,
  type NightSettings,
  type PreflightResult,
  VARIABLE_NAME,
} from '../autopilot.ts'
import type { TaskLink } from '../task.ts'
import type { ExportReport } from '../tree.ts'
import { id, line, ofProject, ofTask, scriptable, takes } from './method.ts'

const role = z.object({ instanceId: id, model: line })

const settings = z.object({
  roles: z.object({ implementer: role, tester: role, reviewer: role }),
  parallel: id.max(20),
  limitUsd: z.number().positive().max(100_000),
  limitTokens: id,
  limitMinutes: id.max(7 * 24 * 60),
  allowMerge: z.boolean(),
  variables: z.array(z.string().regex(VARIABLE_NAME, 'Give only the name, such as DATABASE_URL')).max(100),
  commands: z.array(line.min(1)).max(100),
}) satisfies z.ZodType<NightSettings>

const picks = z.array(id).max(MAX_NIGHT_ITEMS)
const night = { ...ofProject, settings, featureIds: picks, taskIds: picks }

export const autopilotMethods = {
  /** The planned features that nobody is building, and the tasks in To do that have not begun. */
  'autopilot.choices': takes(ofProject).returns<{
    features: { id: number; key: string; name: string }[]
    tasks: TaskLink[]
  }>(),
  /** Really tries the agents, the setup and the checks, so it takes as long as they do. */
  'autopilot.preflight': takes(night).returns<PreflightResult[]>(),
  'autopilot.cancelPreflight': takes({}).returns(),
  /** Refused unless the pre-flight has just passed with the same input. Gives the id of the night's task. */
  'autopilot.start': takes(night).returns<number>(),
  /** Ends the night now. What has landed on its branch goes to review. */
  'autopilot.stop': takes(ofTask).returns(),
  /** Newest first. */
  'autopilot.nights':
    takes(ofProject).returns<{ taskId: number; startedAt: number; endedAt: number | null }[]>(),
  /** That night, or else the latest. Null if there has been none. */
  'autopilot.report': takes({ ...ofProject, taskId: id.optional() }, scriptable).returns<Night | null>(),
  /** Writes its records to `.feat-tree/ralph/`. */
  'autopilot.export': takes(ofTask).returns<ExportReport>(),
}
