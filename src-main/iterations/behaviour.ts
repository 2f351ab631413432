import { paragraphs } from '#shared/documents.ts'
import { type Lifecycle, LIFECYCLE_LABELS, type TaskPlan } from '#shared/iteration.ts'
import { SUBJECT_NAMES } from '#shared/plan.ts'
import { isBusy } from '#shared/rules.ts'
import { runsUnasked } from '#shared/sensitive.ts'
import type { TaskFacts } from '#shared/task.ts'
import { turnsAs } from '../agents/turns.ts'
import { settle, withdraw } from '../decisions/decisions.ts'
import { enqueue } from '../operations/queue.ts'
import { approvePlan, askForApproval, latestPlan } from '../plans/plans.ts'
import { createPlannedTasks } from '../plans/split.ts'
import { landIfUnheld, queueLanding } from '../reviews/verdicts.ts'
import { get, remove, update } from '../store/rows.ts'
import type { Task } from '../store/tables.ts'
import { type Behaviour, childrenOf, isClosed } from '../tasks/behaviour.ts'
import { askForTurn, unsentMessages } from '../tasks/messages.ts'
import { sendBack } from '../tasks/sendBack.ts'
import { iterationOf, moveTo } from './records.ts'
import { writeSpecs } from './specs.ts'
import { documentsSoFar, STAGE_OF, stageOf } from './stages.ts'

function enter(taskId: number, lifecycle: Lifecycle): void {
  moveTo(taskId, lifecycle)
  const role = lifecycle in STAGE_OF ? (lifecycle as keyof typeof STAGE_OF) : 'coordinator'
  update('tasks', taskId, { role, fixAttempts: 0, intent: 'start' })
  if (role !== 'coordinator') askForTurn(taskId)
}

/** The approved plan's tasks, or for a fast Iteration the one that is the request itself. */
function createChildren(task: Task): void {
  const { id: parentId, projectId, featureId, instanceId, attachments, title, goal } = task
  const whole = { overview: '', tasks: [{ title, goal, actionItems: [], criteria: [], after: [] }] }
  const plan = (latestPlan(parentId, 'tasks')?.content as TaskPlan | undefined) ?? whole
  createPlannedTasks(projectId, plan, { parentId, featureId, instanceId, attachments, start: true })
}

function coordinate(task: Task): boolean {
  const children = childrenOf(task.id)
  if (children.length === 0) createChildren(task)
  else if (children.every(isClosed)) {
    if (iterationOf(task.id).writeSpecs) writeSpecs(task.id)
    // From here on it is an ordinary task: changes that the review asks for are made on its branch.
    update('tasks', task.id, { role: 'implementer' })
    enqueue('capture', task, { for: 'files' })
  } else return false
  return true
}

/** Where the facts say that the lifecycle should be, if that follows from them alone. */
function impliedBy(facts: TaskFacts, lifecycle: Lifecycle): Lifecycle {
  const building = lifecycle === 'implementation' || lifecycle === 'review'
  if (building && facts.done) return 'maintain'
  if (building) return facts.candidate && facts.step !== 'verify' ? 'review' : 'implementation'
  if (lifecycle === 'started' || lifecycle === 'blocked')
    return facts.waitsFor.length > 0 ? 'blocked' : 'started'
  return lifecycle
}

function takesOnChecks(parent: Task, child: Task): boolean {
  return !iterationOf(parent.id).reviewEach && child.involvement !== 'guided'
}

export const iterationBehaviour: Behaviour = {
  branch: ({ id }) => `feat/${iterationOf(id).slug}`,

  advance(task, facts) {
    const { lifecycle, fast } = iterationOf(task.id)
    const implied = impliedBy(facts, lifecycle)
    const free = facts.intent === 'start' && facts.hasWorktree && !isBusy(facts) && facts.openDecisions === 0
    if (implied !== lifecycle) moveTo(task.id, implied)
    else if (free && lifecycle === 'started') enter(task.id, fast ? 'implementation' : 'analyze')
    else return free && task.role === 'coordinator' && lifecycle === 'implementation' && coordinate(task)
    return true
  },

  assignment({ id, role }) {
    const stage = stageOf(role)
    if (!stage) return documentsSoFar(id, ['requirements', 'research', 'tasks'])
    return paragraphs(
      `## This stage: ${LIFECYCLE_LABELS[iterationOf(id).lifecycle]}`,
      `${stage.job} Change no file. Hand in your result with Forge's \`${stage.tool}\` tool, and then end your turn. \`add_artifact\` keeps a longer document, such as an API design.`,
      documentsSoFar(
        id,
        Object.values(STAGE_OF).map(({ subject }) => subject),
      ),
    )
  },

  afterAssignment({ id, role }) {
    const stage = stageOf(role)
    if (!stage) return
    const revision = latestPlan(id, stage.subject)
    if (!revision || revision.createdAt < (turnsAs(id, role).at(-1)?.startedAt ?? 0)) {
      return sendBack(id, {
        topic: 'plan',
        title: 'No result was handed in',
        instruction: `Hand it in with \`${stage.tool}\`.`,
        output: '',
      })
    }
    if (stage.gate) {
      const gate = askForApproval(
        revision,
        `${LIFECYCLE_LABELS[stage.next]} starts from this exact revision.`,
      )
      if (!iterationOf(id).gates[stage.gate]) return
      settle(gate, { by: 'rule', answer: 'Approved, as you allowed' })
    }
    approvePlan(revision.id)
  },

  approved({ id, role }, { subject }) {
    const stage = stageOf(role)
    if (stage?.subject !== subject) return
    // The next stage's agent could make nothing of these.
    withdraw(
      id,
      `The ${SUBJECT_NAMES[subject]} went on without an answer`,
      ({ request }) => request.kind === 'question',
    )
    for (const message of unsentMessages(id)) remove('messages', message.id)
    enter(id, stage.next)
  },

  mayMerge: ({ id }) => iterationOf(id).gates.allowMerge,

  checked({ id }, candidate) {
    if (iterationOf(id).gates.allowMerge) landIfUnheld(candidate, 'gate')
  },

  briefChild: ({ id, title }) =>
    !iterationOf(id).fast &&
    paragraphs(
      `This task is one part of the feature "${title}". Other agents do the other parts.`,
      documentsSoFar(id, ['requirements', 'research']),
    ),

  takesOnChecks,

  childChecked(parent, candidate) {
    if (takesOnChecks(parent, get('tasks', candidate.taskId)) && !candidate.sensitive.some(runsUnasked))
      queueLanding(candidate, { by: 'checks', override: null })
  },
}
