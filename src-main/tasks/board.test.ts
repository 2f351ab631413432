import fc from 'fast-check'
import { expect, test } from 'vitest'
import { openWorkspace } from '../../e2e/fixtures/workspace.ts'

async function setUp(titles) {
  const { call, addProject } = await openWorkspace()
  const { projectId } = await addProject()
  for (const title of titles) await call('task.add', { projectId, title })
  return {
    call,
    projectId,
    column: async (filter = '') => (await call('board', { projectId, filter })).ids.todo,
  }
}

test('the filter takes every word as text, in any letter case', async () => {
  const { column } = await setUp(['Größe ändern', '100% of [id].ts', 'snake_case *', "it's"])
  const found = await Promise.all(
    ['ÄNDERN größe', '%', '[ID]', '_', '*', "'", '#2', 'größe snake'].map(column),
  )
  expect(found).toEqual([[1], [2], [2], [3], [3], [4], [2], []])
})

test('a filter gives the card of the number that it names first, and cancelled cards last', async () => {
  const { call, projectId, column } = await setUp(Array.from({ length: 20 }, () => 'Part 1'))
  await call('task.reorder', { taskId: 1, aboveId: null })
  await call('task.cancel', { taskId: 2 })
  expect((await column('1')).at(-1)).toBe(1)
  const numbers = async (filter) =>
    (await call('board', { projectId, filter })).cards.map(({ number }) => number)
  expect((await numbers('1'))[0]).toBe(1)
  expect((await numbers('part')).at(-1)).toBe(2)
  expect(await numbers('#2')).toEqual([2, 20])
})

test('any run of moves leaves the column in the order that they describe', async () => {
  const { call, column } = await setUp(['a', 'b', 'c', 'd'])
  let order = await column()
  const move = async (taskId, aboveId) => {
    await call('task.reorder', { taskId, aboveId })
    const rest = order.filter((id) => id !== taskId)
    order = rest.toSpliced(aboveId ? rest.indexOf(aboveId) : rest.length, 0, taskId)
    expect(await column()).toEqual(order)
  }
  for (let times = 0; times < 40; times++) await move(order[2], order[1])
  const id = fc.integer({ min: 1, max: 4 })
  for (const [taskId, aboveId] of fc.sample(fc.tuple(id, fc.option(id)), { seed: 1, numRuns: 100 })) {
    if (taskId !== aboveId) await move(taskId, aboveId)
  }
})

test('bad input is refused whole, with its cause', async () => {
  const { call, projectId, column } = await setUp(['a'])
  await expect(call('task.add', { projectId, title: '  ' })).rejects.toThrow('A task needs a title')
  await expect(call('task.add', { projectId, title: 'b', after: [7] })).rejects.toThrow('has no task #7')
  await expect(call('task.create', { projectId, title: 'b', after: [7] })).rejects.toThrow('has no task #7')
  await expect(call('task.add', { projectId, title: 'b', agent: 'nobody' })).rejects.toThrow(
    'Choose from: Claude Code',
  )
  await expect(call('task.edit', { taskId: 1, title: 'changed', after: [1] })).rejects.toThrow(
    'cannot wait for itself',
  )
  expect(await column()).toEqual([1])
  expect(await call('task.list', { projectId })).toMatchObject([
    { title: 'a', status: 'todo', branch: null, candidate: null },
  ])
})
