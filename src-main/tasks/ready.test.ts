import { expect, test } from 'vitest'
import { hang, say, write } from '../../e2e/fixtures/model.ts'
import { openWorkspace } from '../../e2e/fixtures/workspace.ts'

test('Ready for review is refused while a message waits, and the turn goes on', async () => {
  const shop = await (await openWorkspace()).addProject()
  const working = hang()
  const task = await shop.start('Cart', [write('cart', 'one\n'), working])
  await working.reached
  await task.act('task.send', { text: 'And a total' })
  await expect(task.act('task.ready')).rejects.toThrow('A message of yours waits')
  expect((await task.card()).facts.turnRunning).toBe(true)

  await task.act('task.unsend', { messageId: (await task.detail()).unsent[0].id })
  await task.act('task.ready')
  await task.reaches('review')
})

test('the agent hears of a restore, although the files went to review in between', async () => {
  const { addProject, model } = await openWorkspace()
  const shop = await addProject()
  const task = await shop.start('Cart', [write('cart', 'one\n'), say('Done.'), write('cart', 'two\n')])
  await task.reaches('review')
  await task.act('task.send', { text: 'Make it two' })
  await task.reaches('review')
  const { checkpoint } = (await task.activity()).find(({ type }) => type === 'turn')
  await task.act('task.restoreCheckpoint', { checkpoint })
  await task.settled()
  await task.act('task.ready')
  const { commit } = (await task.reaches('review')).facts.candidate
  await task.act('review.requestChanges', { commit, text: 'Go on' })
  await task.settled()
  expect(model.requests.at(-1).text).toContain('restored an earlier checkpoint')
})
