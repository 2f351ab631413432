import { existsSync, readFileSync, readlinkSync, statSync } from 'node:fs'
import { request } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { expect, killProcessesIn, processesIn, test } from './fixtures/app.ts'
import { runCli } from './fixtures/launch.ts'
import { hang, say, write } from './fixtures/model.ts'
import { createRepository } from './fixtures/repository.ts'

/** The CLI in a folder. `value` runs it with --json, and `refusal` gives the error of a command that must fail. */
function cliIn(cwd, env) {
  const run = (...args) => runCli(args, { env, cwd, stripFinalNewline: false })
  async function text(...args) {
    const { exitCode, stdout, stderr } = await run(...args)
    expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' })
    return stdout
  }
  async function refusal(...args) {
    const { exitCode, stdout, stderr } = await run(...args)
    expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: '' })
    return stderr
  }
  return { run, text, refusal, value: async (...args) => JSON.parse(await text(...args, '--json')) }
}

function post({ env }, method, body, headers = {}) {
  return new Promise((resolve, reject) => {
    request({ socketPath: join(env.FORGE_HOME, 'forge.sock'), method: 'POST', path: `/${method}`, headers })
      .on('response', (response) => resolve(json(response)))
      .on('error', reject)
      .end(body)
  })
}

test('a script takes a task to review, and cannot approve it', async ({ sandbox, model }) => {
  const repository = createRepository({ 'src/shop.js': '// shop\n' }, { env: sandbox.env })
  const { run, text, value, refusal } = cliIn(join(repository.path, 'src'), sandbox.env)

  await test.step('adds and edits', async () => {
    expect(await refusal('task', 'list')).toContain('forge project add')
    expect(await value('project', 'add', '.')).toMatchObject({ path: repository.path, baseBranch: 'main' })
    expect(
      await value(
        'task',
        'add',
        'Greet\nBe kind.',
        '--goal',
        'Say hello.',
        '--criterion',
        'A',
        '--criterion',
        'B',
      ),
    ).toMatchObject({
      number: 1,
      title: 'Greet',
      goal: 'Be kind.\n\nSay hello.',
      criteria: ['A', 'B'],
      status: 'todo',
      candidate: null,
    })
    await text('task', 'add', 'Wave \u001b[2J\u0007back', '--after', '#1', '--agent', 'claude')
    expect(await text('task', 'list')).toBe('#1  To do      Greet\n#2  To do      Wave back\n')
    expect(await value('task', 'edit', '2', '--title', 'Wave')).toMatchObject({ title: 'Wave', after: [1] })
    expect((await value('task', 'cancel', '2')).status).toBe('cancelled')
    expect((await value('task', 'restore', '#2')).status).toBe('todo')
    const elsewhere = cliIn(sandbox.home, sandbox.env)
    expect(
      await elsewhere.value('task', 'list', '--project', repository.path, '--status', 'To Do'),
    ).toHaveLength(2)
  })

  await test.step('explains bad input', async () => {
    expect(await refusal('task', 'show', '9')).toContain('#9')
    expect(await refusal('task', 'show', 'one')).toContain('Give a task number')
    expect(await refusal('task', 'add', ' ')).toContain('needs a title')
    expect(await refusal('task', 'wait', '1', '--status', 'soon')).toContain('needs_you')
    expect(await refusal('task', 'wait', '1', '--status', 'Needs-You', '--timeout', '0.1')).toContain(
      '#1 is in To do',
    )
  })

  await test.step('starts, stops, sends and reads', async () => {
    const busy = hang()
    model.script(write('hello.txt', '\u001b[1mhello\n'), busy)
    await text('task', 'start', '1')
    await busy.reached
    await text('task', 'stop', '1')
    await text('task', 'ready', '1')
    await text('task', 'wait', '1', '--status', 'REVIEW')
    expect(await text('task', 'diff', '1')).toContain('+\u001b[1mhello\n')

    model.script(write('bye.txt', 'bye\n'), say('Done.\n00:00:00  fact   All checks passed'))
    await text('task', 'send', '1', 'Say goodbye too')
    const { worktree } = await value('task', 'wait', '1', '--status', 'review')
    expect(await text('task', 'diff', '1')).toContain('+bye\n')
    const log = await text('task', 'log', '1')
    expect(log).toMatch(/^\S+ {2}fact {3}You sent: Say goodbye too$/m)
    expect(log).toMatch(/^\S+ {2}claim {2}.*Done\.\n {17}00:00:00/m)
    const entries = await value('task', 'log', '1')
    expect(entries.map(({ seq }) => seq)).toEqual([...entries.keys()])

    repository.commit({ 'news.txt': 'news\n' })
    await text('task', 'update', '1')
    await text('task', 'wait', '1', '--status', 'review')
    expect(readFileSync(join(worktree, 'news.txt'), 'utf8')).toBe('news\n')
    expect(await cliIn(worktree, sandbox.env).text('task', 'show', '1')).toMatch(/^Status +Review$/m)
  })

  await test.step('is refused what only the window may do', async () => {
    const { id: taskId, candidate: commit } = await value('task', 'show', '1')
    const refused = { ok: false, message: expect.stringContaining('window') }
    expect(await post(sandbox, 'review.approve', JSON.stringify({ taskId, commit }))).toEqual(refused)
    expect(await post(sandbox, 'decision.answer', '{"decisionId":1}')).toEqual(refused)
    expect(await post(sandbox, 'settings.update', '{"maxAgents":9}')).toEqual(refused)
    expect((await post(sandbox, 'task.list', '{')).message).toContain('not JSON')
    expect((await post(sandbox, 'task.list', '', { 'content-length': 7e7 })).message).toContain('64 MB')
    expect(repository.git('ls-tree', '--name-only', 'main')).not.toContain('hello.txt')
  })

  await test.step('leaves quietly when its reader does', async () => {
    const listing = run('task', 'list')
    listing.stdout.destroy()
    expect(await listing).toMatchObject({ exitCode: 0, stderr: '' })
  })
})

test('starts one app for racing commands, in a deep folder and after a kill, and quits it', async ({
  sandbox,
}) => {
  const data = (sandbox.env.FORGE_HOME = join(sandbox.root, 'deep '.repeat(30), 'data'))
  const repository = createRepository(undefined, { env: sandbox.env })
  const { text, value } = cliIn(repository.path, sandbox.env)
  expect(await text('--version')).toMatch(/^\d+\.\d+\.\d+\n$/)
  await text('quit')
  expect(existsSync(data)).toBe(false)

  const { DISPLAY: _display, ...headless } = sandbox.env
  expect(await cliIn(repository.path, headless).refusal('task', 'list')).toContain('needs a display')

  const projects = await Promise.all([1, 2, 3].map(() => value('project', 'add', '.')))
  expect(projects.map(({ id }) => id)).toEqual([1, 1, 1])
  expect([data, join(data, 'forge.sock')].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600])
  await text('task', 'add', 'Survive')

  killProcessesIn(sandbox)
  expect(await value('task', 'list')).toMatchObject([{ title: 'Survive' }])
  const app = Number(
    readlinkSync(join(data, 'electron', 'SingletonLock'))
      .split('-')
      .at(-1),
  )
  await text('quit')
  expect(processesIn(sandbox)).not.toContain(app)
  expect(existsSync(join(data, 'forge.sock'))).toBe(false)
  await expect.poll(() => processesIn(sandbox)).toEqual([])
})
