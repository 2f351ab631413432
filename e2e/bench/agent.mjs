// An ACP agent for the benchmark. What it does is the word after "does:" in its prompt.
import { writeFileSync } from 'node:fs'
import { createInterface } from 'node:readline'

const EVENTS_A_SECOND = 200

const now = () => Math.round(performance.timeOrigin + performance.now())
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
const update = (change) => send({ method: 'session/update', params: { sessionId: 'bench', update: change } })
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } })

/** Words that carry the time at which they were sent, and a tool call after every fifty. */
function stream() {
  const startedAt = now()
  let sent = 0
  return setInterval(() => {
    for (; sent < ((now() - startedAt) * EVENTS_A_SECOND) / 1000; sent++) {
      if (sent % 50 < 49) say(`at${now()} `)
      else
        update({
          sessionUpdate: 'tool_call',
          toolCallId: `call${sent}`,
          title: 'grep total',
          kind: 'search',
          status: 'completed',
        })
    }
  }, 1000 / EVENTS_A_SECOND)
}

let turn
createInterface(process.stdin)
  .on('close', () => process.exit())
  .on('line', (line) => {
    const { id, method, params } = JSON.parse(line)
    if (method === 'initialize')
      send({ id, result: { protocolVersion: 1, agentCapabilities: { loadSession: true } } })
    if (method === 'session/new' || method === 'session/load') send({ id, result: { sessionId: 'bench' } })
    if (method === 'session/cancel') {
      clearInterval(turn.timer)
      send({ id: turn.id, result: { stopReason: 'cancelled' } })
    }
    if (method !== 'session/prompt') return
    const [, does, megabytes] = /does: (\w+) ?(\d*)/.exec(JSON.stringify(params))
    turn = { id, timer: does === 'stream' && stream() }
    say('Working. ')
    if (does === 'share') writeFileSync(`${process.env.HOME}/credential`, process.env.FORGE_RUN)
    if (does === 'flood') {
      say('x'.repeat(megabytes * 1e6))
      send({ id, result: { stopReason: 'end_turn' } })
    }
    if (does !== 'edit') return
    // As long as a quick real turn, so that what Forge does at a start is over.
    setTimeout(() => {
      writeFileSync('ended-at', String(now()))
      send({ id, result: { stopReason: 'end_turn' } })
    }, 5000)
  })
