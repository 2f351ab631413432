import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ask, hang, run, say, tool, write } from '../../e2e/fixtures/model.ts'
import { inFolder } from '../../e2e/fixtures/repository.ts'
import { commands, family, setUp } from '../../e2e/fixtures/rig.ts'
import { endAllFamilies } from '../processes/family.ts'

const COMPLETED = { outcome: 'completed' }
const home = process.env.HOME

test.each(['claude', 'codex'])('%s puts a question to the person', async (driver) => {
  const { model, open, told } = await setUp(driver)
  const agent = await open({ access: 'edit' })
  agent.person.ask = () => 'Neither, use a flat file'
  model.script(ask('Which store?', ['Postgres', 'SQLite (Recommended)']))
  expect(await agent.prompt('Choose.')).toEqual(COMPLETED)
  expect(agent.questions).toMatchObject([
    { text: 'Which store?', options: [{ label: 'Postgres' }, { label: 'SQLite' }], recommended: 'SQLite' },
  ])
  expect(told()).toContain('Neither, use a flat file')
})

test('claude asks several questions one by one, and holds its turn open for background work', async () => {
  const { model, open, worktree, told } = await setUp('claude')
  const agent = await open({ access: 'edit' })
  const options = ['Yes', 'No'].map((label) => ({ label, description: label }))
  const questions = ['Tests?', 'Docs?'].map((question) => ({
    question,
    header: question,
    options,
    multiSelect: false,
  }))
  const wait = run('until [ -e go ]; do sleep 0.1; done', { background: true })
  model.script(
    tool('AskUserQuestion', { questions }),
    wait,
    say('Started.'),
    write('README.md', 'late\n'),
    say('Finished.'),
  )
  const turn = agent.prompt('Build.')
  expect(await agent.next('notice')).toMatchObject({
    text: expect.stringMatching(/^Waiting for background work: until/),
  })
  worktree.write({ go: '' })
  expect(await turn).toEqual(COMPLETED)
  expect(agent.said()).toBe('Started.Finished.')
  expect(agent.calls().at(-1)).toMatchObject({ kind: 'edit', target: 'README.md', added: 1, removed: 1 })
  expect(agent.questions.map(({ text }) => text)).toEqual(['Tests?', 'Docs?'])
  expect(told()).toMatch(/Tests\?"="Yes.*Docs\?"="Yes/)
  expect(model.requests[0].tools.join()).not.toMatch(/Worktree|Cron|Wakeup/)

  model.script(run('sleep 600', { background: true }), say('Serving.'))
  const serving = agent.prompt('Serve.')
  await agent.next('notice')
  agent.session.interrupt()
  expect(await serving).toEqual({ outcome: 'interrupted' })
})

test("codex leaves the user's configuration as it was", async () => {
  const { open } = await setUp('codex')
  const before = inFolder(home).read('.codex/config.toml')
  const agent = await open({ access: 'edit' })
  expect(await agent.prompt('Hello.')).toEqual(COMPLETED)
  await agent.session.close()
  expect(inFolder(home).read('.codex/config.toml')).toBe(before)
})

test("opencode keeps the user's rules for commands, and is offered no tool that would hang", async () => {
  const { model, open, has } = await setUp('opencode')
  const agent = await open({ access: 'edit' })
  model.script(run('touch mine'), run('touch never'), run('touch other'))
  expect(await agent.prompt('Go.')).toEqual(COMPLETED)
  expect(['mine', 'never', 'other'].map(has)).toEqual([true, false, true])
  expect(agent.permissions).toEqual([{ kind: 'command', command: 'touch other' }])
  expect(model.requests[0].tools.join()).not.toMatch(/task|question|plan_/)
})

test('claude takes up background work that ends during its last reply', async () => {
  const { model, open, worktree } = await setUp('claude')
  const agent = await open({ access: 'edit' })
  const replying = hang()
  model.script(
    run('until [ -e go ]; do sleep 0.1; done', { background: true }),
    replying,
    say('Started.'),
    say('Finished.'),
  )
  const turn = agent.prompt('Build.')
  await replying.reached
  worktree.write({ go: '' })
  await vi.waitFor(() => expect(readFileSync(agent.logFile, 'utf8')).toContain('"tasks":[]'), {
    timeout: 60_000,
  })
  replying.release()
  expect(await turn).toEqual(COMPLETED)
  expect(agent.said()).toBe('Started.Finished.')
})

test.each(['codex', 'gemini', 'opencode'])('%s asks nothing when it is unrestricted', async (driver) => {
  const { model, open, has } = await setUp(driver)
  const agent = await open({ access: 'unrestricted' })
  model.script(write('a.txt', 'a\n'), run('touch never'))
  expect(await agent.prompt('Go.')).toEqual(COMPLETED)
  expect([has('a.txt'), has('never'), agent.permissions]).toEqual([true, true, []])
})

test('the next launch ends an agent and its shell that outlived a killed Forge', async () => {
  const { model, instance, worktree } = await setUp('claude')
  const forge = `
    const { claude } = await import('./claude/strategy.ts')
    const { resolveLaunch } = await import('./launch.ts')
    const [instance, launch] = JSON.parse(process.argv[1])
    const host = { emit() {}, permit: async () => ({ allow: true }) }
    await claude.open({ ...launch, ...(await resolveLaunch(instance, launch)) }, host).prompt({ text: 'Go.', attachments: [] })`
  const launch = {
    cwd: worktree.path,
    access: 'edit',
    logFile: join(home, 'run.log'),
    attachmentFolder: home,
  }
  model.script(run('tail -f /dev/null'))
  const args = ['--input-type=module', '-e', forge, JSON.stringify([instance, launch])]
  const parent = execa(process.execPath, args, { cwd: import.meta.dirname, reject: false })
  onTestFinished(endAllFamilies)
  await vi.waitFor(async () => expect(await commands()).toContain('tail'), { timeout: 60_000 })
  parent.kill('SIGKILL')
  await parent
  expect(await commands()).toEqual(expect.arrayContaining(['claude', 'tail']))
  await endAllFamilies()
  expect(await family()).toEqual([])
})
