import type { Instance } from '#shared/agent.ts'
import { type ItemState, MAX_TRIES, type Night, type NightRole, type RecordKind } from '#shared/autopilot.ts'
import { Problem } from '#shared/problem.ts'
import { statusOf } from '#shared/rules.ts'
import { openDecisions } from '../decisions/decisions.ts'
import { activeOperations } from '../operations/queue.ts'
import { touch } from '../store/feed.ts'
import { get, insert, latest, ofTask } from '../store/rows.ts'
import { all, db, first, one } from '../store/store.ts'
import type { Rows, Task } from '../store/tables.ts'
import { factsOf, linked } from '../tasks/facts.ts'

export type NightRow = Rows['nights']

export function nightOf(taskId: number | null): NightRow {
  const night = taskId === null ? undefined : latest('nights', taskId)
  if (!night) throw new Problem('That task is not an autopilot night.')
  return night
}

/** The nights that are neither paused nor ended. */
export function runningNights(): NightRow[] {
  const nights = db.selectFrom('nights').crossJoin('tasks').whereRef('tasks.id', '=', 'taskId')
  return all(nights.selectAll('nights').where('endedAt', 'is', null).where('intent', '=', 'start'))
}

export function instanceFor({ settings }: Pick<NightRow, 'settings'>, role: NightRole): Instance {
  const { instanceId, model } = settings.roles[role]
  const instance = get('instances', instanceId)
  return { ...instance, model: model || instance.model }
}

function keyOf(night: NightRow, taskId: number): string {
  return night.items.find((item) => item.taskId === taskId)?.key ?? `task-${get('tasks', taskId).number}`
}

export function keep(
  night: NightRow,
  taskId: number,
  kind: RecordKind,
  markdown: string,
  { passed = null, key = keyOf(night, taskId) }: { passed?: boolean | null; key?: string } = {},
): void {
  insert('nightRecords', { nightId: night.id, taskId, kind, key, passed, markdown, at: Date.now() })
  touch(night.taskId)
}

export function lastRecord(taskId: number, kind: RecordKind): Rows['nightRecords'] | undefined {
  return first(
    db
      .selectFrom('nightRecords')
      .selectAll()
      .where('taskId', '=', taskId)
      .where('kind', '=', kind)
      .orderBy('id', 'desc')
      .limit(1),
  )
}

export function spentBy({ taskId, items, startedAt, endedAt }: NightRow): Night['spent'] {
  const turns = db
    .selectFrom('turns')
    .where('taskId', 'in', [taskId, ...items.map((item) => item.taskId)])
    .where((eb) => eb.between('startedAt', startedAt, endedAt ?? Number.MAX_SAFE_INTEGER))
  return one(
    turns.select((eb) => [
      eb.fn.agg<number>('total', ['inputTokens']).as('inputTokens'),
      eb.fn.agg<number>('total', ['outputTokens']).as('outputTokens'),
      eb.fn.sum<number | null>('costUsd').as('costUsd'),
      eb.fn
        .agg<number>('total', [eb('inputTokens', '+', eb.ref('outputTokens'))])
        .filterWhere(eb.fn.coalesce('costUsd', eb.lit(0)), '=', 0)
        .as('unpriced'),
    ]),
  )
}

/** The last try is not sent back, so it is not among the task's `fixAttempts`. */
export function failuresOf({ id, fixAttempts }: Task): number {
  const options = openDecisions(id).flatMap(({ request }) => request.options)
  const gaveUp =
    fixAttempts === MAX_TRIES - 1 &&
    options.some(({ choice }) => choice.action === 'resume' && choice.message)
  return fixAttempts + Number(gaveUp)
}

/** The failures that Forge noted on the task during the night. */
export function triedOn({ endedAt }: NightRow, taskId: number): string[] {
  const facts = ofTask('activity', taskId)
    .where('source', '=', 'fact')
    .where('at', '<=', endedAt ?? Number.MAX_SAFE_INTEGER)
  return all(facts.orderBy('seq')).flatMap(({ body }) =>
    body.type === 'note' && body.tone === 'fail' ? body.text : [],
  )
}

/** Where one of the night's tasks stands. Whether a waiting one is skipped takes a look at the others. */
export function stateOf(task: Task): Exclude<ItemState, 'skipped'> {
  if (task.doneAt !== null) return 'landed'
  if (task.intent !== 'start') return task.intent === 'none' ? 'waiting' : 'unfinished'
  const facts = factsOf(task)
  if (facts.openDecisions > 0) return 'blocked'
  if (facts.step === 'land') return 'landing'
  if (facts.step === 'capture' || facts.step === 'verify') return 'checking'
  if (facts.step === 'examine') {
    return activeOperations(task.id).some(({ intent }) => 'role' in intent && intent.role === 'tester')
      ? 'testing'
      : 'reviewing'
  }
  if (facts.waitsFor.length > 0) return 'waiting'
  return statusOf(facts) === 'review' ? 'blocked' : 'implementing'
}

/** Each task's state. One that waits, directly or not, for a blocked task is skipped. */
export function statesOf(night: NightRow): Map<number, ItemState> {
  const states = new Map<number, ItemState>(
    night.items.map(({ taskId, outcome }) => [taskId, outcome ?? stateOf(get('tasks', taskId))]),
  )
  const dead = new Set([...states].filter(([, state]) => state === 'blocked').map(([id]) => id))
  for (const id of dead) {
    for (const dependant of linked(id, 'blocks').filter((link) => states.get(link.id) === 'waiting')) {
      states.set(dependant.id, 'skipped')
      dead.add(dependant.id)
    }
  }
  return states
}
