import { readFileSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { instanceOf, openSession } from '../../e2e/fixtures/session.ts'

/** An ACP agent whose turn is the given code. */
function open(turn, options = {}) {
  const program = `
    const send = (message) => console.log(JSON.stringify(message))
    const say = (text) => send({ method: 'session/update', params: { update: { sessionUpdate: 'agent_message_chunk', content: { text } } } })
    let replied
    const request = (method, params) => new Promise((resolve) => { replied = resolve; send({ id: 'r', method, params }) })
    require('readline').createInterface(process.stdin).on('line', async (line) => {
      const { id, method, result, error } = JSON.parse(line)
      if (!method) return replied(result ?? error)
      if (method === 'session/prompt') { ${turn} }
      if (id) send({ id, result: { sessionId: 's', stopReason: 'end_turn' } })
    })`
  const instance = instanceOf('acp', {
    command: 'node',
    args: ['-e', program],
    variables: { API_KEY: 'hunter2"hunter2' },
  })
  return openSession(instance, { cwd: process.env.HOME, ...options })
}

test('garbage and a line of 100 MB give one notice, and the turn goes on', async () => {
  const agent = await open(
    `for (const line of ['x'.repeat(1e8), 'Warning!', '[1]', 'null']) console.log(line); say('Still here é')`,
  )
  expect(await agent.prompt('Go.')).toEqual({ outcome: 'completed' })
  expect(agent.all('notice')).toEqual([{ type: 'notice', text: expect.stringContaining('too long') }])
  expect(agent.said()).toBe('Still here é')
})

test('the log has a limit', async () => {
  const agent = await open(
    `for (let i = 0; i < 1000; i++) send({ method: 'noise', params: 'x'.repeat(30000) })`,
  )
  await agent.prompt('Go.')
  await agent.session.close()
  expect(statSync(agent.logFile).size).toBeLessThan(21 * 1024 * 1024)
})

test('a crash names the command, its exit code and its stderr, but no secret', async () => {
  const agent = await open(
    `say(process.env.API_KEY); process.stderr.write('bad key ' + process.env.API_KEY); process.exit(3)`,
  )
  const { outcome, detail } = await agent.prompt('Go.')
  expect(outcome).toBe('crashed')
  expect(detail).toMatch(/node -e [^]*exited with code 3\nbad key \[redacted\]$/)
  expect(readFileSync(agent.logFile, 'utf8')).not.toContain('hunter2')
})

test.each(['/nowhere', '/dev/null/folder'])('a start in %s ends the turn with its cause', async (cwd) => {
  const agent = await open('', { cwd })
  expect(await agent.prompt('Go.')).toEqual({
    outcome: 'crashed',
    detail: expect.stringContaining(`could not start in ${cwd}`),
  })
})

test('an agent that ignores an interrupt is closed', async () => {
  const agent = await open(`return say('Working')`)
  const turn = agent.prompt('Go.')
  await agent.next('text')
  agent.session.interrupt()
  expect(await turn).toEqual({ outcome: 'interrupted' })
  expect(agent.session.alive).toBe(false)
})

test('a request of an unknown kind is shown, and stays open when its agent dies', async () => {
  const agent = await open(`request('future/thing', { a: 1 }); process.exit(1)`)
  let signal
  agent.person.permit = (_, given) => new Promise(() => (signal = given))
  expect(await agent.prompt('Go.')).toMatchObject({ outcome: 'crashed' })
  expect(agent.permissions).toEqual([{ kind: 'tool', tool: 'future/thing', input: '{\n  "a": 1\n}' }])
  expect(signal.aborted).toBe(false)
})

test('an elicitation becomes one question for each field', async () => {
  const oneOf = [
    { const: 'pg', title: 'Postgres' },
    { const: 'lite', title: 'SQLite' },
  ]
  const properties = {
    store: { type: 'string', oneOf, default: 'lite' },
    tests: { type: 'boolean', title: 'With tests?' },
    parts: { type: 'array', items: { enum: ['api', 'ui', 'cli'] } },
  }
  const form = JSON.stringify({ mode: 'form', message: 'Which store?', requestedSchema: { properties } })
  const agent = await open(`say(JSON.stringify(await request('elicitation/create', ${form})))`)
  const answers = ['Postgres', 'No', 'api, cli']
  agent.person.ask = () => answers.shift()
  await agent.prompt('Go.')
  expect(agent.questions).toMatchObject([
    { text: 'Which store?', recommended: 'SQLite' },
    { text: 'Which store?\nWith tests?' },
    { multiple: true },
  ])
  expect(JSON.parse(agent.said())).toEqual({
    action: 'accept',
    content: { store: 'pg', tests: false, parts: ['api', 'cli'] },
  })
})

test('a conversation is lost to an agent that cannot resume', async () => {
  const agent = await open('', { conversation: 's' })
  expect(await agent.prompt('Go.')).toMatchObject({ outcome: 'failed', conversationLost: true })
})
