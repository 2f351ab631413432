import { randomUUID } from 'node:crypto'
import type { Instance, TurnEnd, Usage } from '#shared/agent.ts'
import { admit } from '../mcp/credentials.ts'
import { get } from '../store/rows.ts'
import type { Task } from '../store/tables.ts'
import { dataFolder } from '../workspace.ts'
import { DRIVERS, STRATEGIES } from './drivers.ts'
import { resolveLaunch } from './launch.ts'
import { MAX_REPLY_CHARS } from './recorder.ts'
import { judgeFor, raiseQuestion } from './requests.ts'
import { addUsage, NO_USAGE } from './turns.ts'

const NOBODY = 'Nobody is there to ask. Go on with what you are allowed to do.'

/** Has an agent answer one prompt, in a fresh conversation. Only a tester may do more than read. */
export async function consult(
  instance: Instance,
  cwd: string,
  text: string,
  signal: AbortSignal,
  /** The task under review. Its tree can then be read. */
  about?: { task: Task; role: 'reviewer' | 'tester'; access: 'read' | 'edit' },
): Promise<TurnEnd & { reply: string; usage: Usage }> {
  const asked = about?.access ?? 'read'
  const access = asked === 'edit' && instance.unrestricted ? 'unrestricted' : asked
  const [strategy, program] = await Promise.all([
    STRATEGIES[DRIVERS[instance.driver].strategy](),
    resolveLaunch(instance, { access, cwd, checkout: about && get('projects', about.task.projectId).path }),
  ])
  signal.throwIfAborted()
  let last = { id: '', text: '' }
  let usage = NO_USAGE
  const logFile = dataFolder('logs', 'consultations', `${randomUUID()}.log`)
  const fresh = { conversation: null, priorCostUsd: 0, attachmentFolder: cwd, logFile }
  const launch = { ...program, ...fresh, cwd, model: instance.model, access } as const
  const admitted =
    about &&
    admit(launch, { caller: { projectId: about.task.projectId, taskId: about.task.id, role: 'reviewer' } })
  const session = strategy.open(admitted?.launch ?? launch, {
    emit(event) {
      if (event.type === 'usage') usage = addUsage(usage, event.usage)
      if (event.type !== 'text' || event.thought) return
      last = {
        id: event.id,
        text: ((event.id === last.id ? last.text : '') + event.delta).slice(-MAX_REPLY_CHARS),
      }
    },
    permit(permission) {
      const allowed =
        about?.role === 'tester' &&
        judgeFor({ taskId: about.task.id, cwd, access }, permission, 'autonomous').verdict === 'allow'
      return Promise.resolve(allowed ? { allow: true } : { allow: false, reason: NOBODY })
    },
    ask(question) {
      if (about && question.recommended)
        raiseQuestion({ taskId: about.task.id, agent: `The ${about.role}` }, question, true)
      return Promise.resolve(question.recommended ?? NOBODY)
    },
    show() {},
  })
  const close = (): void => void session.close()
  signal.addEventListener('abort', close)
  const end = await session.prompt({ text, attachments: [] })
  admitted?.revoke()
  signal.removeEventListener('abort', close)
  await session.close()
  return { ...end, reply: last.text, usage }
}
