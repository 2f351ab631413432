import { expect, onTestFinished, test, vi } from 'vitest'
import { DEFAULT_NIGHT } from '#shared/autopilot.ts'
import { ask, fail, hang, mcp, run, say, write } from '../../e2e/fixtures/model.ts'
import { verdict } from '../../e2e/fixtures/stages.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'

async function setUp(names, settings = { checks: [check('test', 'test -f README.md')] }) {
  const workspace = await openWorkspace()
  const { call, until, model, taskNamed } = workspace
  const shop = await workspace.addProject(undefined, settings)
  const { projectId } = shop
  const featureIds = []
  for (const name of names)
    featureIds.push((await call('entry.add', { projectId, kind: 'feature', key: name, fields: { name } })).id)
  const role = { instanceId: (await call('agent.list'))[0].id, model: '' }
  const input = (more = {}) => ({
    projectId,
    featureIds,
    taskIds: [],
    settings: { ...DEFAULT_NIGHT, roles: { implementer: role, tester: role, reviewer: role }, ...more },
  })
  const report = () => call('autopilot.report', { projectId })
  return {
    ...workspace,
    shop,
    input,
    report,
    tester: (...steps) => model.scriptFor("You are testing another agent's work", ...steps),
    reviewer: (...steps) => model.scriptFor("You are reviewing another agent's work", ...steps),
    async start(more) {
      await call('autopilot.preflight', input(more))
      return taskNamed({ id: await call('autopilot.start', input(more)) })
    },
    ended: () => until(async () => (await report()).state === 'ended' && report()),
  }
}

function leap(ms) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms, shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
}

test('the pre-flight lists every failure at once, and nothing starts until it passes', async () => {
  const { call, input, model } = await setUp(['Cart'], { checks: [check('test', 'echo broken; false')] })
  model.script(fail(401))
  const night = input({ variables: ['STRIPE_KEY'], commands: ['no-such-tool up'] })
  const failures = (await call('autopilot.preflight', night)).filter(({ failure }) => failure)
  expect(failures.map(({ name }) => name)).toEqual([
    'Claude Code answers',
    'Setup and checks pass on main',
    'The agents can work unattended',
    'STRIPE_KEY is set',
    'no-such-tool is installed',
  ])
  await expect(call('autopilot.start', night)).rejects.toThrow('pre-flight')
})

test('a missing verdict and a tester that fixes are failures, and a handoff is not', async () => {
  const { start, ended, model, tester, reviewer, shop, until } = await setUp(['Cart'], {
    checks: [check('test', 'test -f README.md')],
    allowRules: [{ kind: 'command', pattern: 'cp' }],
  })
  const spec = mcp('submit_test_spec', { markdown: 'Try an empty cart.' })
  model.scriptFor(
    ': Cart\n',
    mcp('hand_off', { markdown: 'Nothing yet.' }),
    say('Over.'),
    spec,
    write('cart', '1\n'),
    say('Done.'),
    write('cart', '2\n'),
    say('Done.'),
    write('cart', '3\n'),
  )
  tester(say('All good, trust me.'), run('cp README.md cart'), verdict('approve'), verdict('approve'))
  reviewer(verdict('approve'))
  const night = await start({ allowMerge: true })

  const { items, records } = await ended()
  expect(items).toMatchObject([{ state: 'landed', failures: 2, checksPassed: ['test'] }])
  expect(records.map(({ kind, passed }) => `${kind} ${passed}`)).toEqual([
    'handoff null',
    'test-spec null',
    'test-results false',
    'test-results false',
    'test-results true',
    'review true',
  ])
  expect(model.requests.find(({ text }) => text.includes('You are testing'))?.text).toContain(
    'Try an empty cart.',
  )
  await until(async () => (await night.card()).status === 'done')
  expect(shop.read('cart')).toBe('3\n')
})

test('a question with no recommendation blocks only its own feature, which outlives the night', async () => {
  const { start, ended, model, tester, reviewer, shop, taskNamed } = await setUp(['Cart', 'Login'])
  model.scriptFor(': Cart\n', ask('Which currency?', ['EUR', 'USD']), write('cart', 'cart\n'))
  model.scriptFor(': Login\n', write('login', 'login\n'))
  tester(verdict('approve'))
  reviewer(verdict('approve'))
  const night = await start({ parallel: 1 })
  const { items } = await ended()
  expect(items.map(({ state }) => state)).toEqual(['blocked', 'landed'])
  await night.approve()
  await night.reaches('done')

  const cart = taskNamed(items[0].task)
  await cart.answer('EUR')
  await cart.approve()
  await cart.reaches('done')
  expect(shop.git('ls-files')).toBe('README.md\ncart\nlogin')
})

test('Pause holds everything, a hung agent is timed out, and the time limit ends the night', async () => {
  const { start, ended, report, model, call } = await setUp(['Cart', 'Login'])
  const hangs = [hang(), hang(), hang()]
  model.scriptFor(': Cart\n', ...hangs)
  const night = await start({ parallel: 1, limitMinutes: 60 })
  const look = () => night.act('task.edit')
  await hangs[0].reached
  await night.act('task.stop')
  await night.settled()
  expect([(await report()).state, (await call('overview')).nightRunning]).toEqual(['paused', false])
  await night.act('task.start')
  await hangs[1].reached

  leap(21 * 60_000)
  await look()
  expect((await hangs[2].reached).text).toContain('no sign of life for 20 min')
  leap(40 * 60_000)
  await look()
  expect(await ended()).toMatchObject({
    stoppedBecause: 'It reached its time limit of 1 h.',
    items: [{ state: 'unfinished' }, { state: 'unfinished' }],
  })
})

test('a night stops at its spending limit, and starts nothing more', async () => {
  const { start, ended, model, shop } = await setUp(['Cart', 'Login'])
  model.scriptFor(': Cart\n', write('cart', 'cart\n'))
  const night = await start({ parallel: 1, limitUsd: 0.0001 })
  expect((await ended()).stoppedBecause).toContain('spending limit')
  await night.settled()
  expect(model.requests.some(({ text }) => /: Login\n|You are testing/.test(text))).toBe(false)
  expect(shop.git('log', '--format=%s', 'autopilot/1')).toBe('Start')
})

test('a pre-flight can be cancelled, and a night stopped before it has a branch asks nothing', async () => {
  const { call, input, model, report, taskNamed } = await setUp(['Cart'])
  const answer = hang()
  model.script(answer)
  const cancelled = expect(call('autopilot.preflight', input())).rejects.toThrow('cancelled')
  await answer.reached
  await call('autopilot.cancelPreflight')
  await cancelled

  await call('autopilot.preflight', input())
  const night = taskNamed({ id: await call('autopilot.start', input()) })
  await night.act('autopilot.stop')
  await night.reaches('done')
  await night.settled()
  expect(await report()).toMatchObject({ state: 'ended', items: [{ state: 'unfinished' }] })
  expect([await call('inbox'), (await call('task.get', { taskId: night.id })).failures]).toEqual([[], []])
})

test("a tester's rate limit uses no try, and its default is recorded", async () => {
  const { start, ended, model, tester, reviewer } = await setUp(['Cart'])
  model.scriptFor(': Cart\n', write('cart', 'cart\n'))
  tester(
    fail(429, 'Please retry in 0.1s.'),
    ask('Which browser?', ['Firefox (Recommended)', 'Chrome']),
    verdict('approve'),
  )
  reviewer(verdict('approve'))
  await start()
  expect(await ended()).toMatchObject({
    items: [{ state: 'landed', failures: 0 }],
    defaults: [{ question: 'Which browser?', answer: expect.stringContaining('Firefox') }],
  })
})

test('a stopped night merges nothing, and the next can pick only what it left untouched', async () => {
  const { start, model, tester, reviewer, shop, call } = await setUp(['Cart', 'Login', 'Search'])
  const [testing, login] = [hang(), hang()]
  model.scriptFor(': Cart\n', write('cart', 'cart\n'))
  model.scriptFor(': Login\n', login)
  tester(testing, verdict('approve'))
  reviewer(verdict('approve'))
  const night = await start({ parallel: 1, allowMerge: true })
  await testing.reached
  expect((await call('overview')).runningAgents).toBe(1)
  await night.act('task.stop')
  await night.act('task.start')
  await login.reached
  await night.act('autopilot.stop')
  await night.reaches('review')
  expect(shop.git('log', '--format=%s', 'main')).toBe('Start')
  expect(await call('autopilot.choices', { projectId: shop.projectId })).toMatchObject({
    features: [],
    tasks: [{ title: 'Search' }],
  })
})

test('a signed-out tester uses no try, and the morning says that nothing landed', async () => {
  const { start, ended, model, tester, taskNamed } = await setUp(['Cart'])
  model.scriptFor(': Cart\n', write('cart', 'cart\n'))
  tester(fail(401))
  const night = await start()
  const { items } = await ended()
  expect.soft(items).toMatchObject([{ state: 'blocked', failures: 0 }])
  expect.soft((await taskNamed(items[0].task).decision()).why).toContain('claude auth login')
  expect((await night.decision()).title).toBe('Nothing landed during the night')
})

test('a cancelled night gives the picked cards back as they were, with their work', async () => {
  const { call, input, model, tester, reviewer, shop, taskNamed, until, report } = await setUp(['Search'])
  const picked = [
    await shop.start('Landed', [write('landed', 'landed\n')], { start: false }),
    await shop.start('Begun', [write('begun', 'begun\n'), hang()], { start: false, mode: 'manual' }),
    await shop.start('Untouched', [], { start: false, involvement: 'guided' }),
  ]
  const [landed, begun, untouched] = picked
  const searching = hang()
  model.scriptFor(': Search\n', searching)
  tester(verdict('approve'))
  reviewer(verdict('approve'))
  const wanted = { ...input(), taskIds: picked.map(({ id }) => id) }
  await call('autopilot.preflight', wanted)
  const night = taskNamed({ id: await call('autopilot.start', wanted) })
  for (const task of [landed, begun])
    await until(async () => (await task.activity()).some(({ call: made }) => made?.state === 'done'))
  await night.act('task.cancel')

  for (const task of picked) await task.reaches('todo')
  expect(await untouched.detail()).toMatchObject({ involvement: 'guided', parent: null })
  expect(await begun.detail()).toMatchObject({ involvement: 'standard', parent: null, targetBranch: 'main' })
  const search = taskNamed((await report()).items[0].task)
  await search.reaches('cancelled')
  expect((await search.detail()).involvement).toBe('standard')
  await begun.act('task.ready')
  await landed.act('task.start')
  await begun.approve()
  await begun.reaches('done')
  expect(shop.git('ls-files')).toBe('README.md\nbegun')
  await landed.approve()
  await landed.reaches('done')
  expect(shop.read('landed')).toBe('landed\n')
})

test('a task that is edited while it is judged is tested and reviewed again', async () => {
  const { start, ended, report, model, tester, reviewer, taskNamed } = await setUp(['Cart'])
  const reviewing = hang()
  model.scriptFor(': Cart\n', write('cart', 'cart\n'))
  tester(verdict('approve'), verdict('approve'))
  reviewer(reviewing, verdict('approve'), verdict('approve'))
  await start()
  await reviewing.reached
  await taskNamed((await report()).items[0].task).act('task.edit', { criteria: ['It has a total'] })
  reviewing.release()
  expect((await ended()).items).toMatchObject([{ state: 'landed', failures: 0 }])
  expect(model.requests.at(-1).text).toContain('It has a total')
})
