// A light agent that speaks ACP. Its argument is the length of a turn in milliseconds. Each turn streams
// words, keeps a shell running, and adds a line to its task's file. `fault:NAME` in a prompt makes it misbehave.
import { spawn } from 'node:child_process'
import { randomBytes, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as pause } from 'node:timers/promises'

const TURN_MS = Number(process.argv[2])
const EVENT_MS = Math.min(400, TURN_MS / 4)
const MEGABYTE = 1024 * 1024

const print = async (output) => process.stdout.write(output) || once(process.stdout, 'drain')
const send = (message) => print(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
let cancelled = false

const FAULTS = {
  async garbage() {
    for (const line of [randomBytes(5000).toString('latin1'), '{"jsonrpc":', '[]', 'null', '\u001b[2J\0'])
      await print(`${line}\n`)
  },
  async line() {
    for (let sent = 0; sent < 100; sent++) await print('x'.repeat(MEGABYTE))
    await print('\n')
  },
  speech: ({ say }) => say('word '.repeat(MEGABYTE)),
  async flood({ say }) {
    for (;;) await say('word '.repeat(2000))
  },
  async hang({ say }) {
    process.on('SIGTERM', () => {})
    await say('Hanging.')
    await pause(3600_000)
  },
}

/** Adds a line to its task's file, and then to a journal in HOME. A reviewer is on no branch, and adds none. */
function edit() {
  const gitDir = existsSync('.git') && readFileSync('.git', 'utf8').slice('gitdir: '.length).trim()
  const number = gitDir && /forge\/(\d+)/.exec(readFileSync(`${gitDir}/HEAD`, 'utf8'))?.[1]
  if (!number) return
  const line = `${number} ${randomUUID()}\n`
  appendFileSync(`task-${number}.txt`, line)
  appendFileSync(`${process.env.HOME}/journal`, line)
}

async function turn({ sessionId, prompt: [{ text }] }) {
  const update = (fields) => send({ method: 'session/update', params: { sessionId, update: fields } })
  const say = (words, messageId) =>
    update({ sessionUpdate: 'agent_message_chunk', messageId, content: { type: 'text', text: words } })
  cancelled = false
  edit()
  await FAULTS[/fault:(\w+)/.exec(text)?.[1]]?.({ say })
  const shell = spawn('sleep', ['3600'], { detached: true, stdio: 'ignore' })
  const end = Date.now() + TURN_MS
  // oxlint-disable-next-line no-unmodified-loop-condition -- A notification sets it.
  for (let count = 0; Date.now() < end && !cancelled; count++) {
    const toolCallId = randomUUID()
    if (count % 10 < 9) await say('Some more words about the work. ', `${end}-${Math.floor(count / 10)}`)
    else
      await update({
        sessionUpdate: 'tool_call',
        toolCallId,
        kind: 'search',
        title: 'TODO',
        status: 'completed',
      })
    await pause(EVENT_MS)
  }
  shell.kill()
  await say(
    text.includes('"verdict"') ? '{"verdict":"approve","summary":"Fine.","findings":[]}' : 'Done.',
    'last',
  )
  return { stopReason: cancelled ? 'cancelled' : 'end_turn' }
}

const METHODS = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: true } }),
  'session/new': () => ({ sessionId: randomUUID() }),
  'session/load': () => ({}),
  'session/prompt': turn,
  'session/cancel': () => (cancelled = true),
}

// Like a real agent in the middle of a command, it outlives the program that it talks to.
process.stdout.on('error', () => {})
createInterface(process.stdin).on('line', (line) => void answer(line))

async function answer(line) {
  const { id, method, params } = JSON.parse(line)
  const result = await METHODS[method]?.(params)
  if (id !== undefined) await send({ id, result })
}
