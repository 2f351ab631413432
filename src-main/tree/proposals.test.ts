import { expect, test } from 'vitest'
import { openTree } from '../../e2e/fixtures/tree.ts'
import { get, update } from '../store/rows.ts'
import { transaction } from '../store/store.ts'
import { finish } from '../tasks/closing.ts'
import { addEntry, deleteEntry, updateEntry, writeMemory } from './edit.ts'
import { entryDetail, findEntry, listMemories, proposedEntries, readMemory } from './read.ts'

test("a task's edits are its own until it lands, and never apply if it is cancelled", async () => {
  const { shop, add, ask, entry, scopeOf, quiet } = await openTree()
  await add('CART', { description: 'Old', status: 'active' })
  await add('IDEA')
  const [task, cancelled] = [await shop.byHand('One', { one: '1' }), await shop.byHand('Two', { two: '2' })]
  const scope = scopeOf(task)
  const { path } = await task.files()
  addEntry(scope, 'feature', 'CART.tax', { name: 'Tax', uses: ['CART'], beingModified: 'building' })
  updateEntry(scope, 'feature', 'CART.tax', { files: [`${path}/one`] })
  updateEntry(scope, 'feature', 'CART', {
    description: 'Draft',
    beingModified: 'extending',
    importantMessage: 'Mind',
  })
  updateEntry(scope, 'feature', 'CART', { description: 'New' })
  deleteEntry(scope, 'feature', 'IDEA')
  addEntry(scope, 'workflow', 'WHIM', { name: 'Whim' })
  deleteEntry(scope, 'workflow', 'WHIM')
  writeMemory(scope, 'scope', 'No coupons')
  writeMemory(scope, 'user', 'A guess')
  writeMemory(scope, 'handoff', 'Half done')
  writeMemory(scopeOf(cancelled), 'handoff', 'Not begun')
  updateEntry(scopeOf(cancelled), 'feature', 'CART', { name: 'Never' })

  expect(entryDetail(scope, 'feature', 'CART')).toMatchObject({
    entry: { name: 'CART', description: 'New' },
    usedBy: [{ key: 'CART.tax' }],
  })
  expect(proposedEntries(scope, 'feature').get('IDEA')).toBeNull()
  expect(listMemories(scope).map(({ text }) => text)).toEqual(['Half done', 'No coupons', 'A guess'])
  expect(findEntry(scopeOf(cancelled), 'feature', 'CART.tax')).toBeUndefined()
  expect(await entry('CART')).toMatchObject({ description: 'Old', beingModified: 'extending' })
  expect((await ask('memory.list')).map(({ text }) => text)).toEqual(['Half done', 'Not begun'])

  const proposals = await task.act('proposal.list')
  expect(proposals).toMatchObject([
    { action: 'add', name: 'Tax', after: { files: ['one'] } },
    { action: 'update', before: { description: 'Old' }, after: { description: 'New' } },
    { action: 'delete', key: 'IDEA' },
    { kind: 'memory', key: 'scope' },
    { kind: 'memory', key: 'user' },
  ])
  await task.act('proposal.drop', { ids: [proposals[4].id] })
  await cancelled.act('task.cancel')
  await task.approve()
  await quiet()

  expect(await entry('CART')).toMatchObject({
    name: 'CART',
    description: 'New',
    beingModified: 'none',
    importantMessage: 'Mind',
  })
  expect(await entry('CART.tax')).toMatchObject({ name: 'Tax', beingModified: 'none' })
  expect(await entry('IDEA')).toBeUndefined()
  expect(await ask('memory.list')).toMatchObject([{ name: 'scope', text: 'No coupons' }])
  expect(() => writeMemory(scope, 'scope', 'Late')).toThrow('is over')
})

test('what changed meanwhile is merged, or kept with both values', async () => {
  const { add, ask, edit, entry, scopeOf, taskNamed } = await openTree()
  await add('A', { description: 'Old', uses: ['x', 'y'] })
  for (const key of ['deleted', 'edited', 'up', 'down']) await add(key)
  const task = taskNamed(await ask('task.create', { title: 'One' }))
  const scope = scopeOf(task)
  updateEntry(scope, 'feature', 'A', { description: 'Agent', uses: ['y', 'agent'] })
  updateEntry(scope, 'feature', 'deleted', { description: 'Still wanted' })
  deleteEntry(scope, 'feature', 'edited')
  updateEntry(scope, 'feature', 'up', { parentKey: 'down' })
  addEntry(scope, 'feature', 'twin', { name: 'By the agent', files: ['a'] })

  await edit('A', { description: 'Person', uses: ['x', 'y', 'person'] })
  await ask('entry.delete', { kind: 'feature', key: 'deleted' })
  await edit('edited', { description: 'Wanted after all' })
  await edit('down', { parentKey: 'up' })
  await add('twin', { name: 'By the person', files: ['b'] })
  updateEntry(scope, 'feature', 'A', { description: 'Agent again' })
  expect((await task.act('proposal.list'))[0].clashes).toEqual(['description'])

  transaction(() => finish(get('tasks', task.id), null))
  expect(await entry('A')).toMatchObject({ description: 'Person', uses: ['y', 'person', 'agent'] })
  expect((await entry('deleted')).description).toBe('Still wanted')
  expect((await entry('twin')).files).toEqual(['b', 'a'])
  const conflicts = await ask('conflict.list')
  expect(conflicts).toMatchObject([
    { key: 'A', current: 'Person', other: 'Agent again', source: '#1' },
    { key: 'deleted', field: 'deleted' },
    { key: 'edited', field: 'deleted' },
    { key: 'up', field: 'parentKey', current: null, other: 'down' },
    { key: 'twin', field: 'name', current: 'By the person', other: 'By the agent' },
  ])
  expect((await task.activity()).at(-1)).toMatchObject({ aside: '5 conflicts', tone: 'warn' })
  await ask('conflict.settle', { conflictId: conflicts[2].id, keep: 'other' })
  expect(await entry('edited')).toBeUndefined()
  await expect(ask('conflict.settle', { conflictId: conflicts[3].id, keep: 'other' })).rejects.toThrow(
    'inside',
  )
})

test("a child's proposals go to its parent, whose other children see them", async () => {
  const { ask, entry, scopeOf, taskNamed } = await openTree()
  const [parent, first, second] = await Promise.all(
    ['Parent', 'First', 'Second'].map(async (title) => taskNamed(await ask('task.create', { title }))),
  )
  for (const { id } of [first, second]) update('tasks', id, { parentId: parent.id })
  const end = ({ id }) => transaction(() => finish(get('tasks', id), null))
  addEntry(scopeOf(first), 'feature', 'A', { name: 'First' })
  addEntry(scopeOf(first), 'feature', 'B', { name: 'Early' })
  writeMemory(scopeOf(first), 'decisions', 'Cents')
  expect(readMemory(scopeOf(second), 'decisions')).toBe('')

  end(first)
  expect(readMemory(scopeOf(second), 'decisions')).toBe('Cents')
  updateEntry(scopeOf(second), 'feature', 'A', { name: 'Second' })
  end(second)
  await parent.act('proposal.accept', { ids: [(await parent.act('proposal.list'))[1].id] })
  expect([await entry('A'), (await entry('B')).name]).toEqual([undefined, 'Early'])

  end(parent)
  expect((await entry('A')).name).toBe('Second')
  expect(await ask('conflict.list')).toEqual([])
})
