import { expect, test } from 'vitest'
import { openWorkspace } from '../../e2e/fixtures/workspace.ts'

test("a child of a feature that has not landed is reverted on the feature's branch", async () => {
  const { addProject, call, taskNamed, until } = await openWorkspace({ agents: [] })
  const shop = await addProject({ cart: 'one\n' })
  const draft = { request: 'Cart', name: 'Cart', key: 'SHOP.cart', fast: true }
  const feature = taskNamed(await call('iteration.create', { projectId: shop.projectId, ...draft }))
  const child = taskNamed(await until(async () => (await feature.act('iteration.get')).tasks[0]))
  await child.decision()
  await child.act('task.edit', { mode: 'manual' })
  ;(await child.files()).write({ cart: 'feature\n' })
  await child.act('task.ready')
  await until(async () => (await feature.card()).status === 'review')

  await taskNamed(await child.act('task.revert')).reaches('done')
  expect(shop.git('show', 'feat/cart:cart')).toBe('one')
  await feature.settled()
  await feature.act('task.cancel')
  await expect(child.act('task.revert')).rejects.toThrow('which is cancelled')
})
