import { expect, onTestFinished, test, vi } from 'vitest'
import { ask, say, write } from '../../e2e/fixtures/model.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'

const HOUR = 3600_000

test("a wait for the person is not an agent's work, and a first try is the first revision", async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2027, 2, 1, 23), shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  const { addProject, call } = await openWorkspace()
  const shop = await addProject(undefined, { checks: [check('test', '! grep -s bug cart')] })
  const task = await shop.start('Cart', [
    ask('Which?', ['A', 'B']),
    write('cart', 'bug\n'),
    say('Done.'),
    write('cart', 'fine\n'),
  ])
  await task.decision()
  vi.setSystemTime(Date.now() + 3 * HOUR)
  const meanwhile = await call('insights', { projectId: shop.projectId, days: 2 })
  expect(meanwhile.days.map(({ workingMs }) => Math.round(workingMs / HOUR))).toEqual([0, 0])
  await task.answer('A')
  await task.approve()
  await task.reaches('done')

  const { days, agents } = await call('insights', { projectId: shop.projectId, days: 2 })
  const hours = (ms) => Math.round(ms / HOUR)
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
