import { z } from 'zod'
import type { ActivityItem } from '../activity.ts'
import { type PlanRevision, type Subject, SUBJECT_NAMES } from '../plan.ts'
import {
  type Board,
  type Card,
  type InboxItem,
  INVOLVEMENTS,
  MAX_ATTACHMENT_BYTES,
  MAX_TITLE_CHARS,
  STATUSES,
  type TaskDetail,
  type TaskLink,
  type TaskSummary,
} from '../task.ts'
import { id, line, objectId, ofProject, ofTask, prose, scriptable, takes, text } from './method.ts'

export const uploads = z
  .array(
    z.object({
      name: text(255).min(1),
      mimeType: text(255),
      bytes: z
        .instanceof(Uint8Array)
        .refine(({ length }) => length <= MAX_ATTACHMENT_BYTES, 'A file may have 25 MB at most'),
    }),
  )
  .max(20)
  .default([])

export type Upload = z.output<typeof uploads>[number]

export const title = text(MAX_TITLE_CHARS)
  .trim()
  .min(1, 'A task needs a title')
  .regex(/^[^\r\n]*$/, 'A title is one line')

const basics = {
  goal: prose.optional(),
  criteria: z.array(line.min(1)).max(100).optional(),
  /** The numbers of the tasks that must land first. */
  after: z.array(id).max(200).optional(),
}

const details = {
  ...basics,
  mode: z.enum(['agent', 'manual']).optional(),
  involvement: z.enum(INVOLVEMENTS).optional(),
  planFirst: z.boolean().optional(),
  featureId: id.nullable().optional(),
  /** Null takes the project's default. */
  instanceId: id.nullable().optional(),
  spendLimitUsd: z.number().positive().max(1e6).nullable().optional(),
  /** Added to the task's attachments. */
  uploads,
}

const start = z.boolean().default(false)
const terminal = { key: line }

export const taskMethods = {
  /** `filter` keeps the tasks whose number, title or goal has each of its words. */
  board: takes({ ...ofProject, filter: text(200).default(''), featureId: id.optional() }).returns<Board>(),
  cards: takes({ ids: z.array(id).max(500) }).returns<Card[]>(),
  /** The open tasks that wait for others, those others, and each `[before, after]` pair of their ids. */
  graph: takes(ofProject).returns<{ tasks: TaskLink[]; edges: [number, number][] }>(),
  inbox: takes({}).returns<InboxItem[]>(),

  'task.create': takes({
    ...ofProject,
    title,
    ...details,
    fromBranch: line.optional(),
    push: z.boolean().nullable().optional(),
    openPr: z.boolean().nullable().optional(),
    start,
  }).returns<Card>(),
  /** Changing `instanceId` hands the task to that agent from its next turn. */
  'task.edit': takes({ ...ofTask, title: title.optional(), ...details, detach: line.optional() }).returns(),
  'task.get': takes(ofTask).returns<TaskDetail>(),
  /** Puts it above another card of its column, or with null at the bottom. */
  'task.reorder': takes({ ...ofTask, aboveId: id.nullable() }).returns(),
  'task.start': takes(ofTask, scriptable).returns(),
  /** Resolves when its processes have ended. */
  'task.stop': takes(ofTask, scriptable).returns(),
  /** Stops it and puts it back in To do, with its work. */
  'task.shelve': takes(ofTask).returns(),
  /** Says that the work is ready: ends any turn and makes a candidate of the files. */
  'task.ready': takes(ofTask, scriptable).returns(),
  'task.cancel': takes(ofTask, scriptable).returns(),
  'task.restore': takes(ofTask, scriptable).returns(),
  /** Queued if the agent is busy, unless `interrupt` is set. */
  'task.send': takes({ ...ofTask, text: prose, uploads, interrupt: z.boolean().default(false) }).returns(),
  'task.unsend': takes({ ...ofTask, messageId: id }).returns(),
  'task.updateFromBase': takes(ofTask, scriptable).returns(),
  'task.restoreCheckpoint': takes({ ...ofTask, checkpoint: objectId }).returns(),
  'task.continueInTerminal': takes(ofTask).returns(),
  /** Makes and starts a task that undoes this one. */
  'task.revert': takes(ofTask).returns<Card>(),
  'task.openInEditor': takes(ofTask).returns(),
  /** The items before `before`, or the newest ones, oldest first. */
  'task.activity': takes(
    { ...ofTask, before: z.int().min(0).optional(), limit: id.max(1000).default(100) },
    scriptable,
  ).returns<ActivityItem[]>(),

  /** Either `options`, as indexes, or `words`. */
  'decision.answer': takes({
    decisionId: id,
    options: z.array(z.int().min(0)).max(50).default([]),
    words: prose.trim().default(''),
  }).returns(),
  'operation.retry': takes({ operationId: id }).returns(),

  'plan.revisions': takes({
    ...ofTask,
    subject: z.enum(Object.keys(SUBJECT_NAMES) as Subject[]).default('plan'),
  }).returns<PlanRevision[]>(),
  /** Saves the person's own text as a new revision. */
  'plan.write': takes({ ...ofTask, markdown: prose.trim().min(1) }).returns(),
  'plan.comment': takes({ ...ofTask, revisionId: id, quote: prose, body: prose.trim().min(1) }).returns(),
  'plan.deleteComment': takes({ ...ofTask, commentId: id }).returns(),
  /** Sends the unsent comments and `text` to the agent, which then writes a new revision. */
  'plan.requestChanges': takes({ ...ofTask, text: prose.trim() }).returns(),
  /** Refused unless this is the latest revision. */
  'plan.approve': takes({ ...ofTask, revisionId: id }).returns(),

  /** Starts a shell or the dev command in the worktree, unless it is running, and gives its key. */
  'terminal.open': takes({ ...ofTask, kind: z.enum(['shell', 'app']) }).returns<string>(),
  /** Gives the output so far. The rest comes through the feed until `terminal.detach`. */
  'terminal.attach': takes(terminal).returns<string>(),
  'terminal.detach': takes(terminal).returns(),
  /** Says that so many characters from the feed are drawn. A program that gets far ahead is paused. */
  'terminal.drawn': takes({ ...terminal, chars: z.int().min(0) }).returns(),
  'terminal.write': takes({ ...terminal, text: z.string().max(1_000_000) }).returns(),
  'terminal.resize': takes({ ...terminal, columns: id.max(2000), rows: id.max(1000) }).returns(),
  'terminal.stop': takes(terminal).returns(),

  /** `task.create` for scripts: always Standard. `agent` is an Instance's or a Driver's name. */
  'task.add': takes(
    { ...ofProject, title, ...basics, agent: line.optional(), start },
    scriptable,
  ).returns<TaskSummary>(),
  /** `task.edit` for scripts. */
  'task.amend': takes({ ...ofTask, title: title.optional(), ...basics }, scriptable).returns(),
  /** `task.send` for scripts. It is refused while a Decision is open, as it would answer it. */
  'task.tell': takes({ ...ofTask, text: prose.trim().min(1), interrupt: z.boolean() }, scriptable).returns(),
  /** Up to a thousand tasks with numbers above `afterNumber`, in order. */
  'task.list': takes(
    { ...ofProject, afterNumber: z.int().min(0).default(0), status: z.enum(STATUSES).optional() },
    scriptable,
  ).returns<TaskSummary[]>(),
  'task.show': takes({ ...ofProject, number: id }, scriptable).returns<TaskSummary & { card: Card }>(),
  /** Resolves once the task has the status, and fails once it never can. */
  'task.wait': takes({ ...ofTask, status: z.enum(STATUSES) }, scriptable).returns<TaskSummary>(),
  /** The unified diff of the candidate under review, or else of the work so far. */
  'task.diff': takes(ofTask, scriptable).returns<string>(),
}
