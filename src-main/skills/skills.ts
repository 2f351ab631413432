import { prose } from '#shared/contract/method.ts'
import { paragraphs } from '#shared/documents.ts'
import { counted, slugOf } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import { splitPrompt } from '#shared/task.ts'
import { instanceOf, isStructured } from '../agents/instances.ts'
import { turnsOf } from '../agents/turns.ts'
import { offering, openDecisions, raise } from '../decisions/decisions.ts'
import type { Handlers } from '../handlers.ts'
import { defineTool } from '../mcp/tool.ts'
import { addRevision, askForApproval, latestPlan } from '../plans/plans.ts'
import { get, update } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import type { Behaviour } from '../tasks/behaviour.ts'
import { cardOf, committed } from '../tasks/card.ts'
import { finish } from '../tasks/closing.ts'
import { sendMessage } from '../tasks/commands.ts'
import { createTask } from '../tasks/edit.ts'
import { allow } from '../tasks/facts.ts'
import { writeMemory } from '../tree/edit.ts'
import { listProposals } from '../tree/proposals.ts'
import { BOOTSTRAP, BRAINSTORM, HANDOFF } from './prompts.ts'

function acceptTitle(count: number): string {
  return `Accept ${counted(count, 'proposal')} for the tree?`
}

export const bootstrapBehaviour: Behaviour = {
  assignment: () => paragraphs(BOOTSTRAP, 'What you add is a proposal until the person accepts it.'),
  advance(task) {
    const asked = openDecisions(task.id).find(offering('accept'))
    if (!asked) return false
    const count = listProposals(task.id).length
    if (asked.request.title === acceptTitle(count)) return false
    if (count === 0) finish(task, null)
    else update('decisions', asked.id, { request: { ...asked.request, title: acceptTitle(count) } })
    return true
  },
  afterAssignment({ id }) {
    raise(id, {
      kind: 'notice',
      title: acceptTitle(listProposals(id).length),
      why: 'You can also accept or drop them one by one, beside the conversation.',
      options: [
        { label: 'Accept all that remain', choice: { action: 'accept' } },
        { label: 'Drop all that remain', choice: { action: 'cancel' } },
      ],
      words: { placeholder: 'Ask for more, or for changes…', choice: { action: 'reply' } },
    })
  },
}

export const brainstormBehaviour: Behaviour = {
  assignment: () =>
    paragraphs(
      BRAINSTORM,
      'Last, hand in the design document with `submit_design`. Nothing takes effect until the person approves it.',
    ),
  afterAssignment({ id }) {
    const design = latestPlan(id, 'design')
    if (design)
      return void askForApproval(
        design,
        'Approving keeps it as a memory, and applies the proposed entries and memories.',
      )
    raise(id, {
      kind: 'question',
      title: 'The brainstorm waits for your reply',
      why: 'It ends in a design for you to approve.',
      options: [],
      words: { placeholder: 'Reply…', choice: { action: 'reply' } },
    })
  },
  approved(task, { markdown }) {
    writeMemory(
      { projectId: task.projectId, taskId: task.id },
      `design-${task.number}-${slugOf(task.title)}`,
      markdown,
    )
    finish(task, null)
  },
}

export const submitDesign = defineTool({
  name: 'submit_design',
  description: 'Hands in the whole design document, in Markdown, for the person to approve.',
  input: { markdown: prose.trim().min(1) },
  offered: ({ role }) => role === 'brainstorm',
  run({ markdown }, { taskId }) {
    addRevision(get('tasks', taskId).id, { subject: 'design', author: 'agent', markdown })
    return 'Received. End your turn.'
  },
})

export const skillHandlers: Handlers<'skill.start' | 'skill.list' | 'task.handOff'> = {
  'skill.start'({ projectId, skill, text, instanceId }) {
    if (skill === 'brainstorm' && !text) throw new Problem('Say what you would like to think through.')
    const words = skill === 'bootstrap' ? { title: 'Map the codebase', goal: text } : splitPrompt(text)
    const { id } = createTask(projectId, { ...words, kind: skill, role: skill, instanceId, start: true })
    return committed(id).then(cardOf)
  },
  'skill.list'({ projectId }) {
    // The board's index holds all that this asks for, so no other task's row is read.
    const ids = db
      .selectFrom('tasks')
      .select('id')
      .where('projectId', '=', projectId)
      .where('kind', 'in', ['bootstrap', 'brainstorm'])
      .where('status', '!=', 'cancelled')
    const tasks = db.selectFrom('tasks').selectAll().where('id', 'in', ids)
    return all(tasks.orderBy('id', 'desc').limit(50)).map((task) => cardOf(task))
  },
  'task.handOff'({ taskId }) {
    const instance = instanceOf(allow(taskId, 'send'))
    if (!instance || !isStructured(instance) || turnsOf(taskId).length === 0)
      throw new Problem('There is no conversation to hand off.')
    update('tasks', taskId, { handoff: 'asked' })
    sendMessage(taskId, HANDOFF, [], true)
  },
}
