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
  const edges = midnights(count)
  const [since = 0] = edges
  const days = edges
    .slice(0, -1)
    .map((start) => ({ start, landed: 0, workingMs: 0, waitingMs: 0, costUsd: 0 }))
  const dayOf = (at: number): Day | undefined => days.findLast(({ start }) => start <= at)
  const spread = (field: 'workingMs' | 'waitingMs', { startedAt, endedAt }: Span, sign = 1): void => {
    for (const [at, day] of days.entries()) {
      day[field] +=
        sign *
        Math.max(0, Math.min(endedAt ?? Date.now(), edges[at + 1] ?? 0) - Math.max(startedAt, day.start))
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
  const turns = tasks
    .innerJoin('turns', 'turns.taskId', 'tasks.id')
    .select(['startedAt', 'endedAt', 'costUsd', 'outcome'])
  for (const turn of all(turns.where('startedAt', '>=', since))) {
    const day = dayOf(turn.startedAt)
    if (day) day.costUsd += turn.costUsd ?? 0
    // Nobody knows when a turn ended that a crash cut short.
    if (turn.endedAt !== null || turn.outcome === null) spread('workingMs', turn)
  }
  const ended = tasks
    .innerJoin('waits', 'taskId', 'tasks.id')
    .select(['startedAt', 'endedAt'])
    .where('endedAt', '>=', since)
  const open = tasks.select(['since as startedAt', sql<null>`null`.as('endedAt')]).where('inbox', '=', YES)
  for (const wait of [...all(ended), ...all(open)]) spread('waitingMs', wait)
  // A turn stays open while its agent waits for an answer.
  const asked = turns
    .clearSelect()
    .innerJoin('waits', 'waits.taskId', 'tasks.id')
    .where('waits.endedAt', '>=', since)
  const during = asked
    .whereRef('waits.startedAt', '>=', 'turns.startedAt')
    .where((eb) =>
      eb.or([eb('waits.endedAt', '<=', eb.ref('turns.endedAt')), eb('turns.outcome', 'is', null)]),
    )
    .where('turns.seq', 'is not', null)
  const asking = open.innerJoin('turns', 'turns.taskId', 'tasks.id').where('turns.outcome', 'is', null)
  for (const wait of [...all(during.select(['waits.startedAt', 'waits.endedAt'])), ...all(asking)])
    spread('workingMs', wait, -1)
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
      sql<
        number | null
      >`(select min(state = 'passed') from verifications where taskId = tasks.id and tree = candidates.tree
        and required and subject = 'candidate' and state in ('passed', 'failed'))`.as('checks'),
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
