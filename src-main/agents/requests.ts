import { lstatSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'
import type { Access, Permission, Question } from '#shared/agent.ts'
import type { DecisionOption, DecisionRequest } from '#shared/decision.ts'
import { judge, type Judgement, rulesFor } from '#shared/permissions.ts'
import type { Involvement } from '#shared/task.ts'
import { raise, settle, withdraw } from '../decisions/decisions.ts'
import { get, ofTask, update } from '../store/rows.ts'
import { first, transaction } from '../store/store.ts'
import type { DecisionRecord } from '../store/tables.ts'
import type { Verdict } from './strategy.ts'

/** The Run that asks. */
export interface Asker {
  taskId: number
  cwd: string
  agent: string
  access: Access
}

export interface Answer {
  allowed: boolean
  text: string
}

/** The requests that a live agent waits on, by Decision. Any other's answer travels as a message. */
const waiters = new Map<number, { taskId: number; resolve: (answer: Answer) => void }>()

export function takeWaiter(decisionId: number): ((answer: Answer) => void) | undefined {
  const waiter = waiters.get(decisionId)
  waiters.delete(decisionId)
  return waiter?.resolve
}

export function forgetWaiters(taskId: number): void {
  for (const [id, waiter] of waiters) if (waiter.taskId === taskId) waiters.delete(id)
}

function answerTo({ id, taskId }: DecisionRecord, signal: AbortSignal): Promise<Answer> {
  signal.addEventListener('abort', () => {
    if (!waiters.delete(id)) return
    transaction(() => withdraw(taskId, 'The agent stopped asking', (decision) => decision.id === id))
  })
  return new Promise((resolve) => waiters.set(id, { taskId, resolve }))
}

/** Where a write to the path would end up. Null if that cannot be told, as behind a dangling link. */
function destination(path: string): string | null {
  try {
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path)
  } catch {
    return null
  }
  const parent = dirname(path) === path ? null : destination(dirname(path))
  return parent && join(parent, basename(path))
}

function within(cwd: string, path: string): string | null {
  const real = destination(path)
  const inside = real && relative(cwd, real)
  return inside && inside.split(sep)[0] !== '..' && !isAbsolute(inside) ? inside.replaceAll(sep, '/') : null
}

/** A person must read what will run, in its order, so characters that hide or reorder text are named instead. */
function spelled(text: string): string {
  return text.replace(
    /(?![\n\t]|\r\n)[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `<U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}>`,
  )
}

function describe(permission: Permission, cwd: string): Pick<DecisionRequest, 'title' | 'detail'> {
  switch (permission.kind) {
    case 'command':
      return { title: 'Wants to run', detail: permission.command }
    case 'edit': {
      const paths = permission.paths.map((path) => within(cwd, path) ?? destination(path) ?? path)
      return { title: `Wants to edit ${paths.join(', ')}`, detail: permission.preview }
    }
    case 'tool':
      return { title: `Wants to use ${permission.tool}`, detail: permission.input }
  }
}

export function judgeFor(
  { taskId, cwd, access }: Omit<Asker, 'agent'>,
  permission: Permission,
  involvement: Involvement,
): Judgement {
  const { allowRules: rules, checks } = get('projects', get('tasks', taskId).projectId).settings
  const inWorktree = (path: string): string | null => within(cwd, path)
  return judge(permission, {
    access,
    involvement,
    rules,
    checks: checks.map(({ command }) => command),
    inWorktree,
  })
}

export async function permit(asker: Asker, permission: Permission, signal: AbortSignal): Promise<Verdict> {
  const { taskId, cwd } = asker
  const { involvement } = get('tasks', taskId)
  const judgement = judgeFor(asker, permission, involvement)
  if (judgement.verdict === 'allow' && judgement.routine) return { allow: true }

  const { title, detail } = describe(permission, cwd)
  const described = { title: spelled(title), detail: detail && spelled(detail) }
  const subject = JSON.stringify(described)
  // What a person allowed after the agent had died is allowed once, when the resumed agent asks again.
  const granted = first(
    ofTask('decisions', taskId).where('granted', '=', true).where('subject', '=', subject),
  )
  if (granted) {
    update('decisions', granted.id, { granted: false })
    return { allow: true }
  }
  const request = { kind: 'permission', ...described, permission } as const
  if (judgement.verdict !== 'ask') {
    const answer = judgement.verdict === 'allow' ? 'Allowed' : 'Denied, as the task is Autonomous'
    transaction(() => settle(raise(taskId, { ...request, why: '', options: [] }), { by: 'rule', answer }))
    return judgement.verdict === 'allow' ? { allow: true } : { allow: false, reason: judgement.reason }
  }
  const patterns = involvement === 'guided' ? [] : rulesFor(permission).map(({ pattern }) => pattern)
  const always: DecisionOption[] = [
    {
      label: 'Always allow',
      description: `Adds a project rule for: ${patterns.join(', ')}`,
      choice: { action: 'always' },
    },
  ]
  const stated =
    permission.kind === 'command' && permission.reason ? ` ${asker.agent} says: ${permission.reason}` : ''
  const options: DecisionOption[] = [
    { label: 'Allow', choice: { action: 'allow' } },
    { label: 'Deny', choice: { action: 'deny' } },
    ...(patterns.length > 0 ? always : []),
  ]
  const words = { placeholder: 'Deny, and say what to do instead…', choice: { action: 'deny' } } as const
  const decision = transaction(() =>
    raise(taskId, { ...request, why: judgement.why + stated, options, words }, subject),
  )
  const { allowed, text } = await answerTo(decision, signal)
  return allowed ? { allow: true } : { allow: false, reason: text }
}

/** Raises the question. An Autonomous task takes the recommendation, and then this is its label. */
export function raiseQuestion(
  { taskId, agent }: Pick<Asker, 'taskId' | 'agent'>,
  question: Question,
  takesDefault = get('tasks', taskId).involvement === 'autonomous',
): DecisionRecord | string {
  const { text, options, recommended, multiple } = question
  return transaction(() => {
    const decision = raise(taskId, {
      kind: 'question',
      title: text,
      why: `${agent} needs your judgement.`,
      options: options.map((option) => ({
        ...option,
        recommended: option.label === recommended,
        choice: { action: 'answer' },
      })),
      multiple,
      words: { placeholder: 'Write another answer…', choice: { action: 'answer' } },
    })
    if (!recommended || !takesDefault) return decision
    settle(decision, { by: 'default', answer: recommended })
    return recommended
  })
}

export async function ask(asker: Asker, question: Question, signal: AbortSignal): Promise<string> {
  const raised = raiseQuestion(asker, question)
  return typeof raised === 'string' ? raised : (await answerTo(raised, signal)).text
}

export function answerMessage(question: string, answer: string): string {
  return `You asked: ${question}\nThe answer: ${answer}`
}
