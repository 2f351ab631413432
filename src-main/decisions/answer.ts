import type { Choice } from '#shared/decision.ts'
import { paragraphs } from '#shared/documents.ts'
import { rulesFor } from '#shared/permissions.ts'
import { messageOf, Problem } from '#shared/problem.ts'
import { otherAgents } from '../agents/outcome.ts'
import { answerMessage, takeWaiter } from '../agents/requests.ts'
import { askingToRetry, mayRetry } from '../diagnostics/operations.ts'
import type { Handlers } from '../handlers.ts'
import { isStep, STEP_FAILURES } from '../operations/kinds.ts'
import { enqueue, retry } from '../operations/queue.ts'
import { approvePlan, requestRevision } from '../plans/plans.ts'
import { changeProjectSettings } from '../projects/settings.ts'
import { get, update } from '../store/rows.ts'
import { afterCommit } from '../store/store.ts'
import type { DecisionRecord, Operation } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { cancelTask, finish } from '../tasks/closing.ts'
import { halt, resume } from '../tasks/commands.ts'
import { isOutdated } from '../tasks/detail.ts'
import { dropDependency, editTask } from '../tasks/edit.ts'
import { tellAgent } from '../tasks/messages.ts'
import { CANCEL, raise, replyBox, settle } from './decisions.ts'

/** Hands the answer to the agent that waits for it, or else leaves it for the Run that resumes. */
function deliver({ id, taskId }: DecisionRecord, allowed: boolean, text: string, asMessage: string): void {
  const waiter = takeWaiter(id)
  if (waiter) return afterCommit(() => waiter({ allowed, text }))
  update('decisions', id, { granted: allowed })
  tellAgent(taskId, 'forge', asMessage)
}

/** `said` is the label of what was picked, or the person's own `words`. */
function carryOut(decision: DecisionRecord, choice: Choice, said: string, words: string): void {
  const { taskId, request } = decision
  const task = get('tasks', taskId)
  const asked = paragraphs(request.title, request.detail)
  switch (choice.action) {
    case 'always':
    case 'allow':
      if (choice.action === 'always' && request.permission) {
        const rules = [
          ...get('projects', task.projectId).settings.allowRules,
          ...rulesFor(request.permission),
        ]
        const unique = new Map(rules.map((rule) => [`${rule.kind} ${rule.pattern}`, rule]))
        changeProjectSettings(task.projectId, { allowRules: [...unique.values()] })
      }
      return deliver(decision, true, '', `This request of yours is now allowed, so try it again:\n${asked}`)
    case 'deny': {
      const reason = paragraphs('The person denied this.', words)
      return deliver(decision, false, reason, `${reason}\n${asked}`)
    }
    case 'answer':
      return deliver(decision, false, said, answerMessage(request.title, said))
    case 'reply':
      if (request.kind === 'plan') return requestRevision(taskId, words)
      return tellAgent(taskId, 'person', paragraphs(words, request.detail && `This is about: ${asked}`))
    case 'switch':
    case 'resume':
      if (choice.action === 'switch') editTask(taskId, { instanceId: choice.instanceId })
      else if (choice.message) tellAgent(taskId, 'forge', choice.message)
      update('tasks', taskId, { candidateOpen: false })
      return resume(taskId)
    case 'stop':
      return void halt(taskId, 'stop')
    case 'cancel':
      return cancelTask(taskId)
    case 'accept':
      note(taskId, 'landing', 'You accepted the task with nothing to land', { tone: 'pass' })
      return finish(task, null)
    case 'retry':
      return retry(get('operations', choice.operationId))
    case 'capture':
      update('decisions', decision.id, { granted: choice.hooks === 'run' })
      update('tasks', taskId, { intent: 'start' })
      return enqueue('capture', task, { for: 'files', hooks: choice.hooks === 'skip' ? 'skip' : undefined })
    case 'dismiss':
      return
    case 'approve_plan':
      return approvePlan(choice.revisionId)
    case 'raise_limit':
      return update('tasks', taskId, { spendLimitUsd: choice.limitUsd })
    case 'drop_dependency':
      return dropDependency(taskId, choice.taskId)
  }
}

/** A failed Step holds its task up, so it goes to the person. Other failures stay on their rows. */
export function raiseFailedOperation({ id, kind, taskId }: Operation, error: unknown): void {
  if (!(error instanceof Problem)) console.error(`The Operation "${kind}" failed.`, error)
  if (taskId === null || !isStep(kind)) return
  const task = get('tasks', taskId)
  const why = messageOf(error)
  const detail = error instanceof Problem ? error.detail : undefined
  note(taskId, 'worktree', STEP_FAILURES[kind], { tone: 'fail', detail: paragraphs(why, detail) })
  if (kind === 'cleanup' || task.intent === 'cancel') return
  const waits = kind === 'prepare' || kind === 'run'
  raise(taskId, {
    kind: 'failure',
    title: STEP_FAILURES[kind],
    why,
    detail,
    options: [
      { label: 'Retry', recommended: true, choice: { action: 'retry', operationId: id } },
      ...(kind === 'run' ? otherAgents(task) : []),
      waits
        ? { label: 'Stop', choice: { action: 'stop' } }
        : { label: 'Not now', choice: { action: 'dismiss' } },
      ...(waits ? [CANCEL] : []),
    ],
    words: waits || kind === 'land' ? undefined : replyBox(task),
  })
}

export const decisionHandlers: Handlers<'decision.answer' | 'operation.retry'> = {
  'decision.answer'({ decisionId, options, words }) {
    const decision = get('decisions', decisionId)
    const { request, resolution } = decision
    if (resolution) throw new Problem(`That decision is already closed: ${resolution.answer}.`)
    const picked = request.options.filter((_, at) => options.includes(at))
    const choice = picked[0]?.choice ?? (words ? request.words?.choice : undefined)
    if (!choice || (picked.length > 1 && !request.multiple)) throw new Problem('Pick one of the options.')
    const said = [...picked.map(({ label }) => label), words].filter(Boolean).join(', ')
    settle(decision, { by: 'person', answer: choice.action === 'deny' && words ? `Deny: ${words}` : said })
    carryOut(decision, choice, said, words)
  },
  'operation.retry'({ operationId }) {
    const operation = get('operations', operationId)
    if (!mayRetry(operation)) throw new Problem('That is no longer waiting for a retry.')
    const asking = askingToRetry(operation)
    if (asking) settle(asking, { by: 'person', answer: 'Retry' })
    if (isOutdated(operation)) throw new Problem('The task is under way again, so it keeps its worktree.')
    retry(operation)
  },
}
