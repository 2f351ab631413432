import { z } from 'zod'
import { passage, requirements, taskPlan } from '#shared/contract/lifecycle.ts'
import { line, prose } from '#shared/contract/method.ts'
import { analysisText, planText, requirementsText, researchText } from '#shared/documents.ts'
import { Problem } from '#shared/problem.ts'
import { raiseQuestion } from '../agents/requests.ts'
import { liveRun } from '../agents/run.ts'
import { type Caller, defineTool, type Tool } from '../mcp/tool.ts'
import { addRevision } from '../plans/plans.ts'
import { touch } from '../store/feed.ts'
import { find, get, insert, ofTask, remove, update } from '../store/rows.ts'
import { afterCommit, first, transaction } from '../store/store.ts'
import { note } from '../tasks/activity.ts'
import { parentOf } from '../tasks/behaviour.ts'
import { hasTriesLeft, sendBack } from '../tasks/sendBack.ts'
import { requireAllowed } from './records.ts'
import { STAGE_OF, stageOf } from './stages.ts'

const filled = line.min(1)
const lines = z.array(filled).max(200).default([])

/** The agent reads the reason and tries again. Its third refused result goes to the person. */
function refuse({ taskId }: Caller, reason: string): void {
  const task = get('tasks', taskId)
  transaction(() => {
    if (hasTriesLeft(task)) {
      update('tasks', task.id, { fixAttempts: task.fixAttempts + 1 })
      return note(task.id, 'plan', 'The result was refused', { tone: 'warn', detail: reason })
    }
    sendBack(task.id, {
      topic: 'plan',
      title: 'The result was refused',
      instruction: 'Hand in a valid one.',
      output: reason,
    })
    afterCommit(() => void liveRun(task.id)?.end())
  })
}

function stageTool<Shape extends z.ZodRawShape>(
  role: keyof typeof STAGE_OF,
  input: Shape,
  toMarkdown: (content: z.output<z.ZodObject<Shape>>) => string,
  then?: (content: z.output<z.ZodObject<Shape>>, taskId: number) => string | undefined,
): Tool {
  const { tool: name, subject } = STAGE_OF[role]
  return defineTool({
    name,
    description: 'Hands in the whole result of this stage. A later call replaces it.',
    input,
    offered: (caller) => caller.role === role,
    onInvalid: refuse,
    run(content, caller) {
      const { id } = get('tasks', caller.taskId)
      requireAllowed(id, subject)
      addRevision(id, { subject, author: 'agent', markdown: toMarkdown(content), content })
      return then?.(content, id) ?? 'Received. End your turn.'
    },
  })
}

const question = z
  .object({ question: filled, options: z.array(filled).max(9).default([]), recommended: filled.optional() })
  .refine(
    ({ options, recommended }) => !recommended || options.includes(recommended),
    'The recommendation must be one of the options',
  )

function askOpenQuestions(
  { openQuestions }: { openQuestions: z.output<typeof question>[] },
  taskId: number,
): string | undefined {
  for (const { question: text, options, recommended } of openQuestions) {
    raiseQuestion(
      { taskId, agent: 'The requirements stage' },
      { text, options: options.map((label) => ({ label })), recommended },
    )
  }
  if (openQuestions.length === 0) return undefined
  return 'Your questions are with the person. End your turn. The answers come as your next message: then submit again.'
}

/** The task of the Iteration that the caller works for, itself or as one of its tasks. */
function iterationTaskOf({ taskId }: Caller): number | undefined {
  const task = find('tasks', taskId)
  return [task, task && parentOf(task)].find((one) => one?.kind === 'iteration')?.id
}

export const ITERATION_TOOLS: Tool[] = [
  stageTool('analyze', { summary: passage, technologies: lines, files: lines }, analysisText),
  stageTool(
    'requirements',
    { ...requirements.shape, openQuestions: z.array(question).max(10).default([]) },
    requirementsText,
    askOpenQuestions,
  ),
  stageTool(
    'research',
    {
      summary: passage,
      decisions: z
        .array(z.object({ topic: filled, chosen: filled, rejected: lines, rationale: passage }))
        .max(50),
    },
    researchText,
  ),
  stageTool('planning', taskPlan(1).shape, planText),
  defineTool({
    name: 'add_artifact',
    description:
      'Keeps a document with this feature, for the person and for later agents. The same name replaces it.',
    input: {
      name: filled.max(100),
      category: z.enum(['PRD', 'API', 'Design', 'Other']).default('Other'),
      format: z.enum(['md', 'txt', 'yaml']).default('md'),
      summary: filled,
      content: prose.min(1),
    },
    offered: ({ role }) => stageOf(role) !== undefined,
    run(artifact, caller) {
      const { id: taskId } = get('tasks', caller.taskId)
      requireAllowed(taskId, 'artifacts')
      const earlier = first(ofTask('artifacts', taskId).where('name', '=', artifact.name))
      if (earlier) remove('artifacts', earlier.id)
      insert('artifacts', { ...artifact, taskId })
      touch(taskId)
      return 'Kept.'
    },
  }),
  defineTool({
    name: 'read_artifact',
    description: "Gives one of this feature's artifacts.",
    input: { name: filled },
    reads: true,
    offered: (caller) => iterationTaskOf(caller) !== undefined,
    run({ name }, caller) {
      const artifact = first(ofTask('artifacts', iterationTaskOf(caller) ?? 0).where('name', '=', name))
      if (!artifact) throw new Problem(`There is no artifact called ${name}.`)
      return artifact.content
    },
  }),
]
