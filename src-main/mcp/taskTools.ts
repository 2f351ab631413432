import { z } from 'zod'
import { contract } from '#shared/contract/index.ts'
import { id, line, prose } from '#shared/contract/method.ts'
import { Problem } from '#shared/problem.ts'
import { instanceOf, shortNameOf } from '../agents/instances.ts'
import { answerMessage, raiseQuestion } from '../agents/requests.ts'
import { approvedPlan } from '../plans/plans.ts'
import { touch } from '../store/feed.ts'
import { find, get, ofTask, update } from '../store/rows.ts'
import { all } from '../store/store.ts'
import type { Task } from '../store/tables.ts'
import { taskNumbered } from '../tasks/edit.ts'
import { summaryOf } from '../tasks/summary.ts'
import { proposeTask } from './followUps.ts'
import { askingTool } from './offer.ts'
import { defineTool, mayWrite, type Tool } from './tool.ts'

function agentOf(task: Task): string {
  const instance = instanceOf(task)
  return instance ? shortNameOf(instance) : 'The agent'
}

const asking = (name: ReturnType<typeof askingTool>): Tool =>
  defineTool({
    name,
    description:
      'Put a question to the person, when a choice is theirs to make. Recommend an option if you can. The result says whether to go on or to end your turn and wait.',
    input: {
      question: line.min(1),
      options: z.array(line.min(1)).max(12).nullish(),
      recommended: line.nullish().describe('One of the options'),
      multiple: z.boolean().nullish().describe('Several options may be picked'),
    },
    offered: (caller) =>
      caller.taskId !== null &&
      mayWrite(caller) &&
      askingTool(instanceOf(get('tasks', caller.taskId))?.driver) === name,
    label: ({ question }) => `Asked: ${question}`,
    run({ question, options, recommended, multiple }, { taskId }) {
      const task = get('tasks', taskId)
      const labels = [...new Set([...(options ?? []), ...(recommended ? [recommended] : [])])]
      const raised = raiseQuestion(
        { taskId: task.id, agent: agentOf(task) },
        {
          text: question,
          options: labels.map((label) => ({ label })),
          recommended: recommended || undefined,
          multiple: multiple ?? undefined,
        },
      )
      return typeof raised === 'string'
        ? `Nobody is there, so your recommendation stands.\n${answerMessage(question, raised)}`
        : 'The question is with the person. End your turn now: the answer will be your next message.'
    },
  })

const getTask = defineTool({
  name: 'get_task',
  description:
    'Read a task: its goal, acceptance criteria, status, approved plan and open review comments. Without a number, the task that you are working on.',
  input: { number: id.nullish() },
  reads: true,
  label: ({ number }) => (number ? `Read task #${number}` : 'Read its task'),
  run({ number }, { projectId, taskId }) {
    const task = number ? taskNumbered(projectId, number) : find('tasks', taskId)
    if (!task) throw new Problem('You are not working on a task of Forge, so give a number.')
    const { id: _id, ...summary } = summaryOf(task)
    const sent = ofTask('comments', task.id).where('state', '=', 'sent').orderBy('id')
    return JSON.stringify({
      ...summary,
      plan: approvedPlan(task.id)?.markdown ?? null,
      comments: all(sent.clearSelect().select(['id', 'path', 'startLine', 'endLine', 'body', 'reply'])),
    })
  },
})

const replyToComment = defineTool({
  name: 'reply_to_comment',
  description:
    'Say what you did about a review comment, or why you did not. The person sees it under the comment. A later reply replaces an earlier one.',
  input: { id, reply: prose.trim().min(1) },
  offered: ({ role }) => role === 'implementer',
  label: (given) => `Replied to comment ${given.id}`,
  run({ id: commentId, reply }, { taskId }) {
    const task = get('tasks', taskId)
    const comment = find('comments', commentId)
    if (comment?.taskId !== task.id || comment.state === 'draft')
      throw new Problem(`Your task has no comment ${commentId}. get_task lists the open ones.`)
    update('comments', commentId, { reply: { agent: agentOf(task), text: reply } })
    touch(task.id)
    return JSON.stringify({ ok: true })
  },
})

const propose = defineTool({
  name: 'propose_task',
  description:
    'Propose a follow-up task for work that lies outside yours. The person keeps or drops it. Do not wait for it.',
  input: contract['task.add'].input.pick({ title: true, goal: true, criteria: true, after: true }).shape,
  label: ({ title }) => `Proposed a task: ${title}`,
  run: (draft, caller) => JSON.stringify({ ok: true, number: proposeTask(caller, draft).number }),
})

export const TASK_TOOLS = [asking('ask_user'), asking('ask_person'), getTask, replyToComment, propose]
