import { z } from 'zod'
import {
  ALL_GATES_ASK,
  type IterationDetail,
  orderOf,
  type Requirements,
  type TaskPlan,
} from '../iteration.ts'
import type { Card, TaskLink, TaskSummary } from '../task.ts'
import type { EntryLink } from '../tree.ts'
import { id, line, ofProject, ofTask, prose, scriptable, takes, text } from './method.ts'
import { title, uploads } from './tasks.ts'
import { entryKey } from './tree.ts'

const filled = line.min(1)
export const passage = text(20_000).trim().min(1)

export const requirements = z.object({
  summary: passage,
  requirements: z
    .array(z.object({ type: z.enum(['functional', 'non_functional']), text: filled }))
    .min(1)
    .max(200),
}) satisfies z.ZodType<Requirements>

/** `minCriteria`: an agent's plan needs them, and a person's does not. */
export function taskPlan(
  minCriteria: number,
): z.ZodObject<{ overview: z.ZodType<string>; tasks: z.ZodType<TaskPlan['tasks']> }> {
  const task = z.object({
    title,
    goal: text(20_000).default(''),
    actionItems: z.array(filled).max(100).default([]),
    criteria: z.array(filled).min(minCriteria).max(100),
    after: z
      .array(id)
      .max(100)
      .default([])
      .describe('The places in this list, counted from 1, of the tasks that must land first'),
  })
  const tasks = z
    .array(task)
    .min(1)
    .max(200)
    .superRefine((all, context) => {
      const order = orderOf(all)
      if (typeof order === 'string') context.addIssue(order)
    })
  return z.object({ overview: text(20_000), tasks })
}

const request = prose.refine((words) => words.trim() !== '', 'Describe the feature')
const options = {
  gates: z.object({ allowPrd: z.boolean(), allowPlan: z.boolean(), allowMerge: z.boolean() }),
  reviewEach: z.boolean(),
  writeSpecs: z.boolean(),
}
const fast = z.boolean().default(false)
/** The keys of the features that must land first. */
const waitsFor = z.array(filled).max(20).default([])

export const lifecycleMethods = {
  /** A name, a free key and slug, and a place beside the most similar feature. */
  'iteration.propose': takes({ ...ofProject, request }).returns<{
    name: string
    key: string
    parentKey: string | null
    slug: string
    similar: EntryLink[]
  }>(),
  /** Adds the feature, unless one has the key, and starts an Iteration of it. Gives the card of its task. */
  'iteration.create': takes({
    ...ofProject,
    request,
    name: title,
    key: entryKey,
    /** What to make the slug of, in place of the name. */
    slug: line.default(''),
    parentKey: filled.nullable().default(null),
    uploads,
    instanceId: id.nullable().default(null),
    fast,
    waitsFor,
    gates: options.gates.default(ALL_GATES_ASK),
    reviewEach: options.reviewEach.default(false),
    writeSpecs: options.writeSpecs.default(false),
    /** Null takes the project's way of landing. */
    push: z.boolean().nullable().default(null),
    openPr: z.boolean().nullable().default(null),
  }).returns<Card>(),
  /** `iteration.create` for scripts: every gate asks. `files` are absolute paths to attach. */
  'feature.new': takes(
    {
      ...ofProject,
      request,
      fast,
      waitsFor,
      agent: line.optional(),
      files: z.array(filled).max(20).default([]),
    },
    scriptable,
  ).returns<TaskSummary & { key: string; slug: string; lifecycle: string; similar: string[] }>(),
  /** The tasks of the feature's Iterations, newest first. */
  'iteration.list': takes({ featureId: id }).returns<TaskLink[]>(),
  'iteration.get': takes(ofTask).returns<IterationDetail>(),
  'iteration.configure': takes({ ...ofTask, ...z.object(options).partial().shape }).returns(),
  /** Saves the person's edit as a new revision. `plan.revisions` reads them, and `plan.approve` passes the gate. */
  'iteration.editRequirements': takes({ ...ofTask, content: requirements }).returns(),
  'iteration.editPlan': takes({ ...ofTask, content: taskPlan(0) }).returns(),

  /** Makes cards of a plan, with no pipeline. Each lands as a commit of its own. Gives their numbers. */
  'plan.createTasks': takes({
    ...ofProject,
    featureId: id.nullable().default(null),
    content: taskPlan(0),
    start: z.boolean(),
  }).returns<number[]>(),

  /** Starts a conversation that changes no code, and whose changes to the tree are proposals. */
  'skill.start': takes({
    ...ofProject,
    skill: z.enum(['bootstrap', 'brainstorm']),
    text: prose.trim(),
    instanceId: id.nullable().default(null),
  }).returns<Card>(),
  /** The bootstraps and brainstorms that are not cancelled, newest first. */
  'skill.list': takes(ofProject).returns<Card[]>(),
  /** Has the agent write down where it stands, and goes on in a fresh conversation. */
  'task.handOff': takes(ofTask).returns(),
}
