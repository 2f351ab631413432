import { mkdir } from 'node:fs/promises'
import type { Access, Instance } from '#shared/agent.ts'
import { messageOf, Problem } from '#shared/problem.ts'
import { provideWorktree } from '../environments/prepare.ts'
import { recentSubjects } from '../git/refs.ts'
import { targetTip } from '../github/target.ts'
import { openingBrief } from '../mcp/brief.ts'
import type { Perform } from '../operations/queue.ts'
import { needsPlan } from '../plans/plans.ts'
import { loginEnvironment } from '../processes/environment.ts'
import { persist, whyUnwritable } from '../store/persist.ts'
import { get, insert, ofTask, update } from '../store/rows.ts'
import { afterCommit, all, db, first, one } from '../store/store.ts'
import type { RunRecord, Task } from '../store/tables.ts'
import { note, record, stopRunningCalls } from '../tasks/activity.ts'
import { attachmentFolder } from '../tasks/attachments.ts'
import { isUnattended, parentOf } from '../tasks/behaviour.ts'
import { setDoing } from '../tasks/doing.ts'
import { askForTurn, messagesForNextTurn, unsentMessages } from '../tasks/messages.ts'
import { dataFolder } from '../workspace.ts'
import { DRIVERS, STRATEGIES } from './drivers.ts'
import { findInstalled, instanceOf, isStructured, shortNameOf } from './instances.ts'
import { resolveLaunch } from './launch.ts'
import { afterTurn } from './outcome.ts'
import { composePrompt } from './prompt.ts'
import { endRun, liveRun, Run } from './run.ts'
import { NO_USAGE, recordTurn } from './turns.ts'

/** Enough for an agent to see the repository's style. */
const STYLE_SAMPLES = 8

/** The task's agent. If it seems to be missing it is looked for again, as it may just have been installed. */
async function chooseInstance(task: Task): Promise<Instance> {
  if (!instanceOf(task)?.installed) {
    await loginEnvironment({ refresh: true })
    await findInstalled()
  }
  const instance = instanceOf(task)
  if (instance) return { ...instance, model: task.model ?? instance.model }
  throw new Problem(
    `No coding agent is installed. For ${DRIVERS.claude.label}: ${DRIVERS.claude.install} Settings lists the others.`,
  )
}

function accessFor(task: Task, instance: Instance): Access {
  if (task.role !== 'implementer' || needsPlan(task)) {
    if (isStructured(instance)) return task.role === 'implementer' ? 'plan' : 'read'
    throw new Problem(
      `${instance.name} runs in a terminal, so it cannot be kept from editing. Change agent, or ask for no plan.`,
    )
  }
  if (instance.unrestricted) return 'unrestricted'
  return task.involvement === 'guided' ? 'ask' : 'edit'
}

/** The conversation that the Instance can take up: that of the last Run, if it was the same account's. Each role has its own. */
export function conversationFor(task: Task, { id, accountFolder }: Instance): string | null {
  const last = first(ofTask('runs', task.id).where('role', '=', task.role).orderBy('id', 'desc').limit(1))
  return last?.instance.id === id && last.instance.accountFolder === accountFolder ? last.conversation : null
}

function costOf(taskId: number, conversation: string | null): number {
  const turns = db
    .selectFrom('turns')
    .innerJoin('runs', 'runs.id', 'runId')
    .where('turns.taskId', '=', taskId)
  return one(
    turns
      .where('conversation', '=', conversation)
      .select(({ fn }) => fn<number>('total', ['costUsd']).as('usd')),
  ).usd
}

/** The turn is on record, but no process could be started for it. */
function failUnstarted(run: RunRecord, turnId: number, detail: string): void {
  const end = { outcome: 'failed', endedAt: Date.now() } as const
  recordTurn(turnId, end)
  update('runs', run.id, end)
  afterTurn(run, { outcome: 'failed', detail }, '')
}

/** Gives the agent its next turn: in its live process if that still fits, or else in a new Run. */
export const startTurn: Perform<'run'> = async ({ taskId, intent: { inTerminal } }, signal) => {
  const { task, project, cwd, base } = await provideWorktree(taskId, signal)
  const instance = await chooseInstance(task)
  const access = accessFor(task, instance)
  const current = liveRun(taskId)
  const fits = (run: RunRecord): boolean =>
    run.role === task.role &&
    run.policy.access === access &&
    JSON.stringify(run.instance) === JSON.stringify(instance)
  const handedOff = task.handoff === 'written'
  if (inTerminal || handedOff || !current?.alive || !fits(current.record)) await endRun(taskId)

  const conversation = handedOff ? null : conversationFor(task, instance)
  if (inTerminal && !conversation) throw new Problem('The agent has no conversation to continue yet.')
  const strategyId = inTerminal ? 'terminal' : DRIVERS[instance.driver].strategy
  const folder = attachmentFolder(task.key)
  const [strategy, program, tip, subjects, brief] = await Promise.all([
    STRATEGIES[strategyId](),
    resolveLaunch(instance, {
      access,
      cwd,
      checkout: project.path,
      resumeInTerminal: (inTerminal && conversation) || undefined,
    }),
    targetTip(project, task),
    conversation ? [] : recentSubjects(project.path, base, STYLE_SAMPLES),
    conversation ? '' : openingBrief(task),
    mkdir(folder, { recursive: true }),
  ])
  signal.throwIfAborted()

  return () => {
    const now = get('tasks', taskId)
    const messages = inTerminal ? [] : messagesForNextTurn(taskId)
    if (!inTerminal && unsentMessages(taskId).length === 0) return
    const checks = project.settings.checks.map(({ command }) => command)
    const prompt = composePrompt({ task: now, access, fresh: !conversation, checks, subjects, brief })
    const policy = { access, involvement: now.involvement, rules: project.settings.allowRules }
    const startedAt = Date.now()
    const kept = liveRun(taskId)
    const run =
      kept?.record ??
      insert('runs', {
        taskId,
        role: task.role,
        instance,
        strategy: strategyId,
        policy,
        conversation,
        startedAt,
      })
    const turn = insert('turns', {
      taskId,
      runId: run.id,
      heard: false,
      reply: '',
      ...NO_USAGE,
      targetTip: tip,
      startedAt,
    })
    recordTurn(turn.id, {})
    for (const { id, from, text, attachments } of messages) {
      update('messages', id, { turnId: turn.id })
      if (text || attachments.length > 0) record(taskId, { type: 'message', from, text, attachments })
    }
    if (!conversation) note(taskId, 'agent', `Briefed ${shortNameOf(instance)}`, { detail: prompt.text })
    if (inTerminal) note(taskId, 'agent', `You took over in ${shortNameOf(instance)}'s own terminal`)
    update('tasks', taskId, {
      instanceId: instance.id,
      candidateOpen: false,
      // Only a completed turn has written it.
      handoff: now.handoff === 'asked' || now.handoff === 'writing' ? 'writing' : null,
      rebrief: Boolean(inTerminal) && now.rebrief,
    })
    if (strategyId === 'terminal') setDoing(taskId, 'terminal', 'In its terminal')
    else setDoing(taskId, 'thinking', 'Starting')
    const priorCostUsd = costOf(taskId, conversation)
    const logFile = dataFolder('logs', task.key, `run-${run.id}.log`)
    const launch = {
      ...program,
      cwd,
      model: instance.model,
      access,
      conversation,
      priorCostUsd,
      attachmentFolder: folder,
      logFile,
    }
    afterCommit(() => {
      try {
        ;(kept ?? new Run(run, strategy, launch)).beginTurn(turn.id, prompt)
      } catch (error) {
        void persist(() => failUnstarted(run, turn.id, whyUnwritable(error) ?? messageOf(error)))
      }
    })
  }
}

/** Says of each task with a turn under way that Forge's exit stopped it. Unattended work goes on by itself. */
export function stopForExit(): void {
  for (const { taskId } of all(db.selectFrom('turns').select('taskId').where('outcome', 'is', null))) {
    const task = get('tasks', taskId)
    if (task.intent !== 'start') continue
    if (isUnattended(task)) {
      askForTurn(taskId)
      continue
    }
    // Resuming its parent then resumes all that were stopped.
    const parent = parentOf(task)
    for (const { id } of parent?.role === 'coordinator' && parent.kind === 'iteration'
      ? [task, parent]
      : [task]) {
      update('tasks', id, { intent: 'stop' })
    }
    note(taskId, 'agent', 'Forge closed during this turn. The work is kept: resume the task to go on.', {
      tone: 'warn',
    })
  }
}

/** At launch no process is Forge's, so every Run that the records show as live was interrupted. */
export function recoverRuns(): void {
  stopForExit()
  const endedAt = Date.now()
  for (const turn of all(db.selectFrom('turns').selectAll().where('outcome', 'is', null))) {
    stopRunningCalls(turn.taskId, turn.seq ?? 0)
    const lastSign = first(
      ofTask('activity', turn.taskId).where('source', '=', 'claim').orderBy('seq', 'desc').limit(1),
    )
    const reply = lastSign?.body.type === 'text' && lastSign.seq > (turn.seq ?? 0) ? lastSign.body.text : ''
    recordTurn(turn.id, { outcome: 'interrupted', reply })
    afterTurn(get('runs', turn.runId), { outcome: 'interrupted' }, '')
  }
  for (const { id, taskId } of all(db.selectFrom('runs').selectAll().where('endedAt', 'is', null))) {
    const last = first(ofTask('turns', taskId).where('runId', '=', id).orderBy('id', 'desc').limit(1))
    update('runs', id, { outcome: last?.outcome, endedAt })
  }
}
