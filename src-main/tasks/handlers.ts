import type { MethodName } from '#shared/contract/index.ts'
import { Problem } from '#shared/problem.ts'
import { MAX_TITLE_CHARS, type Status, STATUS_LABELS, type TaskSummary } from '#shared/task.ts'
import { instanceNamed } from '../agents/instances.ts'
import { workSoFar } from '../environments/work.ts'
import { patch } from '../git/diff.ts'
import { branchTip } from '../git/refs.ts'
import type { Handlers } from '../handlers.ts'
import { takeBackComments } from '../reviews/comments.ts'
import { subscribe, touch } from '../store/feed.ts'
import { get, latest, remove, update } from '../store/rows.ts'
import { all, db, transaction } from '../store/store.ts'
import type { Task } from '../store/tables.ts'
import { readActivity } from './activity.ts'
import { saveUploads } from './attachments.ts'
import { parentOf } from './behaviour.ts'
import { boardOf, cardsOf, graphOf, inboxItems } from './board.ts'
import { cardOf, committed } from './card.ts'
import { cancelTask, restoreTask } from './closing.ts'
import * as commands from './commands.ts'
import { detailOf } from './detail.ts'
import { createTask, editTask, newTaskKey, taskNumbered } from './edit.ts'
import { allow, factsOf } from './facts.ts'
import { unsentMessages } from './messages.ts'
import { reorder } from './position.ts'
import { summariesOf, summaryOf } from './summary.ts'

const LIST_PAGE = 1000

function waitFor(taskId: number, wanted: Status, signal: AbortSignal): Promise<TaskSummary> {
  const { promise, resolve, reject } = Promise.withResolvers<TaskSummary>()
  const see = (status: Status): void => {
    const task = get('tasks', taskId)
    if (status === wanted) resolve({ ...summaryOf(task), status })
    else if (status === 'done')
      reject(new Problem(`Task #${task.number} is done, so it will never be in ${STATUS_LABELS[wanted]}.`))
  }
  see(get('tasks', taskId).status)
  const unsubscribe = subscribe((changes) => {
    for (const change of changes)
      if (change.topic === 'task' && change.card.id === taskId) see(change.card.status)
  })
  const giveUp = (): void => reject(new Problem('The wait was given up.'))
  signal.addEventListener('abort', giveUp)
  return promise.finally(() => {
    unsubscribe()
    signal.removeEventListener('abort', giveUp)
  })
}

/** Until its parent lands, a child's work is only on the parent's branch, so that is where it is undone. */
function revertsWithin(task: Task): number | undefined {
  const parent = parentOf(task)
  if (!parent || parent.doneAt !== null) return undefined
  const where = `The work of #${task.number} is only on the branch of #${parent.number}`
  if (parent.intent === 'cancel')
    throw new Problem(`${where}, which is cancelled. Restore that to go on without this work.`)
  if (parent.kind === 'autopilot' && parent.role === 'coordinator')
    throw new Problem(`${where}, a night that has not ended. Revert it once the night has.`)
  return parent.id
}

type Names =
  | Exclude<Extract<MethodName, `task.${string}`>, 'task.openInEditor' | 'task.handOff'>
  | 'board'
  | 'cards'
  | 'graph'
  | 'inbox'

export const taskHandlers: Handlers<Names> = {
  board: ({ projectId, filter, featureId }) => boardOf(projectId, filter, featureId),
  cards: ({ ids }) => cardsOf(ids),
  graph: ({ projectId }) => graphOf(projectId),
  inbox: inboxItems,

  async 'task.create'({ projectId, uploads, ...draft }) {
    const key = newTaskKey()
    if (draft.fromBranch) await branchTip(get('projects', projectId).path, draft.fromBranch)
    const attachments = await saveUploads(key, uploads)
    const { id } = transaction(() => createTask(projectId, { ...draft, key, attachments }))
    return cardOf(get('tasks', id))
  },
  async 'task.edit'({ taskId, uploads, ...changes }) {
    const attachments = await saveUploads(get('tasks', taskId).key, uploads)
    transaction(() => editTask(taskId, { ...changes, attachments }))
  },
  'task.get': ({ taskId }) => detailOf(get('tasks', taskId)),
  'task.reorder': ({ taskId, aboveId }) => reorder(taskId, aboveId),
  'task.start': ({ taskId }) => commands.startTask(taskId),
  'task.stop': ({ taskId }) => commands.stopTask(taskId),
  'task.shelve': ({ taskId }) => void commands.halt(allow(taskId, 'shelve').id, 'none'),
  'task.ready': ({ taskId }) => commands.markReady(taskId),
  'task.cancel': ({ taskId }) => cancelTask(taskId),
  'task.restore': ({ taskId }) => restoreTask(taskId),
  async 'task.send'({ taskId, text, uploads, interrupt }) {
    const attachments = await saveUploads(allow(taskId, 'send').key, uploads)
    transaction(() => commands.sendMessage(taskId, text, attachments, interrupt))
  },
  'task.unsend'({ taskId, messageId }) {
    const message = unsentMessages(taskId).find(({ id }) => id === messageId)
    if (!message) throw new Problem('The agent already has that message.')
    remove('messages', messageId)
    takeBackComments(message)
    touch(taskId)
  },
  'task.updateFromBase': ({ taskId }) => commands.updateFromBase(taskId),
  'task.restoreCheckpoint': ({ taskId, checkpoint }) => commands.rewind(taskId, checkpoint),
  'task.continueInTerminal': ({ taskId }) => commands.takeOver(taskId),
  'task.revert'({ taskId }) {
    const task = allow(taskId, 'revert')
    const { projectId, number, title, landedCommit, message, mode, instanceId } = task
    if (!landedCommit) throw new Problem(`Task #${number} landed nothing, so there is nothing to revert.`)
    const goal = `Undo task #${number}, which landed as ${landedCommit}. Forge has applied the reverse of that commit.`
    const draft = {
      title: `Revert: ${title}`.slice(0, MAX_TITLE_CHARS),
      goal,
      mode,
      instanceId,
      reverts: landedCommit,
      parentId: revertsWithin(task),
    }
    const { id } = createTask(projectId, { ...draft, start: true })
    const [subject] = (message ?? title).split('\n', 1)
    update('tasks', id, {
      message: `Revert "${subject}"\n\nThis reverts commit ${landedCommit}.`,
      messageEdited: true,
    })
    return committed(id).then(cardOf)
  },
  'task.activity': ({ taskId, limit, before }) => readActivity(taskId, limit, before),

  'task.add'({ projectId, agent, ...draft }) {
    const instanceId = agent ? instanceNamed(agent).id : null
    return committed(createTask(projectId, { ...draft, instanceId }).id).then(summaryOf)
  },
  'task.amend': ({ taskId, ...changes }) => editTask(taskId, changes),
  'task.tell'({ taskId, text, interrupt }) {
    const task = get('tasks', taskId)
    if (factsOf(task).openDecisions > 0)
      throw new Problem(`Task #${task.number} waits for a decision. Answer it in the window.`)
    commands.sendMessage(taskId, text, [], interrupt)
  },
  'task.list'({ projectId, afterNumber, status }) {
    const tasks = db
      .selectFrom('tasks')
      .select('id')
      .where('projectId', '=', projectId)
      .where('kind', '=', 'task')
      .where('number', '>', afterNumber)
    const wanted = status ? tasks.where('status', '=', status) : tasks
    return summariesOf(all(wanted.orderBy('number').limit(LIST_PAGE)))
  },
  'task.show'({ projectId, number }) {
    const task = taskNumbered(projectId, number)
    return { ...summaryOf(task), card: cardOf(task) }
  },
  'task.wait': ({ taskId, status }, signal) => waitFor(taskId, status, signal),
  async 'task.diff'({ taskId }) {
    const task = get('tasks', taskId)
    const candidate = task.candidateOpen ? latest('candidates', taskId) : undefined
    const range = candidate ? { from: candidate.base, to: candidate.commit } : await workSoFar(taskId)
    return range ? patch(get('projects', task.projectId).path, range.from, range.to) : ''
  },
}
