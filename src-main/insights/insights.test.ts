import { mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startGitHub } from '../../e2e/fixtures/github.ts'
import { ask, say, write } from '../../e2e/fixtures/model.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'
import { latest } from '../store/rows.ts'

const HOUR = 3600_000
const hours = (ms) => Math.round(ms / HOUR)
const pass = (count) => vi.setSystemTime(Date.now() + count * HOUR)

function startClockAt(hour) {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2027, 2, 1, hour), shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
}

test("a wait for the person is not an agent's work, and a first try is the first revision", async () => {
  startClockAt(23)
  const { addProject, call } = await openWorkspace()
  const shop = await addProject(undefined, { checks: [check('test', '! grep -s bug cart')] })
  const task = await shop.start('Cart', [
    ask('Which?', ['A', 'B']),
    write('cart', 'bug\n'),
    say('Done.'),
    write('cart', 'fine\n'),
  ])
  await task.decision()
  pass(3)
  const meanwhile = await call('insights', { projectId: shop.projectId, days: 2 })
  expect(meanwhile.days.map(({ workingMs }) => hours(workingMs))).toEqual([0, 0])
  await task.answer('A')
  await task.approve()
  await task.reaches('done')

  const { days, agents } = await call('insights', { projectId: shop.projectId, days: 2 })
  expect(
    days.map(({ landed, workingMs, waitingMs }) => [landed, hours(workingMs), hours(waitingMs)]),
  ).toEqual([
    [0, 0, 1],
    [1, 0, 2],
  ])
  expect(days[0].costUsd + days[1].costUsd).toBeCloseTo((await task.detail()).spent.costUsd, 6)
  expect(agents).toEqual([
    { agent: 'Claude Code', checks: { passed: 0, of: 1 }, review: { passed: 1, of: 1 } },
  ])
})

test.each([
  ['began before the period', 1, false],
  ['outlasts its turn', 3, true],
])('a wait that %s is neither added to work nor taken from it', async (_name, days, quits) => {
  startClockAt(9)
  const { addProject, call, restart } = await openWorkspace()
  const { projectId, start } = await addProject()
  const task = await start('Cart', [ask('Which?', ['A', 'B']), write('cart', 'x\n'), say('Done.')])
  const worked = async () =>
    (await call('insights', { projectId, days })).days.map(({ workingMs }) => hours(workingMs))
  await task.decision()
  pass(48)
  if (quits) await restart()
  expect(await worked()).toEqual(Array(days).fill(0))
  pass(1)
  await task.answer('A')
  await task.settled()
  expect(await worked()).toEqual(Array(days).fill(0))
})

test('a pull request that returns to the inbox waits from then on', async () => {
  startClockAt(6)
  const github = await startGitHub()
  onTestFinished(github.stop)
  Object.assign(process.env, github.env)
  const { addProject, call } = await openWorkspace({ agents: [] })
  const shop = await addProject(undefined, { landing: 'pull_request' })
  github.host(shop)
  const task = await shop.byHand('Cart', { cart: 'x\n' })
  const ciTurns = async (state) => {
    await task.settled()
    github.setCi((await task.detail()).candidate, state)
    await task.act('github.refresh')
  }
  pass(3)
  await task.approve()
  await ciTurns('pending')
  pass(2)
  await ciTurns('success')
  pass(1)
  const { days } = await call('insights', { projectId: shop.projectId, days: 1 })
  expect(hours(days[0].waitingMs)).toBe(4)
})

test('a first try counts once every required check has a result', async () => {
  const { addProject, call, until } = await openWorkspace()
  const gate = join(mkdtempSync(join(tmpdir(), 'gate-')), 'open')
  const checks = [
    check('lint', 'true'),
    check('docs', 'false', { paths: ['docs'] }),
    check('unit', `test -e ${gate} || tail -f /dev/null`),
  ]
  const { projectId, start } = await addProject(undefined, { checks })
  const task = await start('Cart', [write('cart', 'x\n'), say('Done.')])
  const tries = async () => (await call('insights', { projectId, days: 2 })).agents[0].checks
  await until(() => latest('verifications', task.id)?.state === 'running')
  await task.act('task.stop')
  expect(await tries()).toEqual({ passed: 0, of: 0 })
  writeFileSync(gate, '')
  await task.act('task.shelve')
  await task.act('task.start')
  await task.reaches('review')
  expect(await tries()).toEqual({ passed: 1, of: 1 })
})
