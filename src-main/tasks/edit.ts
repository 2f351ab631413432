import { randomBytes } from 'node:crypto'
import type { Attachment } from '#shared/agent.ts'
import type { Parsed } from '#shared/contract/index.ts'
import { Problem } from '#shared/problem.ts'
import { isBusy } from '#shared/rules.ts'
import { taskText } from '../agents/prompt.ts'
import { offering, withdraw } from '../decisions/decisions.ts'
import { recallLanding } from '../landing/recall.ts'
import { passOnRequest } from '../reviews/verdicts.ts'
import { touch } from '../store/feed.ts'
import { get, insert, ofTask, remove, update } from '../store/rows.ts'
import { all, db, first, one, run } from '../store/store.ts'
import type { Task } from '../store/tables.ts'
import { setFeature } from '../tree/tasks.ts'
import { resume, startTask } from './commands.ts'
import { factsOf, linked } from './facts.ts'
import { unsentMessages } from './messages.ts'
import { entryPosition } from './position.ts'

type Changes = Omit<Parsed<'task.edit'>, 'taskId' | 'uploads'> & { attachments?: Attachment[] }

export function newTaskKey(): string {
  return randomBytes(4).toString('hex')
}

export function taskNumbered(projectId: number, number: number): Task {
  const task = first(
    db.selectFrom('tasks').selectAll().where('projectId', '=', projectId).where('number', '=', number),
  )
  if (!task) throw new Problem(`${get('projects', projectId).name} has no task #${number}.`)
  return task
}

/** Whether the first task waits for the second, directly or through others. */
export function waitsFor(taskId: number, otherId: number): boolean {
  const reach = db.withRecursive('reach(id)', (query) =>
    query
      .selectNoFrom((eb) => eb.val(taskId).as('id'))
      .union(
        query.selectFrom('dependencies').innerJoin('reach', 'reach.id', 'taskId').select('afterId as id'),
      ),
  )
  return first(reach.selectFrom('reach').select('id').where('id', '=', otherId).limit(1)) !== undefined
}

export function dropDependency(taskId: number, afterId: number): void {
  run(db.deleteFrom('dependencies').where('taskId', '=', taskId).where('afterId', '=', afterId))
  withdraw(taskId, 'The dependency was removed', ({ subject }) => subject === `after ${afterId}`)
  touch(taskId, { moved: true })
  touch(afterId)
}

function setDependencies(task: Task, numbers: number[]): void {
  const before = linked(task.id, 'after')
  for (const { id, number } of before) if (!numbers.includes(number)) dropDependency(task.id, id)
  for (const number of new Set(numbers).difference(new Set(before.map((link) => link.number)))) {
    const other = taskNumbered(task.projectId, number)
    if (other.id === task.id) throw new Problem('A task cannot wait for itself.')
    if (waitsFor(other.id, task.id) || other.id === task.parentId)
      throw new Problem(`#${number} already waits for #${task.number}, so neither could ever start.`)
    if (task.baseCommit !== null || isBusy(factsOf(task))) {
      throw new Problem(`#${task.number} has already begun. Use Update from base once #${number} has landed.`)
    }
    insert('dependencies', { taskId: task.id, afterId: other.id })
    touch(other.id)
  }
}

/** Criteria whose text stays keep their acknowledgement. */
function setCriteria(taskId: number, texts: string[]): void {
  const before = all(ofTask('criteria', taskId).orderBy('id'))
  if (before.map(({ text }) => text).join('\0') === texts.join('\0')) return
  for (const { id } of before) remove('criteria', id)
  for (const text of texts) {
    insert('criteria', {
      taskId,
      text,
      acknowledgedOn: before.find((old) => old.text === text)?.acknowledgedOn,
    })
  }
}

function switchMode(task: Task, mode: Task['mode']): void {
  if (isBusy(factsOf(task))) throw new Problem('Stop the task before you change who works on it.')
  update('tasks', task.id, { mode })
  withdraw(task.id, 'Who works on the task was changed')
  if (mode === 'manual') for (const { id } of unsentMessages(task.id)) remove('messages', id)
  else if (task.intent === 'start' && task.baseCommit === null) resume(task.id)
  else passOnRequest(task.id)
}

export function editTask(taskId: number, changes: Changes): void {
  const task = get('tasks', taskId)
  const { title, goal, involvement, planFirst, instanceId, spendLimitUsd, criteria, after, mode, detach } =
    changes
  const told = taskText(task)
  if (instanceId) get('instances', instanceId)
  // A model's name means nothing to another agent.
  if (task.instanceId && instanceId !== undefined && instanceId !== task.instanceId)
    update('tasks', taskId, { model: null })
  if (spendLimitUsd !== undefined && spendLimitUsd !== task.spendLimitUsd)
    withdraw(taskId, 'The limit was changed', offering('raise_limit'))
  const attachments = [
    ...task.attachments.filter(({ path }) => path !== detach),
    ...(changes.attachments ?? []),
  ]
  update('tasks', taskId, { title, goal, involvement, planFirst, instanceId, spendLimitUsd, attachments })
  if (involvement) recallLanding(taskId)
  if (changes.featureId !== undefined) setFeature(task, changes.featureId)
  if (criteria) setCriteria(taskId, criteria)
  if (after) setDependencies(task, after)
  if (mode && mode !== task.mode) switchMode(task, mode)
  const reworded = taskText(get('tasks', taskId)) !== told
  if (reworded && task.baseCommit !== null) {
    // An agent judged the work against the old text.
    run(
      db.updateTable('reviews').set({ stale: true }).where('taskId', '=', taskId).where('kind', '=', 'agent'),
    )
    recallLanding(taskId)
  }
  // An agent in the middle of a conversation is told with its next turn, which this does not start.
  if (reworded || changes.attachments?.length) update('tasks', taskId, { rebrief: true })
  touch(taskId, { moved: true })
}

export function createTask(
  projectId: number,
  draft: Changes & { title: string; start: boolean; fromBranch?: string } & Partial<
      Pick<Task, 'key' | 'reverts' | 'kind' | 'role' | 'parentId' | 'model' | 'push' | 'openPr'>
    >,
): Task {
  const { title, key = newTaskKey(), reverts, kind = 'task', role = 'implementer', parentId, model } = draft
  const numbers = db.selectFrom('tasks').where('projectId', '=', get('projects', projectId).id)
  const last = one(numbers.select(({ fn }) => fn.max<number | null>('number').as('number'))).number
  const now = Date.now()
  const { id } = insert('tasks', {
    projectId,
    key,
    kind,
    role,
    parentId,
    model,
    number: (last ?? 0) + 1,
    title,
    goal: '',
    attachments: [],
    reverts,
    push: draft.push,
    openPr: draft.openPr,
    mode: 'agent',
    involvement: 'standard',
    planFirst: false,
    fromBranch: draft.fromBranch || null,
    intent: 'none',
    candidateOpen: false,
    fixAttempts: 0,
    messageEdited: false,
    rebrief: false,
    status: 'todo',
    position: entryPosition(projectId, 'todo'),
    due: false,
    slot: false,
    inbox: false,
    since: now,
    createdAt: now,
  })
  editTask(id, draft)
  if (draft.start) startTask(id)
  return get('tasks', id)
}
