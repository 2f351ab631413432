/** What a revision is of: a task's own plan, a stage's result, or a brainstorm's design. */
export const SUBJECT_NAMES = {
  plan: 'plan',
  analysis: 'analysis',
  requirements: 'requirements',
  research: 'research',
  tasks: 'plan',
  design: 'design',
} as const
export type Subject = keyof typeof SUBJECT_NAMES

/** Its content never changes. A new plan is a new revision. */
export interface PlanRevision {
  id: number
  number: number
  author: 'agent' | 'person'
  subject: Subject
  markdown: string
  /** The structured result that the Markdown was written from, for a stage's subjects. */
  content: object | null
  createdAt: number
  approvedAt: number | null
  comments: PlanComment[]
}

export interface PlanComment {
  id: number
  /** The passage that the comment is about, or empty for the whole plan. */
  quote: string
  body: string
  sent: boolean
}
