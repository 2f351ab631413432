import { randomUUID } from 'node:crypto'
import { readFile, writeFile } from 'node:fs/promises'
import { Readable, Writable } from 'node:stream'
import { agent, type McpServer, ndJsonStream, PROTOCOL_VERSION, RequestError } from '@agentclientprotocol/sdk'
import { execa } from 'execa'
import { FEATURE_TASKS, titleIn, WHOLE_FEATURE } from './feature.ts'
import { perform } from './perform.ts'
import { SCRIPT } from './script.ts'
import { performStage } from './stage.ts'
import { Turn } from './turn.ts'

const sessions = new Map<
  string,
  { cwd: string; mcpServers: McpServer[]; title?: string; cancel?: AbortController }
>()

/** A session remembers only its task's title. In git's folder that is never committed, and goes with the worktree. */
async function memoryOf(cwd: string, sessionId: string): Promise<string> {
  const { stdout } = await execa('git', ['rev-parse', '--absolute-git-dir'], { cwd })
  return `${stdout}/sample-agent-${encodeURIComponent(sessionId)}`
}

agent({ name: 'forge-sample-agent' })
  .onRequest('initialize', () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentCapabilities: { loadSession: true },
  }))
  .onRequest('session/new', ({ params: { cwd, mcpServers } }) => {
    const sessionId = randomUUID()
    sessions.set(sessionId, { cwd, mcpServers })
    return { sessionId }
  })
  .onRequest('session/load', async ({ params: { cwd, mcpServers, sessionId } }) => {
    sessions.set(sessionId, {
      cwd,
      mcpServers,
      title: await readFile(await memoryOf(cwd, sessionId), 'utf8'),
    })
    return {}
  })
  .onRequest('session/prompt', async ({ params: { sessionId, prompt }, client }) => {
    const session = sessions.get(sessionId)
    if (!session) throw RequestError.resourceNotFound(sessionId)
    const { signal } = (session.cancel = new AbortController())
    const text = prompt.map((block) => (block.type === 'text' ? block.text : '')).join('\n')
    session.title ??= titleIn(text)
    if (session.title) await writeFile(await memoryOf(session.cwd, sessionId), session.title)
    const task = [...SCRIPT, ...FEATURE_TASKS, WHOLE_FEATURE].find(({ title }) => title === session.title)
    const turn = new Turn(client, sessionId, session.cwd, signal)
    try {
      const wasStage = task === WHOLE_FEATURE && (await performStage(turn, session.mcpServers, text))
      if (!wasStage) await perform(turn, task, text)
    } catch (error) {
      if (!signal.aborted) throw error
    }
    return { stopReason: signal.aborted ? 'cancelled' : 'end_turn' }
  })
  .onNotification('session/cancel', ({ params }) => sessions.get(params.sessionId)?.cancel?.abort())
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)))
