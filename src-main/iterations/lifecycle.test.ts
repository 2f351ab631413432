import { expect, test } from 'vitest'
import { hang, mcp, run, say, write } from '../../e2e/fixtures/model.ts'
import { planned, stageScripts } from '../../e2e/fixtures/stages.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'

const NO_GATES = { allowPrd: true, allowPlan: true, allowMerge: false }

async function setUp(settings = { checks: [check('test', 'test ! -f bug')] }) {
  const workspace = await openWorkspace()
  const { call, until, taskNamed, model } = workspace
  const shop = await workspace.addProject(undefined, settings)
  const { projectId } = shop
  async function build(name, input = {}) {
    const task = taskNamed(
      await call('iteration.create', {
        projectId,
        request: ` Add ${name}. `,
        name,
        key: `SHOP.${name}`,
        ...input,
      }),
    )
    const iteration = () => task.act('iteration.get')
    return {
      ...task,
      iteration,
      arrives: (stage) => until(async () => (await iteration()).lifecycle === stage),
    }
  }
  const status = async (key) => (await call('entry.get', { projectId, kind: 'feature', key })).entry.status
  return { ...workspace, shop, build, status, stages: stageScripts(model) }
}

test('a request passes each gate, its tasks land on its branch, and its review lands the feature', async () => {
  const { shop, build, stages, model, status } = await setUp()
  const openQuestions = [{ question: 'Partial refunds too?', options: ['Yes', 'No'], recommended: 'Yes' }]
  stages.analyze(
    mcp('add_artifact', { name: 'Refund API', summary: 'The endpoints', content: 'POST /refunds' }),
  )
  stages.requirements('Refund an order', { openQuestions })
  stages.requirements('Refund part of an order')
  stages.requirements('Refund part of an order, with a receipt')
  stages.research()
  stages.plan([planned('Model'), planned('Ledger'), planned('Button', [1, 2])])
  for (const name of ['Model', 'Ledger', 'Screen']) model.scriptFor(`: ${name}`, write(name, `${name}\n`))
  const feature = await build('Refunds', { writeSpecs: true })

  expect((await feature.decision()).title).toBe('Partial refunds too?')
  await feature.answer('Yes')
  expect((await feature.decision()).title).toBe('Approve revision 2 of the requirements?')
  await feature.answer('Send a receipt too')
  await feature.answer('Approve the requirements')
  expect((await feature.decision()).title).toBe('Approve revision 1 of the plan?')
  const [{ id: revisionId, content }] = await feature.act('plan.revisions', { subject: 'tasks' })
  await feature.act('iteration.editPlan', {
    content: { ...content, tasks: content.tasks.with(2, planned('Screen', [1, 2])) },
  })
  await expect(feature.act('plan.approve', { revisionId })).rejects.toThrow('newer revision')
  await feature.answer('Approve the plan')

  await feature.arrives('review')
  const locked = feature.act('iteration.editRequirements', {
    content: { summary: 'x', requirements: [{ type: 'functional', text: 'x' }] },
  })
  await expect(locked).rejects.toThrow('cannot be changed in Review')
  expect(shop.git('log', '--format=%s', 'main')).toBe('Start')
  expect(model.requests.findLast(({ text }) => text.includes(': Screen'))?.text).toContain('with a receipt')
  model.scriptFor('Say thanks', write('Screen', 'Thanks\n'))
  const { commit } = (await feature.reaches('review')).facts.candidate
  await feature.act('review.requestChanges', { commit, text: 'Say thanks' })
  await feature.reaches('review')
  expect(model.requests.findLast(({ text }) => text.includes('Say thanks'))?.text).toContain('with a receipt')
  await feature.approve()
  await feature.reaches('done')

  const { request, history, tasks, artifacts } = await feature.iteration()
  expect(request).toBe(' Add Refunds. ')
  expect(history.map(({ lifecycle }) => lifecycle).join()).toBe(
    'started,analyze,requirements,research,planning,implementation,review,implementation,review,maintain',
  )
  expect(tasks.map(({ title, status: state }) => `${title} ${state}`)).toEqual([
    'Model done',
    'Ledger done',
    'Screen done',
  ])
  expect(artifacts).toMatchObject([{ name: 'Refund API' }])
  expect(shop.git('ls-files')).toMatch(/^Ledger\nModel\nREADME.md\nScreen\nspecs\/refunds\/analysis.md/)
  expect(await status('SHOP.Refunds')).toBe('active')
})

test('a stage cannot change the code, and its third invalid result goes to the person', async () => {
  const { build, stages, model } = await setUp({ allowRules: [{ kind: 'command', pattern: 'touch' }] })
  stages.analyze(write('edited', 'x'), run('touch sneaked'))
  stages.requirements('Refund')
  stages.research()
  const circle = mcp('submit_plan', { overview: '', tasks: [planned('A', [2]), planned('B', [1])] })
  model.scriptFor(
    'This stage: Planning',
    circle,
    say('Done.'),
    mcp('submit_plan', { overview: '', tasks: [] }),
    hang(),
  )
  const feature = await build('Refunds', { gates: NO_GATES })

  expect(await feature.decision()).toMatchObject({
    title: 'The result was refused',
    why: 'The agent has failed 3 times.',
  })
  expect(model.requests.some(({ text }) => text.includes('Tasks 1, 2 wait for each other'))).toBe(true)
  expect((await feature.files()).git('status', '--porcelain')).toBe('')
  expect((await feature.iteration()).tasks).toEqual([])
})

test('fast goes straight to one task, and a feature that waits starts from a base that holds the other', async () => {
  const { shop, build, model, until, status, restart } = await setUp()
  const gate = hang()
  model.scriptFor(': Cart', gate, write('cart', 'cart\n'))
  model.scriptFor(': Checkout', run('cp cart checkout'))
  const cart = await build('Cart', { fast: true, gates: { ...NO_GATES, allowMerge: true } })
  const checkout = await build('Checkout', { fast: true, waitsFor: ['SHOP.Cart'] })
  await expect(build('Cart')).rejects.toThrow('still being built')
  await gate.reached
  expect((await checkout.iteration()).lifecycle).toBe('blocked')

  await restart()
  await cart.act('task.start')
  await cart.arrives('maintain')
  expect((await cart.detail()).authority.by).toBe('gate')
  await until(async () => (await checkout.iteration()).tasks.length > 0)
  expect((await checkout.files()).read('cart')).toBe('cart\n')

  await checkout.act('task.cancel')
  await checkout.reaches('cancelled')
  expect((await checkout.iteration()).tasks).toMatchObject([{ status: 'cancelled' }])
  expect(shop.git('branch', '--list', 'feat/checkout')).toContain('feat/checkout')
  expect(await status('SHOP.Checkout')).toBe('planned')
  await checkout.act('task.restore')
  expect((await checkout.iteration()).tasks).toMatchObject([{ status: 'working' }])
  expect((await (await build('Cart', { fast: true })).iteration()).slug).toBe('cart-2')
})

test('a plan written by hand becomes cards with their dependencies', async () => {
  const { shop, call } = await setUp()
  const { projectId } = shop
  const tasks = [{ ...planned('Screen', [2]), actionItems: ['Draw it'] }, planned('Model')]
  await call('plan.createTasks', { projectId, content: { overview: '', tasks }, start: false })
  expect(await call('task.list', { projectId })).toMatchObject([
    { title: 'Screen', after: [2], goal: 'Action items:\n- Draw it', criteria: ['Screen works'] },
    { title: 'Model', after: [] },
  ])
})

test.each([
  [
    'I want to add a way to refund orders, so that support is quicker',
    'Way to refund orders',
    'way-to-refund-orders',
  ],
  ['Users should be able to sign in with a passkey.', 'Sign in with a passkey', 'sign-in-with-a-passkey'],
  [
    'Rückerstattungen für Bestellungen',
    'Rückerstattungen für Bestellungen',
    'ruckerstattungen-fur-bestellungen',
  ],
])('proposes a name and a slug for %j', async (request, name, slug) => {
  const { shop, call } = await setUp()
  expect(await call('iteration.propose', { projectId: shop.projectId, request })).toMatchObject({
    name,
    slug,
  })
})

test('approving requirements closes their open question, and a stage is not told to change code', async () => {
  const { build, stages, model, until } = await setUp()
  const research = hang()
  stages.analyze()
  stages.requirements('Refund', { openQuestions: [{ question: 'Partial refunds too?' }] })
  model.scriptFor('This stage: Research', research)
  const feature = await build('Refunds')
  await feature.decision()
  await until(async () => !(await feature.card()).facts.turnRunning)
  const [{ id: revisionId }] = await feature.act('plan.revisions', { subject: 'requirements' })
  await feature.act('plan.approve', { revisionId })
  expect((await feature.detail()).decisions).toEqual([])
  expect((await research.reached).text).not.toContain('Before you change code, call')
})
