import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { instanceOf, openSession } from '../../../e2e/fixtures/session.ts'

function open(script, ...args) {
  const settings = {
    command: 'sh',
    args: ['-c', script, 'sh', ...args],
    variables: { API_KEY: 'hunter2-hunter2' },
  }
  return openSession(instanceOf('terminal', settings), { cwd: process.env.HOME })
}

test('the prompt arrives whole, as one argument and in a file, and the person can type', async () => {
  const agent = await open(
    'read typed; printf "<%s>" "$1" "$(cat "$2")" "$(cat "$FORGE_PROMPT_FILE")" "$typed"',
    '{prompt}',
    '{promptFile}',
  )
  agent.person.watch = (terminal) => terminal.write('yes\n')
  const prompt = `Fix $(this); and "that" $& {promptFile}`
  expect(await agent.prompt(prompt)).toEqual({ outcome: 'completed' })
  expect(readFileSync(agent.logFile, 'utf8')).toContain(`<${prompt}><${prompt}><${prompt}><yes>`)
  expect(agent.session.alive).toBe(false)
})

test('a failing exit is a crash, told without secrets', async () => {
  const agent = await open('echo "bad key $API_KEY"; exit 2')
  expect(await agent.prompt('Go.')).toEqual({
    outcome: 'crashed',
    detail: expect.stringMatching(/code 2\nbad key \[redacted\]$/),
  })
})

test('an interrupt ends the program, even one that is still starting', async () => {
  const agent = await open('sleep 600')
  const turn = agent.prompt('Go.')
  agent.session.interrupt()
  expect(await turn).toEqual({ outcome: 'interrupted' })
})
