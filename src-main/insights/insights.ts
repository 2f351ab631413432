import { sql } from 'kysely'
import type { Day, FirstTries } from '#shared/contract/insights.ts'
import type { Handlers } from '../handlers.ts'
import { all, db } from '../store/store.ts'
import { YES } from '../tasks/refresh.ts'

type Span = { startedAt: number; endedAt: number | null }

/** The last so many local days, and the start of the one after. */
function midnights(count: number): number[] {
  const now = new Date()
  return Array.from({ length: count + 1 }, (_, at) =>
    new Date(now.getFullYear(), now.getMonth(), now.getDate() - count + 1 + at).getTime(),
  )
}

function daysOf(projectId: number, count: number): Day[] {
  const now = Date.now()
  const edges = midnights(count)
  const [since = 0] = edges
  const days = edges
    .slice(0, -1)
    .map((start) => ({ start, landed: 0, workingMs: 0, waitingMs: 0, costUsd: 0 }))
  const dayOf = (at: number): Day | undefined => days.findLast(({ start }) => start <= at)
  const spread = (field: 'workingMs' | 'waitingMs', { startedAt, endedAt }: Span, sign = 1): void => {
    for (const [at, day] of days.entries()) {
      day[field] +=
        sign * Math.max(0, Math.min(endedAt ?? now, edges[at + 1] ?? 0) - Math.max(startedAt, day.start))
    }
  }
  const tasks = db.selectFrom('tasks').where('projectId', '=', projectId)
  for (const { doneAt } of all(
    tasks
      .select('doneAt')
      .where('kind', '=', 'task')
      .where('landedCommit', 'is not', null)
      .where('doneAt', '>=', since),
  )) {
    const day = dayOf(doneAt ?? 0)
    if (day) day.landed++
  }
  const ended = tasks
    .innerJoin('waits', 'taskId', 'tasks.id')
    .select(['taskId', 'startedAt', 'endedAt'])
    .where('endedAt', '>=', since)
  const open = tasks
    .select(['id as taskId', 'since as startedAt', sql<null>`null`.as('endedAt')])
    .where('inbox', '=', YES)
  const waits = [...all(ended), ...all(open)]
  for (const wait of waits) spread('waitingMs', wait)
  const waitsOf = Map.groupBy(waits, ({ taskId }) => taskId)
  const turns = db
    .selectFrom('turns')
    // A cross join keeps SQLite from starting with all of the project's tasks.
    .crossJoin('tasks')
    .select(['taskId', 'seq', 'startedAt', 'endedAt', 'costUsd', 'outcome'])
    .whereRef('tasks.id', '=', 'taskId')
    .where('projectId', '=', projectId)
    .where((eb) => eb('endedAt', '>=', since).or('endedAt', 'is', null))
  for (const turn of all(turns)) {
    const day = dayOf(turn.startedAt)
    if (day) day.costUsd += turn.costUsd ?? 0
    // Nobody knows when a turn ended that a crash cut short.
    if (turn.endedAt === null && turn.outcome !== null) continue
    spread('workingMs', turn)
    // A turn stays open while its agent waits for an answer. A reviewer's works on while the task waits.
    if (turn.seq === null) continue
    for (const wait of waitsOf.get(turn.taskId) ?? []) {
      const startedAt = Math.max(wait.startedAt, turn.startedAt)
      spread('workingMs', { startedAt, endedAt: Math.min(wait.endedAt ?? now, turn.endedAt ?? now) }, -1)
    }
  }
  return days
}

function firstTries(projectId: number, since: number): FirstTries[] {
  const firsts = db
    .selectFrom('candidates')
    .crossJoin('tasks')
    .whereRef('tasks.id', '=', 'candidates.taskId')
    .where('projectId', '=', projectId)
    .where('kind', '=', 'task')
    .where('candidates.number', '=', 1)
    .innerJoin('runs', (join) =>
      join.on(
        'runs.id',
        '=',
        sql`(select min(id) from runs where taskId = tasks.id and role = 'implementer')`,
      ),
    )
    .where('runs.startedAt', '>=', since)
    .select([
      sql<string>`instance ->> 'name'`.as('agent'),
      // Checks that were stopped or still run give no verdict, unless another has failed.
      sql<number | null>`(select case
          when max(state = 'failed') then 0
          when max(state = 'passed')
            and count(distinct name) = count(distinct name) filter (where state in ('passed', 'skipped')) then 1
        end from verifications
        where taskId = tasks.id and tree = candidates.tree and required and subject = 'candidate')`.as(
        'checks',
      ),
      sql<
        number | null
      >`(select verdict = 'approved' from reviews where taskId = tasks.id and kind = 'person' order by id limit 1)`.as(
        'review',
      ),
    ])
  return [...Map.groupBy(all(firsts), ({ agent }) => agent)].map(([agent, tries]) => {
    const share = (field: 'checks' | 'review'): FirstTries['checks'] => ({
      passed: tries.filter((one) => one[field] === 1).length,
      of: tries.filter((one) => one[field] !== null).length,
    })
    return { agent, checks: share('checks'), review: share('review') }
  })
}

export const insightHandlers: Handlers<'insights'> = {
  insights({ projectId, days: count }) {
    const days = daysOf(projectId, count)
    return { days, agents: firstTries(projectId, days[0]?.start ?? 0) }
  },
}
