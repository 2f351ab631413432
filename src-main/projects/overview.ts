import type { Overview } from '#shared/project.ts'
import { runningNights } from '../autopilot/records.ts'
import { db, one } from '../store/store.ts'
import { runningAgents, YES } from '../tasks/refresh.ts'
import { conflictsOf } from '../tree/apply.ts'
import { listProjects } from './projects.ts'
import { appSettings } from './settings.ts'

/** What the sidebar and the tray show of all projects. */
export function overview(): Overview {
  const count = db.selectFrom('tasks').select(({ fn }) => fn.countAll<number>().as('count'))
  const working = (id: number): number =>
    one(count.where('projectId', '=', id).where('status', '=', 'working').where('role', '!=', 'coordinator'))
      .count
  const waiting = count
    .leftJoin('decisions', (join) => join.onRef('taskId', '=', 'tasks.id').on('resolvedAt', 'is', null))
    .where('inbox', '=', YES)
  const today = db.selectFrom('turns').where('startedAt', '>=', new Date().setHours(0, 0, 0, 0))
  // Testers and reviewers take no slot.
  const judging = one(
    db
      .selectFrom('operations')
      .select(({ fn }) => fn.count<number>('taskId').distinct().as('count'))
      .where('state', 'in', ['pending', 'running'])
      .where('kind', 'in', ['examine', 'opinion', 'walk']),
  ).count
  return {
    projects: listProjects().map((project) => ({ ...project, working: working(project.id) })),
    waiting: one(waiting).count + conflictsOf({}).length,
    runningAgents: runningAgents() + judging,
    workingAgents: one(count.where('slot', '=', YES).where('status', '!=', 'needs_you')).count + judging,
    nightRunning: runningNights().length > 0,
    spentTodayUsd: one(today.select(({ fn }) => fn<number>('total', ['costUsd']).as('usd'))).usd,
    settings: appSettings(),
  }
}
