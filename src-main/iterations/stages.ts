import { bullets, paragraphs } from '#shared/documents.ts'
import type { Gates, Lifecycle } from '#shared/iteration.ts'
import { type Subject, SUBJECT_NAMES } from '#shared/plan.ts'
import type { Role } from '#shared/task.ts'
import { latestPlan } from '../plans/plans.ts'
import { ofTask } from '../store/rows.ts'
import { all } from '../store/store.ts'

interface Stage {
  subject: Subject
  tool: string
  job: string
  gate?: keyof Gates
  next: Lifecycle
}

/** The stages in which an agent reads and thinks. Each is a role of the Iteration's task. */
export const STAGE_OF = {
  analyze: {
    subject: 'analysis',
    tool: 'submit_analysis',
    job: 'Read the repository and the feature tree. Work out what exists that bears on the request, and how it is built.',
    next: 'requirements',
  },
  requirements: {
    subject: 'requirements',
    tool: 'submit_requirements',
    job: 'Write the requirements, each one testable. Where only the person can choose, add an open question with your recommendation, and submit again when you have the answers.',
    gate: 'allowPrd',
    next: 'research',
  },
  research: {
    subject: 'research',
    tool: 'submit_research',
    job: 'Make the technical choices that the requirements leave open. For each, give what you chose, what you rejected and why.',
    next: 'planning',
  },
  planning: {
    subject: 'tasks',
    tool: 'submit_plan',
    job: 'Split the work into tasks that other agents will do, each in a worktree of its own, in parallel unless one is after another. Each must leave the checks passing. Keep parallel tasks out of the same lines.',
    gate: 'allowPlan',
    next: 'implementation',
  },
} satisfies Partial<Record<Role, Stage>>

export function stageOf(role: string | null): Stage | undefined {
  return (STAGE_OF as Record<string, Stage>)[role ?? '']
}

/** A document is cut here in a prompt. The agent can read an artifact whole through its tool. */
const DOCUMENT_CHARS = 30_000

/** The latest revision of each of these documents, and the artifacts' names, for an agent with a fresh context. */
export function documentsSoFar(taskId: number, subjects: Subject[]): string {
  const documents = subjects.map((subject) => {
    const markdown = latestPlan(taskId, subject)?.markdown.slice(0, DOCUMENT_CHARS)
    return markdown && `## The ${SUBJECT_NAMES[subject]}\n\n${markdown.replaceAll(/^##/gm, '###')}`
  })
  const artifacts = all(ofTask('artifacts', taskId)).map(({ name, summary }) => `${name}: ${summary}`)
  return paragraphs(...documents, bullets('## Artifacts, which `read_artifact` gives', artifacts))
}
