import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { hang, mcp, plan, run, say, write } from '../../e2e/fixtures/model.ts'
import { inFolder } from '../../e2e/fixtures/repository.ts'
import { openWorkspace } from '../../e2e/fixtures/workspace.ts'
import { dataFolder } from '../workspace.ts'

const AGENTS = ['claude', 'codex', 'gemini', 'opencode']
const KEY = 'AUTH.passkeys'

async function openShop(agents = ['claude'], settings = {}) {
  const workspace = await openWorkspace({ agents })
  const project = await workspace.addProject(undefined, settings)
  const { projectId } = project
  const fields = { name: 'Passkeys', description: 'Sign in without a password.', technicalNotes: 'Old notes' }
  const { id: featureId } = await workspace.call('entry.add', {
    projectId,
    kind: 'feature',
    key: KEY,
    fields,
  })
  const instances = await workspace.call('agent.list')
  const instanceId = instances.find(({ driver }) => driver === agents[0]).id
  return {
    ...workspace,
    project,
    featureId,
    instanceId,
    start: (title, steps, input = {}) => project.start(title, steps, { instanceId, ...input }),
    stored: async () => (await workspace.call('entry.get', { projectId, kind: 'feature', key: KEY })).entry,
  }
}

const callsOf = async (task) =>
  (await task.activity()).flatMap(({ type, call }) => (type === 'tool' ? call : []))
const note = (text) => mcp('update_feature', { id: KEY, technical_notes: text })

test('Claude Code searches, reads and updates the tree, which changes on landing and not on cancel', async () => {
  const { start, stored, model, until } = await openShop()
  const dropped = await start('Drop', [note('Never'), write('a.txt', 'a\n')])
  await dropped.reaches('review')
  const look = mcp('get_feature', { id: KEY })
  const steps = [
    mcp('search_features', { query: 'password' }),
    look,
    note('New notes'),
    mcp('get_feature', { id: KEY }),
  ]
  const landed = await start('Land', [...steps, write('b.txt', 'b\n')])
  await landed.reaches('review')

  expect((await look.reached).text).toContain(
    `[{"id":"${KEY}","name":"Passkeys","status":"planned","parent_id":null}]`,
  )
  expect(model.requests.at(-1).text).toMatch(/Tech: Old notes.*Tech: New notes/s)
  expect((await callsOf(landed)).map(({ target }) => target)).toEqual([
    'Searched the features for “password”',
    `Looked up ${KEY}`,
    `Proposed a change to ${KEY}`,
    `Looked up ${KEY}`,
    'b.txt',
  ])
  await dropped.act('task.cancel')
  await dropped.reaches('cancelled')
  expect((await stored()).technicalNotes).toBe('Old notes')
  await landed.approve()
  await until(async () => (await landed.card()).status === 'done')
  expect((await stored()).technicalNotes).toBe('New notes')
})

test.each(AGENTS)(
  '%s uses the tools unasked when it plans, edits and reviews',
  async (agent) => {
    const { start, model, instanceId, until } = await openShop([agent])
    const task = await start(
      'Plan',
      [
        note('Planned'),
        mcp('get_feature', { id: 'NONE' }),
        plan('# Plan'),
        mcp('get_feature', { id: KEY }),
        write('a.txt', 'a\n'),
      ],
      { planFirst: true },
    )
    expect((await task.decision()).kind).toBe('plan')
    const [{ id: revisionId }] = await task.act('plan.revisions')
    await task.act('plan.approve', { revisionId })
    const { commit } = (await task.reaches('review')).facts.candidate
    expect((await callsOf(task)).filter(({ kind }) => kind === 'forge' || kind === 'other')).toMatchObject([
      { target: `Proposed a change to ${KEY}`, state: 'done' },
      { target: 'Called get_feature', state: 'failed' },
      { target: `Looked up ${KEY}`, output: expect.stringContaining('Tech: Planned') },
    ])

    // Codex's tools come in a namespace, which the scripted model does not list.
    if (agent !== 'codex') expect(model.requests[0].tools.join()).toMatch(/forge_+ask_(user|person)/)

    const verdict = say('{"verdict":"approved","summary":"Fine","findings":[]}')
    model.scriptFor('## The diff', mcp('get_feature', { id: KEY }), verdict)
    await task.act('review.secondOpinion', { commit, instanceId })
    const { text, tools } = await verdict.reached
    expect(text).toContain('Tech: Planned')
    expect(tools.join()).not.toMatch(/update_feature|forge_+ask_|propose_task/)
    await until(async () => !(await task.act('review.sheet')).reviewing)
  },
  180_000,
)

/** A server of the user's, with one tool. */
const OTHER_SERVER = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'other', version: '1' } },
    'tools/list': { tools: [{ name: 'get_task', description: 'Other', inputSchema: { type: 'object', properties: {} } }] },
  }[method] ?? {}
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
})`

test.each([
  ['claude', 'forge__x', ['mcp', 'add', '--scope=user']],
  ['codex', 'forge_x', ['mcp', 'add']],
])(
  "%s keeps the user's servers, which still ask, and a pasted forge line gives way",
  async (agent, name, add) => {
    const { start, stored, project } = await openShop([agent])
    const home = process.env.HOME
    inFolder(home).write({ 'other.cjs': OTHER_SERVER })
    const program = execa({ cwd: project.path })
    await program(agent, [...add, name, '--', 'node', join(home, 'other.cjs')])
    await program(agent, [...add, 'forge', '--', dataFolder('bin', 'forge'), 'mcp'])
    const task = await start('Both', [note('Proposed'), mcp('get_task', {}, name)], {
      involvement: 'standard',
    })
    expect((await task.decision()).title).toBe(`Wants to use mcp__${name}__get_task`)
    expect(await task.act('proposal.list')).toMatchObject([{ after: { technicalNotes: 'Proposed' } }])
    expect((await stored()).technicalNotes).toBe('Old notes')
  },
)

test('a question ends the turn, even a planning one, and an Autonomous task takes the recommendation', async () => {
  const { start } = await openShop()
  const question = () =>
    mcp('ask_user', { question: 'Which?', options: ['Red', 'Blue'], recommended: 'Blue' })
  const planned = plan('# Paint it red')
  const task = await start('Ask', [question(), say('I will wait.'), planned], { planFirst: true })
  expect(await task.decision()).toMatchObject({ title: 'Which?', options: [{}, { recommended: true }] })
  await expect
    .poll(async () => (await task.card()).facts, { timeout: 60_000 })
    .toMatchObject({ turnRunning: false, step: null })
  expect((await task.detail()).decisions).toHaveLength(1)
  await task.answer('Red')
  expect((await planned.reached).text).toContain('You asked: Which?\nThe answer: Red')

  const next = hang()
  await start('Alone', [question(), next], { involvement: 'autonomous' })
  expect((await next.reached).text).toContain('The answer: Blue')
})

test('a credential acts for its own task alone, is in no log or command line, and ends with its Run', async () => {
  const rules = ['forge', 'printenv'].map((pattern) => ({ kind: 'command', pattern }))
  const { start, project, addProject, call, taskNamed } = await openShop(['claude'], { allowRules: rules })
  const other = await project.byHand('Other', { 'other.txt': 'x\n' })
  const { commit } = (await other.card()).facts.candidate
  const place = { commit, path: 'other.txt', side: 'new', startLine: 1, endLine: 1 }
  const { id: commentId } = await other.act('comment.add', place)
  await call('comment.edit', { commentId, body: 'Why?' })
  await other.act('review.requestChanges', { commit, text: 'More' })
  const elsewhere = await addProject()

  const waiting = hang()
  const task = await start('Inside', [
    run('forge task add Later --start'),
    run('printenv FORGE_RUN'),
    mcp('reply_to_comment', { id: commentId, reply: 'Mine' }),
    waiting,
  ])
  const { text } = await waiting.reached
  expect(text).toContain(`Your task has no comment ${commentId}`)
  const [credential] = /^[0-9a-f-]{36}$/m.exec(text)
  const forge = (...args) =>
    execa(dataFolder('bin', 'forge'), args, {
      cwd: project.path,
      env: { FORGE_RUN: credential },
      reject: false,
    })

  expect((await forge('task', 'list')).stdout).toMatch(/#3 +Needs you +Later/)
  for (const args of [
    ['task', 'cancel', '1'],
    ['task', 'stop', '3'],
    ['task', 'start', '3'],
    ['task', 'edit', '1', '--title=No'],
    ['quit'],
  ])
    expect((await forge(...args)).stderr).toContain('can only read tasks and propose')
  expect((await forge('--project', elsewhere.path, 'task', 'list')).stderr).toContain('only its own project')
  expect((await execa('ps', ['-eww', '-o', 'args'])).stdout).not.toContain(credential)

  const proposed = taskNamed(await call('task.show', { projectId: project.projectId, number: 3 }))
  expect((await task.card()).status).toBe('working')
  await proposed.answer('Add to To do')
  await proposed.reaches('todo')

  await task.act('task.stop')
  expect((await forge('task', 'list')).stderr).toContain('This Run has ended')
  const logs = readdirSync(dataFolder('logs'), { recursive: true }).filter((name) => name.endsWith('.log'))
  const written = logs.map((name) => readFileSync(dataFolder('logs', name), 'utf8')).join()
  expect(written).toContain('printenv FORGE_RUN')
  expect(written + JSON.stringify(await task.activity())).not.toContain(credential)
})

test('the opening brief has what matters, keeps to its limit, and is shown whole', async () => {
  const { call, start, project, featureId, addProject } = await openShop()
  const { projectId } = project
  const add = (kind, key, fields) => call('entry.add', { projectId, kind, key, fields })
  await add('workflow', 'SHOP.enter', { name: 'Enter the shop', uses: [KEY] })
  await add('feature', 'MAIL.reminders', { name: 'Reminders' })
  await add('feature', 'TAX.rounding', { name: 'Rounding' })
  for (const name of ['context', 'handoff', 'decisions'])
    await call('memory.write', { projectId, name, text: `About ${name}. `.repeat(5000), basedOn: '' })
  const first = hang()
  const task = await start('Send reminders', [first], { featureId })
  const { text } = await first.reached
  const sent = (await task.activity()).find((body) => body.text === 'Briefed Claude').detail
  expect(text).toContain(sent)
  for (const part of [
    'Tech: Old notes',
    'SHOP.enter',
    'MAIL.reminders',
    'About context.',
    'About handoff.',
    'read_memory\ndecisions',
    'search_features',
  ])
    expect(sent).toContain(part)
  expect(sent).not.toMatch(/TAX|About decisions/)
  expect(sent.length).toBeLessThan(12_000)

  const bare = hang()
  const plain = await (await addProject()).start('Bare', [bare])
  await bare.reached
  const { detail } = (await plain.activity()).find((body) => body.text === 'Briefed Claude')
  expect(detail).toContain('ask_user')
  expect(detail).not.toMatch(/What Forge knows|search_features/)
})
