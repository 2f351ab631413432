/** Its content never changes. A new plan is a new revision. */
export interface PlanRevision {
  id: number
  number: number
  author: 'agent' | 'person'
  markdown: string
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
