import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Problem } from '#shared/problem.ts'
import { statusOf } from '#shared/rules.ts'
import { ask, fail, say, write } from '../../e2e/fixtures/model.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'
import { ofTask } from '../store/rows.ts'
import { all } from '../store/store.ts'

/** Each does what a person could try at any moment. Forge may refuse. */
const COMMANDS = {
  start: (task) => task.act('task.start'),
  stop: (task) => task.act('task.stop'),
  shelve: (task) => task.act('task.shelve'),
  ready: (task) => task.act('task.ready'),
  cancel: (task) => task.act('task.cancel'),
  restore: (task) => task.act('task.restore'),
  update: (task) => task.act('task.updateFromBase'),
  send: (task, pick) => task.act('task.send', { text: 'More', interrupt: pick % 2 === 0 }),
  async edit(task, pick) {
    const { status, facts } = await task.settled()
    if (facts.hasWorktree && status !== 'done')
      (await task.files()).write({ [`hand-${task.number}`]: `${pick}\n` })
  },
  async answer(task, pick, { call }) {
    const { decision } = await task.settled()
    if (decision)
      await call('decision.answer', { decisionId: decision.id, options: [pick % decision.options.length] })
  },
  async approve(task, pick) {
    await task.settled()
    const candidates = all(ofTask('candidates', task.id).orderBy('id', 'desc'))
    const { commit } = candidates[pick % 4 === 0 ? 1 : 0] ?? {}
    if (!commit) return
    await task.act('review.approve', { commit })
    expect(commit, 'approval applies to the current candidate only').toBe(candidates[0].commit)
  },
  async requestChanges(task) {
    const commit = (await task.settled()).facts.candidate?.commit
    if (!commit) return
    await task.act('review.requestChanges', { commit, text: 'Again' })
    expect((await task.card()).status, 'requesting changes returns the task to work').toBe('working')
  },
  restart: (_task, _pick, { restart }) => restart(),
}

/** A pick that no random command has. */
const UNHURRIED = 101
const FORWARD = ['start', 'edit', 'ready', 'answer', 'approve']
const command = fc.record({
  name: fc.oneof(
    { arbitrary: fc.constantFrom(...FORWARD), weight: 3 },
    fc.constantFrom(...Object.keys(COMMANDS)),
  ),
  task: fc.nat(2),
  pick: fc.nat(11),
})

async function expectInvariants(task, wasDone, shop) {
  const { status, facts, landedCommit } = await task.card()
  const open = all(ofTask('decisions', task.id).where('resolvedAt', 'is', null))
  expect(status, 'the stored status is the derived one').toBe(statusOf(facts))
  if (wasDone) expect([status, facts.turnRunning], 'a task cannot start from Done').toEqual(['done', false])
  expect(status === 'needs_you', 'Needs you means an open Decision').toBe(open.length > 0)
  if (facts.waitsFor.length > 0)
    expect(facts.begun, 'nothing begins before its dependencies have landed').toBe(false)
  if (status !== 'done') return false

  const review = all(ofTask('reviews', task.id).orderBy('id')).at(-1)
  const accepted = all(ofTask('decisions', task.id)).some(
    ({ resolution }) => resolution?.answer === 'Accept as done',
  )
  if (!landedCommit) expect(accepted, 'a task is not done just because its agent stopped').toBe(true)
  else {
    expect(review).toMatchObject({
      kind: 'person',
      verdict: 'approved',
      stale: false,
      commit: (await task.detail()).candidate,
    })
    expect(shop.git('rev-list', 'main')).toContain(landedCommit)
  }
  return true
}

test.each([2, 3, 4])('the task invariants hold through random commands (seed %i)', async (seed) => {
  const workspace = await openWorkspace()
  const shop = await workspace.addProject(undefined, { checks: [check('test', '! grep -qs 7 hand-*')] })
  const turns = Array.from(
    { length: 30 },
    (_, turn) =>
      [
        [write('agent', `${turn}\n`), say('Done.')],
        [ask('Which?', ['A', 'B'])],
        [say('Nothing to do.')],
        [fail(401)],
      ][(turn * seed) % 4],
  )
  const tasks = [
    await shop.start('By hand', [], { start: false, mode: 'manual' }),
    await shop.start('By agent', turns.flat(), { start: false }),
    await shop.start('Dependant', [], { start: false, mode: 'manual', after: [1] }),
  ]
  const done = tasks.map(() => false)
  // Whatever state the random commands leave it in, these take the first task to Done.
  const ending = ['restore', 'stop', 'start', 'edit', 'ready', 'approve', 'approve'].map((name) => ({
    name,
    task: 0,
    pick: UNHURRIED,
  }))
  for (const { name, task, pick } of [...fc.sample(command, { seed, numRuns: 90 }), ...ending]) {
    if (pick === UNHURRIED) await tasks[0].settled()
    await COMMANDS[name](tasks[task], pick, workspace).catch((error) => {
      if (!(error instanceof Problem)) throw error
    })
    for (const [at, each] of tasks.entries()) done[at] = await expectInvariants(each, done[at], shop)
  }
  const cards = await Promise.all(tasks.map((task) => task.settled()))
  expect(
    cards.flatMap(
      ({ decision }) => decision?.options.filter(({ choice }) => choice.action === 'retry') ?? [],
    ),
  ).toEqual([])
  expect(Number(shop.git('rev-list', '--count', 'main')) - 1).toBe(
    cards.filter(({ landedCommit }) => landedCommit).length,
  )
  expect(await expectInvariants(tasks[0], done[0], shop)).toBe(true)
})
