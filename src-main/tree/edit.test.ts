import { expect, test } from 'vitest'
import { openTree } from '../../e2e/fixtures/tree.ts'

test('links go both ways, dangle, follow a new key, and decide whether a workflow is ready', async () => {
  const { add, ask, detail, edit, entry } = await openTree()
  await add('PAY', { name: 'Payments', status: 'active' })
  expect((await add('PAY.refund', { parentKey: 'PAY', uses: ['PAY', 'pay'] })).warnings).toEqual([
    'pay does not exist yet. The link is kept.',
  ])
  await add('PAY', { uses: ['PAY', 'PAY.refund'] }, 'workflow')
  await expect(add('PAY')).rejects.toThrow('already a feature PAY')
  await expect(edit('PAY', { parentKey: 'PAY.refund' })).rejects.toThrow('inside itself')
  await expect(add('big', { description: 'x'.repeat(50_001) })).rejects.toThrow('description')

  expect(await detail('PAY')).toMatchObject({
    children: [{ key: 'PAY.refund' }],
    usedBy: [{ key: 'PAY.refund' }],
    workflows: [{ key: 'PAY', readiness: 'blocked', ready: 1, total: 2 }],
  })
  expect((await detail('PAY.refund')).uses.map(({ status }) => status)).toEqual(['active', null])
  expect(await ask('tree.outline', { kind: 'workflow' })).toMatchObject([
    { unready: { readiness: 'blocked', by: 'PAY.refund' } },
  ])

  const { id } = await entry('PAY')
  await ask('entry.rekey', { kind: 'feature', key: 'PAY', newKey: 'MONEY' })
  expect(await detail('MONEY')).toMatchObject({ entry: { id }, usedBy: [{ key: 'PAY.refund' }] })
  expect(await entry('PAY.refund')).toMatchObject({ parentKey: 'MONEY', uses: ['MONEY', 'pay'] })
  await edit('PAY.refund', { status: 'active' })
  expect((await detail('PAY', 'workflow')).readiness).toBe('ready')
  await edit('PAY.refund', { status: 'archived' })
  expect((await detail('PAY', 'workflow')).readiness).toBe('broken')
})

test('deleting removes what is planned, archives the rest, spares a parent of active children, and can be undone', async () => {
  const { add, ask, call, entry, detail } = await openTree()
  const { id } = await add('A', { description: 'Kept' })
  await add('A.b', { parentKey: 'A', status: 'active' })
  const card = await ask('task.create', { title: 'Build', featureId: id })
  await ask('task.create', { title: 'Other' })
  expect(card.feature).toEqual({ id, key: 'A', name: 'A' })
  expect((await ask('board', { featureId: id })).ids.todo).toEqual([card.id])
  expect(await ask('board.features')).toEqual([{ ...card.feature, taskIds: [card.id] }])
  const workflow = await add('W', {}, 'workflow')
  await expect(ask('task.create', { title: 'No', featureId: workflow.id })).rejects.toThrow('no such feature')

  const remove = (key) => ask('entry.delete', { kind: 'feature', key })
  await expect(remove('A')).rejects.toThrow('has children with status active')
  const archived = await remove('A.b')
  expect(await entry('A.b')).toMatchObject({ status: 'archived', archivedAt: expect.any(Number) })
  expect([archived.type, (await remove('A')).type]).toEqual(['soft', 'hard'])
  expect(await detail('A')).toBeNull()
  expect((await call('cards', { ids: [card.id] }))[0].feature).toBeNull()

  await ask('entry.undelete', { id })
  await ask('entry.undelete', { id: archived.id })
  expect(await detail('A')).toMatchObject({
    entry: { id, description: 'Kept' },
    children: [{ status: 'active' }],
    progress: { done: 0, total: 1 },
  })
})

test('an edit of what has changed since it was shown is merged, or kept as a conflict', async () => {
  const tree = await openTree()
  const { add, ask, call, edit, entry } = tree
  const shown = { description: 'Old', files: ['a', 'b'] }
  await add('A', shown)
  await edit('A', { description: 'Theirs', files: ['a', 'b', 'c'] })
  expect((await edit('A', { description: 'Mine', files: ['b', './d'] }, shown)).warnings).toHaveLength(1)
  expect(await entry('A')).toMatchObject({ description: 'Theirs', files: ['b', 'c', 'd'] })
  await tree.restart()
  const [conflict] = await call('conflict.list')
  expect(conflict).toMatchObject({ key: 'A', field: 'description', current: 'Theirs', other: 'Mine' })
  await call('conflict.settle', { conflictId: conflict.id, keep: 'other' })
  expect((await entry('A')).description).toBe('Mine')

  const write = (text, basedOn) => ask('memory.write', { name: 'decisions', text, basedOn })
  await write('- one', '')
  await write('- one\n- two', '- one')
  await write('- one\n- three', '- one')
  expect(await ask('memory.list')).toMatchObject([{ text: '- one\n- two\n- three' }])
  await write('Rewritten', '- one')
  expect(await ask('conflict.list')).toMatchObject([{ kind: 'memory', other: 'Rewritten' }])
  await write('Rewritten', '- one\n- two\n- three')
  expect(await ask('conflict.list')).toEqual([])
  await expect(ask('memory.write', { name: '../out', text: 'x', basedOn: '' })).rejects.toThrow('no slash')
})
