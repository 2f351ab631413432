import { mkdtempSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { DEFAULT_NIGHT } from '#shared/autopilot.ts'
import { fail, write } from '../../e2e/fixtures/model.ts'
import { inFolder } from '../../e2e/fixtures/repository.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'
import { scriptedAgent } from '../../e2e/soak/scripted.ts'

async function setUp() {
  const workspace = await openWorkspace({ agents: [] })
  const cues = inFolder(mkdtempSync(join(tmpdir(), 'cues-')))
  const args = [join(import.meta.dirname, '../../e2e/fixtures/fickleAgent.mjs'), cues.path]
  const instanceId = await workspace.call('agent.save', { ...scriptedAgent(0), args })
  const shop = await workspace.addProject(undefined, { instanceId, checks: [check('test', 'true')] })
  const cue = (name) => cues.write({ [name]: '' })
  return { ...workspace, shop, instanceId, cue, prompts: () => cues.read('prompts') }
}

test('one Retry is enough for an agent that cannot resume', async () => {
  const { shop, cue, prompts } = await setUp()
  cue('session-prompt')
  const task = await shop.start('Cart')
  await task.answer('Retry')
  await task.reaches('review')
  expect(prompts()).toContain('## So far')
})

test('an edit of the task reaches the agent, although the turn that carried it did not', async () => {
  const { shop, cue, prompts } = await setUp()
  cue('resumes')
  const task = await shop.start('Cart')
  await task.reaches('review')
  await task.act('task.edit', { goal: 'Count quantities too.' })
  cue('session-load')
  await task.act('task.send', { text: 'See the new goal.' })
  await task.answer('Retry')
  await task.reaches('review')
  expect(prompts()).toMatch(/See the new goal[^]*Count quantities too/)
})

test('a night tries a failed handshake again in a new process', async () => {
  const { shop, instanceId, cue, prompts, call, until } = await setUp()
  const { projectId } = shop
  const { id } = await call('task.add', { projectId, title: 'Cart' })
  const role = { instanceId, model: '' }
  const settings = { ...DEFAULT_NIGHT, roles: { implementer: role, tester: role, reviewer: role } }
  const night = { projectId, featureIds: [], taskIds: [id], settings }
  await call('autopilot.preflight', night)
  cue('session-new')
  await call('autopilot.start', night)
  await until(async () => (await call('autopilot.report', { projectId })).state === 'ended')
  expect(prompts()).toContain('# Task 1: Cart')
})

test('running out of context asks the person only at the third time in a row', async () => {
  const shop = await (await openWorkspace()).addProject()
  const tooLong = fail(400, 'prompt is too long: 250000 tokens > 200000 maximum')
  const task = await shop.start('Cart', [tooLong, tooLong, tooLong, write('a', 'a\n')])
  expect((await task.decision()).title).toBe('Claude failed')
  expect((await task.notes()).filter((text) => text.includes('a fresh one continues'))).toHaveLength(2)
})
