import { describe, expect, test } from 'vitest'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'
import { transaction } from '../store/store.ts'
import { updateEntry } from '../tree/edit.ts'
import { halt } from './commands.ts'
import { createTask } from './edit.ts'
import { tellAgent } from './messages.ts'

async function setUp(settings = {}) {
  const workspace = await openWorkspace({ agents: [] })
  const { call, until, taskNamed } = workspace
  const shop = await workspace.addProject({ cart: 'one\n' }, settings)
  const { projectId } = shop
  const becomes = (task, status) => until(async () => (await task.card()).status === status)

  /** An Iteration whose one task is taken over by hand, as no agent is installed. */
  async function build(input = {}) {
    const draft = { projectId, request: 'Cart', name: 'Cart', key: 'SHOP.cart', fast: true, ...input }
    const feature = taskNamed(await call('iteration.create', draft))
    const first = taskNamed(await until(async () => (await feature.act('iteration.get')).tasks[0]))
    await first.decision()
    await first.act('task.edit', { mode: 'manual' })
    const another = () =>
      taskNamed(
        transaction(() =>
          createTask(projectId, { title: 'Part', parentId: feature.id, mode: 'manual', start: true }),
        ),
      )
    return { feature, first, another }
  }
  async function hand(task, written) {
    ;(await task.files()).write(written)
    await task.act('task.ready')
  }
  return { ...workspace, shop, build, hand, becomes }
}

test('a plan gate that Stop closed opens again, and there is no work to review before it', async () => {
  const { shop } = await setUp()
  await shop.start('First', [], { start: false })
  const task = await shop.start('Cart', [], { after: [1] })
  await task.act('plan.write', { markdown: 'Do it.' })
  await expect(task.act('task.ready')).rejects.toThrow('plan has not been approved')
  await task.act('task.stop')
  await task.act('task.start')
  expect((await task.decision()).title).toBe('Approve revision 1 of the plan?')
})

test('an approval after Stop lands, whatever Forge had left for the agent', async () => {
  const { shop } = await setUp()
  const task = await shop.byHand('Cart', { cart: 'two\n' })
  transaction(() => {
    tellAgent(task.id, 'forge', 'Fix it.')
    halt(task.id, 'stop')
  })
  await task.approve()
  await task.reaches('done')
})

test('an update does not start again a task that was put back meanwhile', async () => {
  const { shop } = await setUp()
  const task = await shop.byHand('Cart', { cart: 'task\n' })
  shop.commit({ cart: 'main\n' })
  await task.act('task.updateFromBase')
  await task.act('task.shelve')
  await task.reaches('todo')
  expect((await task.notes()).at(-1)).toBe('Conflicts with main')
})

test("a conflict is unknown until it is looked for, and follows the person's commits and cancellations", async () => {
  const { shop, call, until } = await setUp()
  const rival = await shop.start('Rival', [], { mode: 'manual', start: false })
  expect((await rival.card()).conflicts.target).toBeNull()
  const [task, other] = await Promise.all(['A', 'B'].map((name) => shop.byHand(name, { cart: name })))
  await until(async () => (await task.card()).conflicts.tasks.length === 1)
  await other.act('task.cancel')
  await until(async () => (await task.card()).conflicts.tasks.length === 0)
  shop.commit({ cart: 'main\n' })
  await call('project.look')
  await until(async () => (await task.card()).conflicts.target)
})

test('a feature is active once its last open task is cancelled, if another has landed', async () => {
  const { shop, call } = await setUp()
  const key = { projectId: shop.projectId, kind: 'feature', key: 'SHOP.cart' }
  await call('entry.add', { ...key, fields: { name: 'Cart', status: 'planned' } })
  const entry = async () => (await call('entry.get', key)).entry
  const featureId = (await entry()).id
  const rest = await shop.start('Rest', [], { start: false, featureId })
  const task = await shop.byHand('Cart', { cart: 'two\n' }, { featureId })
  await task.approve()
  await task.reaches('done')
  expect((await entry()).status).toBe('planned')
  await rest.act('task.cancel')
  expect((await entry()).status).toBe('active')
})

test('a script can only read or stop what lands with no review', async () => {
  const { shop, build, asScript } = await setUp()
  const autonomous = await shop.start('Cart', [], { start: false, involvement: 'autonomous' })
  const { feature, first } = await build({ gates: { allowPrd: true, allowPlan: true, allowMerge: true } })
  for (const { id: taskId } of [autonomous, first, feature]) {
    for (const method of ['task.start', 'task.amend', 'task.tell', 'task.ready']) {
      const reply = await asScript(method, { taskId, goal: 'More', text: 'More', interrupt: false })
      expect(reply.message).toContain('can land without your review')
    }
    expect(await asScript('task.stop', { taskId })).toMatchObject({ ok: true })
  }
})

describe("a parent's branch", () => {
  test('keeps what landed on it when an update conflicts, and its cancelling is put to a dependant', async () => {
    const { shop, build, hand, becomes } = await setUp()
    const { feature, first, another } = await build()
    another()
    const dependant = await shop.start('Later', [], { mode: 'manual', after: [first.number] })
    await hand(first, { cart: 'feature\n' })
    await becomes(first, 'done')
    const tip = shop.git('rev-parse', 'feat/cart')
    shop.commit({ cart: 'main\n' })
    await feature.act('task.updateFromBase')
    const decision = await feature.decision()
    expect(decision).toMatchObject({ title: 'The update from the base failed', detail: 'cart' })
    expect(decision.words).toBeUndefined()
    expect([shop.git('rev-parse', 'feat/cart'), (await feature.files()).read('cart')]).toEqual([
      tip,
      'feature\n',
    ])

    await feature.act('task.cancel')
    expect((await dependant.decision()).title).toBe(`#${feature.number} was cancelled`)
    await feature.act('task.restore')
    await dependant.reaches('queued')
  })

  test('gives up its marks when cancelled, and restores only the children that went with it', async () => {
    const { shop, build, call } = await setUp()
    const { feature, first, another } = await build()
    const dropped = another()
    const key = { projectId: shop.projectId, kind: 'feature', key: 'SHOP.cart' }
    const scope = { projectId: shop.projectId, taskId: first.id }
    transaction(() => updateEntry(scope, 'feature', key.key, { beingModified: 'building' }))
    await dropped.act('task.cancel')
    await feature.act('task.cancel')
    expect.soft((await call('entry.get', key)).entry.beingModified).toBe('none')
    await feature.act('task.restore')
    expect([(await first.card()).status, (await dropped.card()).status]).toEqual(['working', 'cancelled'])
  })

  test('takes no child on checks, and lands on no gate, once the person has asked to review', async () => {
    const { shop, build, hand, becomes } = await setUp({ checks: [check('test', 'true')] })
    const gates = { allowPrd: true, allowPlan: true, allowMerge: true }
    const { feature, first } = await build({ gates })
    const files = await feature.files()
    files.write({ cart: 'in the way\n' })
    shop.write({ cart: 'in the way\n' })
    await hand(first, { cart: 'feature\n' })
    await first.decision()
    await feature.act('iteration.configure', { reviewEach: true })
    files.git('restore', 'cart')
    await first.approve()

    await becomes(feature, 'needs_you')
    await feature.act('iteration.configure', { gates: { ...gates, allowMerge: false } })
    await feature.reaches('review')
  })

  test('cannot be accepted as empty once a late child has landed on it', async () => {
    const { build, hand, becomes } = await setUp()
    const { feature, first } = await build()
    await first.act('task.cancel')
    await becomes(feature, 'needs_you')
    await first.settled()
    await first.act('task.restore')
    await first.act('task.start')
    await hand(first, { cart: 'feature\n' })
    await becomes(first, 'done')
    expect((await feature.reaches('review')).size.files).toBe(1)
  })

  test('is all that checks alone can land a child on', async () => {
    const { shop, build, hand, becomes } = await setUp()
    const { feature, first, another } = await build()
    await hand(first, { cart: 'feature\n' })
    await becomes(feature, 'review')
    const late = another()
    const files = await feature.files()
    files.write({ late: 'in the way\n' })
    await hand(late, { late: 'unreviewed\n' })
    const { id: decisionId, title } = await late.decision()
    expect(title).toBe('The work could not land')
    files.git('clean', '-f')
    await feature.approve()
    await feature.reaches('done')

    await expect(late.act('decision.answer', { decisionId, options: [0] })).rejects.toThrow('closed')
    await late.reaches('review')
    expect(shop.git('ls-files')).not.toContain('late')
  })
})
