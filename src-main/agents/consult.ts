import { randomUUID } from 'node:crypto'
import type { Instance, TurnEnd, Usage } from '#shared/agent.ts'
import { admit } from '../mcp/credentials.ts'
import { dataFolder } from '../workspace.ts'
import { DRIVERS, STRATEGIES } from './drivers.ts'
import { resolveLaunch } from './launch.ts'
import { addUsage, NO_USAGE } from './turns.ts'

const NOBODY = 'Nobody is there to ask. Go on with what you can read.'

/** Has an agent answer one prompt, in a fresh conversation in which it may only read. */
export async function consult(
  instance: Instance,
  cwd: string,
  text: string,
  signal: AbortSignal,
  /** The task under review. Its tree can then be read. */
  about?: { projectId: number; taskId: number },
): Promise<TurnEnd & { reply: string; usage: Usage }> {
  const [strategy, program] = await Promise.all([
    STRATEGIES[DRIVERS[instance.driver].strategy](),
    resolveLaunch(instance, { access: 'read' }),
  ])
  signal.throwIfAborted()
  let last = { id: '', text: '' }
  let usage = NO_USAGE
  const logFile = dataFolder('logs', 'consultations', `${randomUUID()}.log`)
  const fresh = { conversation: null, priorCostUsd: 0, attachmentFolder: cwd, logFile }
  const launch = { ...program, ...fresh, cwd, model: instance.model, access: 'read' } as const
  const admitted = about && admit(launch, { caller: { ...about, role: 'reviewer' } })
  const session = strategy.open(admitted?.launch ?? launch, {
    emit(event) {
      if (event.type === 'usage') usage = addUsage(usage, event.usage)
      if (event.type !== 'text' || event.thought) return
      last = { id: event.id, text: (event.id === last.id ? last.text : '') + event.delta }
    },
    permit: () => Promise.resolve({ allow: false, reason: NOBODY }),
    ask: ({ recommended }) => Promise.resolve(recommended ?? NOBODY),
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
