import { expect, test } from 'vitest'
import { openTree } from '../../e2e/fixtures/tree.ts'
import { transaction } from '../store/store.ts'
import { markReady } from '../tasks/commands.ts'
import { createTask } from '../tasks/edit.ts'

const source = (word) => Array.from({ length: 20 }, (_, at) => `export const ${word}${at} = ${at}\n`).join('')
const FILES = { 'cart/cart.ts': source('cart'), 'pay.ts': source('pay'), 'mail.ts': source('mail') }

test('landing records the commit and files, follows renames, and activates a feature with its last task', async () => {
  const { shop, add, ask, entry, quiet } = await openTree(FILES)
  const { id: featureId } = await add('REFUND')
  await add('PAY', { status: 'active', files: ['pay.ts'], symbols: [{ name: 'pay1', location: 'pay.ts' }] })
  await add('CART', { status: 'active', files: ['cart/'], uses: ['PAY'] })
  await add('BUY', { uses: ['PAY', 'CART'] }, 'workflow')
  const second = await shop.byHand('Button', { 'cart/button.ts': 'button' }, { featureId })
  const first = await shop.start('Model', [], { mode: 'manual', featureId })
  await first.reaches('working')
  const files = await first.files()
  files.git('mv', 'pay.ts', 'money é.ts')
  files.write({ 'refund.ts': 'refund' })
  await first.act('task.ready')
  const from = shop.git('rev-parse', 'HEAD')
  const impact = async (task) =>
    task.act('tree.impact', { from, to: (await task.reaches('review')).facts.candidate.commit })
  expect(await impact(first)).toMatchObject({
    features: [{ key: 'PAY', files: ['pay.ts'], usedBy: 1 }],
    workflows: [{ key: 'BUY', through: ['PAY'] }],
  })
  expect((await impact(second)).features).toMatchObject([{ key: 'CART', usedBy: 0 }])

  await first.approve()
  await quiet()
  const commit = shop.git('rev-parse', 'HEAD')
  expect(await entry('REFUND')).toMatchObject({
    status: 'planned',
    commits: [commit],
    files: ['money é.ts', 'refund.ts'],
  })
  expect(await entry('PAY')).toMatchObject({
    files: ['money é.ts'],
    symbols: [{ name: 'pay1', location: 'money é.ts' }],
    gone: { files: [], symbols: [] },
  })
  expect((await ask('tree.outline', { kind: 'feature' })).at(-1)).toMatchObject({
    progress: { done: 1, total: 2 },
    task: { number: second.number, status: 'review' },
  })

  await second.approve()
  await quiet()
  expect(await entry('REFUND')).toMatchObject({
    status: 'active',
    commits: [commit, shop.git('rev-parse', 'HEAD')],
  })
})

test("a child's feature gets the commit that reaches the base, and only the child's files", async () => {
  const { shop, add, entry, quiet, taskNamed } = await openTree(FILES)
  const { id: featureId } = await add('TAX')
  const parent = await shop.start('Parent', [], { mode: 'manual' })
  await parent.reaches('working')
  const draft = { title: 'Child', mode: 'manual', start: true, parentId: parent.id, featureId } as const
  const child = taskNamed(transaction(() => createTask(shop.projectId, draft)))
  await child.reaches('working')
  ;(await child.files()).write({ 'tax.ts': 'tax' })
  await child.act('task.ready')
  await child.approve()
  await child.reaches('done')
  await quiet()
  expect(await entry('TAX')).toMatchObject({ status: 'planned', commits: [] })
  ;(await parent.files()).write({ 'other.ts': 'other' })
  transaction(() => markReady(parent.id))
  await parent.approve()
  await quiet()
  expect(await entry('TAX')).toMatchObject({
    status: 'active',
    commits: [shop.git('rev-parse', 'HEAD')],
    files: ['tax.ts'],
  })
})

test('opening the tree catches up with commits made elsewhere', async () => {
  const { shop, add, ask, entry, quiet } = await openTree(FILES)
  const symbols = ['cart1', 'cart19', 'mail3()'].map((name) => ({ name, location: null }))
  await add('CART', { status: 'active', files: ['cart/cart.ts', 'mail.ts', 'cart/*.css'], symbols })
  await add('LATER', { files: ['later.ts'] })
  await quiet()
  expect((await entry('CART')).gone).toEqual({ files: [], symbols: [] })

  shop.git('mv', 'cart/cart.ts', 'basket.ts')
  shop.commit({})
  shop.commit({ 'basket.ts': 'export const cart19 = "all new"\n' })
  shop.git('switch', '-c', 'side')
  shop.git('mv', 'basket.ts', 'bag.ts')
  shop.git('rm', 'mail.ts')
  shop.commit({})
  shop.git('switch', 'main')
  shop.git('merge', '--no-ff', '-m', 'Merge', 'side')
  await ask('tree.state')
  await quiet()
  expect(await entry('CART')).toMatchObject({
    files: ['bag.ts', 'mail.ts', 'cart/*.css'],
    gone: { files: ['mail.ts'] },
  })
  await ask('entry.update', {
    kind: 'feature',
    key: 'CART',
    changes: { files: ['bag.ts', 'mail.ts'] },
    basedOn: {},
  })
  await quiet()
  expect((await entry('CART')).gone.symbols).toEqual(['cart1', 'mail3()'])
  const [cart, later] = await ask('tree.outline', { kind: 'feature' })
  expect([cart.goneFiles, cart.goneSymbols, later.goneFiles]).toEqual([1, 2, undefined])

  const commit = shop.git('rev-parse', 'HEAD')
  expect(await ask('tree.recordCommit')).toMatchObject({ commit, features: [{ key: 'CART' }] })
  await ask('tree.recordCommit', { commit: 'main', keys: ['LATER'] })
  expect(await entry('LATER')).toMatchObject({ commits: [commit], files: ['later.ts', 'bag.ts'] })
  await expect(ask('tree.recordCommit', { commit: 'nowhere' })).rejects.toThrow('has no commit nowhere')
})

test('a renamed folder is followed, and one that dissolved into another is flagged', async () => {
  const lib = { 'lib/a.ts': source('a'), 'lib/b.ts': source('b'), 'tax/tax.ts': source('tax') }
  const { shop, add, entry, quiet } = await openTree({ ...FILES, ...lib })
  shop.git('mv', 'cart', 'basket')
  shop.git('mv', 'tax/tax.ts', 'lib')
  shop.commit({})
  await add('CART', { status: 'active', files: ['cart', 'tax'] })
  await quiet()
  expect(await entry('CART')).toMatchObject({ files: ['basket', 'tax'], gone: { files: ['tax'] } })
})
