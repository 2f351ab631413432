import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { inFolder } from '../../e2e/fixtures/repository.ts'
import { instanceOf, openSession } from '../../e2e/fixtures/session.ts'
import { createSampleRepository } from './project.ts'
import { SCRIPT } from './script.ts'

const agent = instanceOf('acp', {
  command: process.execPath,
  args: [join(import.meta.dirname, 'agent.ts')],
  variables: { ELECTRON_RUN_AS_NODE: '1' },
})

async function sample() {
  const cwd = mkdtempSync(join(tmpdir(), 'sample-'))
  await createSampleRepository(cwd)
  const prompts = SCRIPT.map(({ title }, index) => `# Task ${index + 1}: ${title}`)
  return { cwd, prompts, changed: () => inFolder(cwd).git('status', '--porcelain') }
}

test('every edit and every revision passes the tests', async () => {
  const { cwd, prompts } = await sample()
  await Promise.all(
    prompts.map(async (prompt, index) => {
      const run = await openSession(agent, { cwd })
      await run.prompt(prompt)
      await run.prompt('Changes were requested')
      expect(
        run.permissions.filter(({ kind }) => kind === 'edit'),
        `task ${index + 1}`,
      ).toHaveLength(3)
    }),
  )
  expect((await execa('node', ['--test', '--test-reporter=tap'], { cwd })).stdout).toContain('# pass 8')
})

test('it changes nothing for a plan, an opinion, an unknown task or a denied edit', async () => {
  const { cwd, prompts, changed } = await sample()
  async function replyTo(prompt) {
    const run = await openSession(agent, { cwd })
    run.person.permit = () => ({ allow: false, reason: 'No.' })
    expect(await run.prompt(prompt)).toEqual({ outcome: 'completed' })
    return run.said()
  }
  const asked = [
    `${prompts[0]}\n\nWrite a plan`,
    `You are reviewing\n\n${prompts[0]}`,
    '# Task 4: Fly',
    prompts[1],
  ]
  expect(await Promise.all(asked.map(replyTo))).toEqual([
    expect.stringContaining('1. Write `src/discount.js`.'),
    expect.stringContaining('{"verdict":"request_changes"'),
    expect.stringContaining('not in my script'),
    expect.stringContaining('not allowed to write'),
  ])
  expect(changed()).toBe('')
})

test('it stops when cancelled, and a new process resumes its task', async () => {
  const { cwd, prompts, changed } = await sample()
  const first = await openSession(agent, { cwd })
  const turn = first.prompt(prompts[0])
  const { id: conversation } = await first.next('conversation')
  first.session.interrupt()
  expect([await turn, changed()]).toEqual([{ outcome: 'interrupted' }, ''])
  await first.session.close()

  const second = await openSession(agent, { cwd, conversation })
  await second.prompt('Carry on.')
  expect(second.said()).toMatch(/Commit message: Add discount codes$/)
})
