import { expect, test } from 'vitest'
import { hang } from '../../e2e/fixtures/model.ts'
import { verdict } from '../../e2e/fixtures/stages.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'

/** An Autonomous task that is on its way to a reviewer who takes these steps. */
async function setUp(steps, command = 'true') {
  const workspace = await openWorkspace()
  const shop = await workspace.addProject({ cart: 'one\n' }, { checks: [check('test', command)] })
  workspace.model.scriptFor("You are reviewing another agent's work", ...steps)
  const task = await shop.byHand('Cart', { cart: 'two\n' }, { involvement: 'autonomous' })
  const atRest = () =>
    workspace.until(async () => {
      const card = await task.card()
      return !card.facts.step && !card.facts.withAgentReviewer && card
    })
  return { ...workspace, shop, task, atRest }
}

test('Stop ends the agent reviewer, and leaves the review to a person', async () => {
  const reviewing = hang()
  const { task, call } = await setUp([reviewing, verdict('approve')])
  await reviewing.reached
  await task.act('task.stop')
  expect(await task.act('review.sheet')).toMatchObject({ reviewing: null, reviews: [] })
  expect(await call('inbox')).toMatchObject([{ card: { id: task.id, status: 'review' } }])
  await task.approve()
  await task.reaches('done')
})

test('a check that a person runs again does not get rejected work a second reviewer', async () => {
  const { task, atRest } = await setUp([verdict('request_changes'), verdict('approve')])
  await atRest()
  await task.answer('Review it myself')
  await task.act('review.rerun', { commit: (await task.detail()).candidate, check: 'test' })
  expect((await atRest()).status).toBe('review')
})

test('a task that is edited while the agent reviews it is reviewed again', async () => {
  const reviewing = hang()
  const { task, atRest, model } = await setUp([reviewing, verdict('approve'), verdict('request_changes')])
  await reviewing.reached
  await task.act('task.edit', { criteria: ['The first line stays'] })
  reviewing.release()
  expect((await atRest()).decision?.title).toBe('The agent reviewer asked for changes')
  expect(model.requests.at(-1).text).toContain('The first line stays')
  expect((await task.act('review.sheet')).reviews.map(({ stale }) => stale)).toEqual([true, false])
})

test('an edit calls off a landing that the agent reviewer approved', async () => {
  const reviewing = hang()
  // Only the merged tree has `other`, so only the landing's check hangs.
  const waits = 'test ! -f other || tail -f other'
  const { task, atRest, shop, until } = await setUp([reviewing, verdict('approve')], waits)
  await reviewing.reached
  shop.commit({ other: 'other\n' })
  reviewing.release()
  await until(async () => (await task.card()).facts.step === 'land')
  await task.act('task.edit', { criteria: ['The first line stays'] })
  expect(await task.notes()).toContain('The landing was called off, as it now needs your review')
  expect((await atRest()).status).toBe('review')
  expect(shop.read('cart')).toBe('one\n')
})
