import { ErrorCode, GetPromptResultSchema, ListPromptsResultSchema } from '@modelcontextprotocol/sdk/types.js'
import { expect, test } from 'vitest'
import { fail, hang, mcp, say, write } from '../../e2e/fixtures/model.ts'
import { openWorkspace } from '../../e2e/fixtures/workspace.ts'

async function setUp() {
  const workspace = await openWorkspace()
  const { call, taskNamed } = workspace
  const shop = await workspace.addProject()
  const { projectId } = shop
  return {
    ...workspace,
    shop,
    start: async (skill, text = '') => taskNamed(await call('skill.start', { projectId, skill, text })),
    keys: async () => (await call('tree.outline', { projectId, kind: 'feature' })).map(({ key }) => key),
    memories: () => call('memory.list', { projectId }),
  }
}

const add = (id) => mcp('add_feature', { id, name: id, confidence: 'HIGH' })

test('Bootstrap proposes, and only what the person accepts enters the tree', async () => {
  const { start, keys, model, call, shop } = await setUp()
  model.script(add('A.one'), add('A.two'), add('A.three'))
  const task = await start('bootstrap')
  expect((await task.decision()).title).toBe('Accept 3 proposals for the tree?')
  expect(await keys()).toEqual([])
  expect((await call('board', { projectId: shop.projectId })).cards).toEqual([])

  await task.act('proposal.drop', { ids: [(await task.act('proposal.list'))[1].id] })
  expect((await task.decision()).title).toBe('Accept 2 proposals for the tree?')
  await task.act('proposal.accept')
  await task.reaches('done')
  expect(await keys()).toEqual(['A.one', 'A.three'])
})

test('Brainstorm is a conversation that ends in a design, planned entries and memory', async () => {
  const { start, keys, model, memories } = await setUp()
  model.script(
    say('Discovery: who needs it?'),
    add('SHOP.gifts'),
    mcp('write_memory', { name: 'scope', text: 'No wrapping.' }),
    mcp('submit_design', { markdown: '# Gifts' }),
  )
  const task = await start('brainstorm', 'Gift cards')
  await task.answer('Shoppers do')
  await task.decision()
  expect([await keys(), await memories()]).toEqual([[], []])

  await task.answer('Approve the design')
  await task.reaches('done')
  expect(await keys()).toEqual(['SHOP.gifts'])
  expect(
    (await memories()).map(({ name, text }) => [name, text]).toSorted(([a], [b]) => a.localeCompare(b)),
  ).toEqual([
    ['design-1-gift-cards', '# Gifts'],
    ['scope', 'No wrapping.'],
  ])
})

test('Handoff saves the state, and a fresh Run continues from it', async () => {
  const { shop, model } = await setUp()
  const gate = hang()
  const task = await shop.start('Cart', [
    write('a', 'a\n'),
    gate,
    mcp('write_memory', { name: 'handoff', text: 'Only b remains.' }),
    say('Written.'),
    write('b', 'b\n'),
  ])
  await gate.reached
  await task.act('task.handOff')
  expect((await task.reaches('review')).size.files).toBe(2)
  const { text, messages } = model.requests.at(-1) ?? {}
  expect(text).toContain('Only b remains.')
  expect(JSON.stringify(messages)).not.toContain('mcp__forge__write_memory"')
})

test('a handoff outlasts a turn that fails', async () => {
  const { shop } = await setUp()
  const gate = hang()
  const steps = [write('a', 'a\n'), gate, fail(401), say('Written.'), write('b', 'b\n')]
  const task = await shop.start('Cart', steps)
  await gate.reached
  await task.act('task.handOff')
  await task.answer('Retry')
  expect((await task.reaches('review')).size.files).toBe(2)
})

test('an outside client gets each skill as a prompt, with its arguments', async () => {
  const { call, shop } = await setUp()
  const send = (method, params = {}) =>
    call('mcp.message', {
      projectId: shop.projectId,
      message: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params }),
    })
  const { prompts } = ListPromptsResultSchema.parse((await send('prompts/list')).result)
  expect(prompts.map(({ name }) => name).join()).toBe('bootstrap,brainstorm,handoff,commit,execute-plan')
  const { result } = await send('prompts/get', { name: 'execute-plan', arguments: { plan: '1. Add tax' } })
  expect(GetPromptResultSchema.parse(result).messages).toMatchObject([
    { role: 'user', content: { text: expect.stringContaining('1. Add tax') } },
  ])
  for (const name of ['execute-plan', 'unknown'])
    expect((await send('prompts/get', { name })).error.code).toBe(ErrorCode.InvalidParams)
})
