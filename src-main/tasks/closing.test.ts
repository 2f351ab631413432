import { expect, test } from 'vitest'
import { openWorkspace } from '../../e2e/fixtures/workspace.ts'

async function undoCancel(task) {
  await task.act('task.cancel')
  await task.act('task.restore')
}

test('a restored task returns to Review only if it was there, and waits for an approval', async () => {
  const { addProject } = await openWorkspace({ agents: [] })
  const shop = await addProject()
  const task = await shop.byHand('Cart', { cart: 'new\n' })
  await undoCancel(task)
  await task.reaches('review')
  expect((await task.files()).read('cart')).toBe('new\n')
  await task.approve()
  await task.reaches('done')

  const shelved = await shop.byHand('Tax', { tax: 'new\n' })
  await shelved.act('task.shelve')
  await undoCancel(shelved)
  await shelved.reaches('todo')
})

test('a restore makes a feature planned again only if the cancel made it active', async () => {
  const { addProject, call } = await openWorkspace({ agents: [] })
  const { projectId, start, byHand } = await addProject()
  const fields = { name: 'Cart', status: 'planned' }
  await call('entry.add', { projectId, kind: 'feature', key: 'CART', fields })
  const feature = async () => (await call('tree.outline', { projectId, kind: 'feature' }))[0]
  const featureId = (await feature()).id
  const open = await start('Open', [], { start: false, featureId })
  const landed = await byHand('Landed', { cart: 'new\n' }, { featureId })
  await landed.approve()
  await landed.reaches('done')
  await undoCancel(open)
  expect((await feature()).status).toBe('planned')

  await open.act('task.cancel')
  await undoCancel(await start('Later', [], { start: false, featureId }))
  expect((await feature()).status).toBe('active')
})
