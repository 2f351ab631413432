import type { Analysis, PlannedTask, Requirements, Research, TaskPlan } from './iteration.ts'
import { taskNumbers } from './rules.ts'

export function paragraphs(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n')
}

/** A heading and its list, or nothing for an empty list. */
export function bullets(heading: string, lines: string[]): string {
  return lines.length > 0 ? `${heading}\n${lines.map((line) => `- ${line}`).join('\n')}` : ''
}

export function analysisText({ summary, technologies, files }: Analysis): string {
  return paragraphs(summary, bullets('## Technologies', technologies), bullets('## Files that matter', files))
}

export function requirementsText({ summary, requirements }: Requirements): string {
  const of = (kind: string): string[] =>
    requirements.filter(({ type }) => type === kind).map(({ text }) => text)
  return paragraphs(
    summary,
    bullets('## Functional', of('functional')),
    bullets('## Non-functional', of('non_functional')),
  )
}

export function researchText({ summary, decisions }: Research): string {
  const sections = decisions.map(({ topic, chosen, rejected, rationale }) =>
    paragraphs(`## ${topic}`, `**Chosen:** ${chosen}`, rationale, bullets('Rejected:', rejected)),
  )
  return paragraphs(summary, ...sections)
}

/** The goal of the card that a planned task becomes. */
export function goalText({ goal, actionItems }: PlannedTask): string {
  return paragraphs(goal, bullets('Action items:', actionItems))
}

export function planText({ overview, tasks }: TaskPlan): string {
  const sections = tasks.map((task, at) =>
    paragraphs(
      `## ${at + 1}. ${task.title}`,
      task.after.length > 0 && `After ${taskNumbers(task.after).replaceAll('#', '')}`,
      goalText(task),
      bullets('Acceptance criteria:', task.criteria),
    ),
  )
  return paragraphs(overview, ...sections)
}
