import { sql } from 'kysely'
import { awaitsReview, holdsSlot, isBusy, nextStep, pullRequestNeed, statusOf } from '#shared/rules.ts'
import type { TaskFacts } from '#shared/task.ts'
import { endRun } from '../agents/run.ts'
import { CANCEL, raise, withdraw } from '../decisions/decisions.ts'
import { enqueue } from '../operations/queue.ts'
import { appSettings } from '../projects/settings.ts'
import { publish, touch } from '../store/feed.ts'
import { find, insert, update } from '../store/rows.ts'
import { afterCommit, all, db, first } from '../store/store.ts'
import type { Task } from '../store/tables.ts'
import { behaviourOf, childrenOf, isUnattended } from './behaviour.ts'
import { cardOf } from './card.ts'
import { doing } from './doing.ts'
import { carrierOf, factsOf, linked } from './facts.ts'
import { entryPosition } from './position.ts'
import { isOverLimit, raiseSpending } from './spending.ts'

/** SQLite uses a flag's partial index only if the query spells its condition alike: no parameter, and not `true`. */
export const YES = sql<boolean>`1`

function slotHolders(): number[] {
  return all(db.selectFrom('tasks').select('id').where('slot', '=', YES)).map(({ id }) => id)
}

export function runningAgents(): number {
  return slotHolders().length
}

/** The projects in which as many tasks await review as the person allows. */
function fullProjects(): number[] {
  const reviews = db.selectFrom('tasks').where('inbox', '=', YES).where('status', '=', 'review')
  const counts = reviews.innerJoin('projects', 'projects.id', 'projectId').groupBy('projectId')
  return all(counts.select(({ fn }) => ['projectId', 'settings', fn.countAll<number>().as('count')]))
    .filter(({ settings, count }) => count >= (settings.maxInReview ?? Infinity))
    .map(({ projectId }) => projectId)
}

function hasRoom(task: Task): boolean {
  if (task.mode === 'manual' || task.role === 'coordinator') return true
  if (slotHolders().filter((id) => id !== task.id).length >= appSettings().maxAgents) return false
  return task.baseCommit !== null || task.parentId !== null || !fullProjects().includes(task.projectId)
}

/** Asks about a cancelled dependency for as long as the task would wait for it in vain. */
function watchDependencies(task: Task, facts: TaskFacts): boolean {
  if (facts.waitsFor.length === 0 || statusOf(facts) !== 'queued') return false
  const gone = linked(task.id, 'after').find(({ id }) => carrierOf(id, task).status === 'cancelled')
  if (!gone) return false
  const options = [
    {
      label: `Go on without #${gone.number}`,
      choice: { action: 'drop_dependency', taskId: gone.id } as const,
    },
    { label: 'Put it back in To do', choice: { action: 'stop' } as const },
    CANCEL,
  ]
  const why = `This task was to start after "${gone.title}".`
  const title = `#${carrierOf(gone.id, task).number} was cancelled`
  raise(task.id, { kind: 'notice', title, why, options }, `after ${gone.id}`)
  return true
}

/** Begins what the task is due for, if it can. Says whether that changed its records. */
function advance(task: Task, facts: TaskFacts): boolean {
  if (behaviourOf(task).advance?.(task, facts) || watchDependencies(task, facts)) return true
  const step = nextStep(facts)
  if (step === 'run' && isOverLimit(task)) raiseSpending(task)
  else if (step && hasRoom(task)) enqueue(step, task, {})
  else if (isStalled(facts)) update('tasks', task.id, { intent: 'stop' })
  else return false
  return true
}

/** Its agent has nothing left to do and nothing to show, which is what stopped means. */
function isStalled(facts: TaskFacts): boolean {
  const wanted =
    facts.mode === 'agent' &&
    facts.role !== 'coordinator' &&
    facts.intent === 'start' &&
    facts.pausedUntil === null
  return wanted && statusOf(facts) === 'working' && !isBusy(facts)
}

/** Stores what is derived from the task's records, and tells the feed. Says whether it made room. */
function refresh(taskId: number, moved: boolean): boolean {
  const task = find('tasks', taskId)
  if (!task) return false
  const facts = factsOf(task)
  if (advance(task, facts)) return refresh(taskId, moved)

  const status = statusOf(facts)
  const inbox =
    status === 'needs_you' ||
    (awaitsReview(facts) && !facts.withAgentReviewer) ||
    pullRequestNeed(facts) !== null
  const derived = {
    due: nextStep(facts) !== null,
    slot: holdsSlot(facts),
    inbox,
    // A task can enter the inbox without leaving Review, and its wait begins only then.
    since: status !== task.status || (inbox && !task.inbox) ? Date.now() : task.since,
    ...(status !== task.status && { status, position: entryPosition(task.projectId, status) }),
  }
  update('tasks', taskId, derived)
  if (task.inbox && (!derived.inbox || status !== task.status))
    insert('waits', { taskId, startedAt: task.since, endedAt: Date.now() })
  if (!isBusy(facts)) {
    doing.delete(taskId)
    afterCommit(() => void endRun(taskId))
  }
  const card = cardOf({ ...task, ...derived }, facts)
  publish({ topic: 'task', card, moved: moved || status !== task.status })
  if (card.feature && status !== task.status) publish({ topic: 'tree', projectId: task.projectId })
  if (derived.inbox && (!task.inbox || status !== task.status) && !isUnattended(task)) {
    publish({
      topic: 'attention',
      card,
      text: card.decision?.title ?? pullRequestNeed(facts) ?? 'Ready for review',
    })
  }
  if (status !== task.status && [status, task.status].some((end) => end === 'done' || end === 'cancelled')) {
    for (const awaited of [task, ...childrenOf(taskId).filter(({ doneAt }) => doneAt !== null)]) {
      for (const { id } of linked(awaited.id, 'blocks')) {
        withdraw(id, `#${task.number} was restored`, ({ subject }) => subject === `after ${awaited.id}`)
        touch(id)
      }
    }
  }
  if (task.parentId !== null) touch(task.parentId)
  return (task.slot && !derived.slot) || (task.inbox && (!derived.inbox || status !== task.status))
}

/** Starts queued tasks while there is room: first those that have begun, then from the top. */
export function admitQueued(): void {
  while (runningAgents() < appSettings().maxAgents) {
    const next = first(
      db
        .selectFrom('tasks')
        .select('id')
        .where('due', '=', YES)
        .where((eb) =>
          eb('baseCommit', 'is not', null)
            .or('parentId', 'is not', null)
            .or('projectId', 'not in', fullProjects()),
        )
        .orderBy((eb) => eb('baseCommit', 'is', null))
        .orderBy('position')
        .limit(1),
    )
    if (!next) return
    refresh(next.id, false)
  }
}

/** Runs at the end of every transaction that touched a task. */
export function refreshTasks(touched: Map<number, boolean>): void {
  const madeRoom = [...touched].map(([taskId, moved]) => refresh(taskId, moved))
  if (madeRoom.includes(true)) admitQueued()
}
