import type { Usage } from './agent.ts'
import type { Subject } from './plan.ts'
import type { TaskLink } from './task.ts'

export const STAGES = [
  'analyze',
  'requirements',
  'research',
  'planning',
  'implementation',
  'review',
  'maintain',
] as const
export type Lifecycle = 'started' | 'blocked' | (typeof STAGES)[number]

export const LIFECYCLE_LABELS: Record<Lifecycle, string> = {
  started: 'Started',
  blocked: 'Blocked',
  analyze: 'Analyze',
  requirements: 'Requirements',
  research: 'Research',
  planning: 'Planning',
  implementation: 'Implementation',
  review: 'Review',
  maintain: 'Maintain',
}

/** Every move that an Iteration can make. `fast` takes the one from Started to Implementation. */
export const TRANSITIONS: Record<Lifecycle, Lifecycle[]> = {
  started: ['blocked', 'analyze', 'implementation'],
  blocked: ['started'],
  analyze: ['requirements'],
  requirements: ['research'],
  research: ['planning'],
  planning: ['implementation'],
  implementation: ['review', 'maintain'],
  review: ['implementation', 'maintain'],
  maintain: [],
}

export type Changeable = Exclude<Subject, 'plan' | 'design'> | 'artifacts' | 'iteration'

/** What each phase may add or change. So requirements lock after Planning, and no plan exists before it. */
export const ALLOWED: Record<Lifecycle, Changeable[]> = {
  started: [],
  blocked: [],
  analyze: ['analysis', 'artifacts'],
  requirements: ['requirements', 'artifacts'],
  research: ['research', 'requirements', 'artifacts'],
  planning: ['tasks', 'requirements', 'artifacts'],
  implementation: [],
  review: [],
  maintain: ['iteration'],
}

/** True means that no person is asked. */
export interface Gates {
  allowPrd: boolean
  allowPlan: boolean
  allowMerge: boolean
}

export const ALL_GATES_ASK: Gates = { allowPrd: false, allowPlan: false, allowMerge: false }

export interface Analysis {
  summary: string
  technologies: string[]
  files: string[]
}

export interface Requirements {
  summary: string
  requirements: { type: 'functional' | 'non_functional'; text: string }[]
}

export interface Research {
  summary: string
  decisions: { topic: string; chosen: string; rejected: string[]; rationale: string }[]
}

export interface PlannedTask {
  title: string
  goal: string
  actionItems: string[]
  criteria: string[]
  /** The places in the plan, counted from 1, of the tasks that must land first. */
  after: number[]
}

export interface TaskPlan {
  overview: string
  tasks: PlannedTask[]
}

/** The places of the tasks in an order that has each after its dependencies, or what makes that impossible. */
export function orderOf(tasks: Pick<PlannedTask, 'after'>[]): number[] | string {
  const stray = tasks.findIndex(({ after }) => after.some((place) => !tasks[place - 1]))
  if (stray >= 0) return `Task ${stray + 1} waits for a task that the plan does not have`
  const order = new Set<number>()
  while (order.size < tasks.length) {
    const next = tasks.findIndex(
      ({ after }, at) => !order.has(at + 1) && after.every((place) => order.has(place)),
    )
    if (next < 0)
      return `Tasks ${tasks.flatMap((_, at) => (order.has(at + 1) ? [] : at + 1)).join(', ')} wait for each other`
    order.add(next + 1)
  }
  return [...order]
}

export interface Artifact {
  id: number
  name: string
  category: 'PRD' | 'API' | 'Design' | 'Other'
  format: 'md' | 'txt' | 'yaml'
  summary: string
  content: string
}

export interface IterationOptions {
  gates: Gates
  /** Each of its tasks is reviewed by a person before it lands on the feature's branch. */
  reviewEach: boolean
  /** Its documents are committed under `specs/<slug>/`. */
  writeSpecs: boolean
}

/** One pass from a request to a merge. Its branch, conversation, gates and review are those of its task. */
export interface Iteration extends IterationOptions {
  taskId: number
  /** Word for word. */
  request: string
  slug: string
  fast: boolean
  lifecycle: Lifecycle
  /** Each phase that it has entered, in order. */
  history: { lifecycle: Lifecycle; at: number }[]
}

export interface IterationDetail extends Iteration {
  featureKey: string | null
  tasks: TaskLink[]
  artifacts: Artifact[]
  /** By the stages and by its tasks. */
  spent: Usage
}
