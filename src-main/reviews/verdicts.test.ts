import { expect, test } from 'vitest'
import { openWorkspace } from '../../e2e/fixtures/workspace.ts'

test('changes requested by hand reach the agent that takes over, and are drafts again if taken back', async () => {
  const { addProject, call } = await openWorkspace({ agents: [] })
  const shop = await addProject({ cart: 'one\n' })
  const task = await shop.byHand('Cart', { cart: 'two\n' })
  const { commit } = (await task.card()).facts.candidate
  const { id } = await task.act('comment.add', {
    commit,
    path: 'cart',
    side: 'new',
    startLine: 1,
    endLine: 1,
  })
  await call('comment.edit', { commentId: id, body: 'Why two?' })
  await task.act('review.requestChanges', { commit, text: 'Count again' })

  await task.act('task.edit', { mode: 'agent' })
  expect((await task.card()).facts).toMatchObject({ intent: 'stop', step: null })
  const { unsent } = await task.detail()
  expect(unsent).toMatchObject([{ text: expect.stringMatching(/Count again.*Why two\?/s) }])

  await task.act('task.unsend', { messageId: unsent[0].id })
  expect(await task.act('comment.list')).toMatchObject([{ state: 'draft', body: 'Why two?' }])
})
