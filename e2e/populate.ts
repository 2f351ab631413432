// `npm run fixture`: uses Forge until every table has rows, and saves the database as the fixture of this format.
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { dirname, join } from 'node:path'
import { json } from 'node:stream/consumers'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { DEFAULT_NIGHT } from '#shared/autopilot.ts'
import { migrations } from '../migrations/index.ts'
import { dataFolder } from '../src-main/workspace.ts'
import { startGitHub } from './fixtures/github.ts'
import { ROOT } from './fixtures/launch.ts'
import { mcp, say, write } from './fixtures/model.ts'
import { stageScripts, verdict } from './fixtures/stages.ts'
import { check, openWorkspace } from './fixtures/workspace.ts'

/** The tables with their rows, and then the indexes and triggers, so that loading it fires none. */
function dump(database) {
  const objects = database.prepare('select type, name, sql from sqlite_schema where sql is not null').all()
  const shadows = database.prepare("select name from pragma_table_list where type = 'shadow'").pluck().all()
  const tables = objects.filter(({ type, name }) => type === 'table' && name !== 'sqlite_sequence')
  const rowsOf = (name) => {
    const values = database.pragma(`table_info(${name})`).map((column) => `quote("${column.name}")`)
    const rows = database.prepare(`select ${values.join()} from ${name}`).raw().all()
    return rows.map((row) => `insert into ${name} values (${row.join()})`)
  }
  const refill = (name) => [`delete from ${name}`, ...rowsOf(name)]
  const statements = [
    'pragma foreign_keys = off',
    'begin',
    `pragma user_version = ${migrations.length}`,
    ...tables.flatMap(({ name, sql }) => {
      if (shadows.includes(name)) return refill(name)
      return /^create virtual/i.test(sql) ? sql : [sql, ...rowsOf(name)]
    }),
    ...refill('sqlite_sequence'),
    ...objects.filter(({ type }) => type !== 'table').map(({ sql }) => sql),
    'commit',
  ]
  return `-- Written by npm run fixture.\n${statements.join(';\n')};\n`
}

/** Its vectors have two numbers, which keeps the fixture small. */
async function startEmbedder() {
  const answer = async (request, response) => {
    const { input } = await json(request)
    response.end(
      JSON.stringify({ data: input.map((text, index) => ({ index, embedding: [text.length, 1] })) }),
    )
  }
  const server = createServer((request, response) => void answer(request, response))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}/v1/embeddings`
}

test('populates a database', async () => {
  const github = await startGitHub()
  onTestFinished(github.stop)
  Object.assign(process.env, github.env, { EMBEDDING_KEY: 'dummy-key' })
  const { call, addProject, model, taskNamed, until } = await openWorkspace()
  await call('settings.update', { maxAgents: 3 })
  await call('search.setEndpoint', { url: await startEmbedder(), model: 'tiny', key: '$EMBEDDING_KEY' })

  const shop = await addProject(
    { '.feat-tree/CONTEXT.md': 'A small shop.\n' },
    { checks: [check('test', 'true')] },
  )
  const ask = (method, input = {}) => call(method, { projectId: shop.projectId, ...input })
  const add = async (key, fields, kind = 'feature') => (await ask('entry.add', { kind, key, fields })).id
  const describe = (description, basedOn) =>
    ask('entry.update', { kind: 'feature', key: 'SHOP.cart', changes: { description }, basedOn })
  await ask('tree.import')
  const featureId = await add('SHOP.cart', { name: 'Cart', description: 'Holds goods', files: ['cart.js'] })
  await add('SHOP.buy', { name: 'Buy', uses: ['SHOP.cart'] }, 'workflow')
  await add('SHOP.fax', { name: 'Order by fax' })
  await ask('entry.delete', { kind: 'feature', key: 'SHOP.fax' })
  await describe('Holds what is to be bought', {})
  await describe('A basket', { description: 'Holds goods' })
  await ask('tree.search', { kind: 'feature', query: 'cart' })

  const role = { instanceId: (await call('agent.list'))[0].id, model: '' }
  const roles = { implementer: role, tester: role, reviewer: role }
  const night = { featureIds: [featureId], taskIds: [], settings: { ...DEFAULT_NIGHT, roles } }
  model.scriptFor(': Cart\n', write('cart.js', 'cart\n'), say('Added the cart.'))
  for (const job of ['testing', 'reviewing'])
    model.scriptFor(`You are ${job} another agent's work`, verdict('approve'))
  await ask('autopilot.preflight', night)
  const nightTask = taskNamed({ id: await ask('autopilot.start', night) })
  await until(async () => (await ask('autopilot.report')).state === 'ended')
  await nightTask.approve()
  await nightTask.reaches('done')

  const steps = [
    mcp('update_feature', { id: 'SHOP.cart', technical_notes: 'In cents' }),
    write('total.js', 'total\n'),
  ]
  const total = await shop.start('Show the total', steps, { goal: 'Größe: 5 €', criteria: ['It adds up'] })
  const { commit } = (await total.reaches('review')).facts.candidate
  const comment = await total.act('comment.add', {
    commit,
    path: 'total.js',
    side: 'new',
    startLine: 1,
    endLine: 1,
  })
  await call('comment.edit', { commentId: comment.id, body: 'With tax?' })
  await total.act('viewed.set', { path: 'total.js', mark: 'seen' })

  const pay = taskNamed(await ask('task.create', { title: 'Pay', after: [total.number] }))
  await pay.act('plan.write', { markdown: 'Take cards.' })
  const [{ id: revisionId }] = await pay.act('plan.revisions')
  await pay.act('plan.comment', { revisionId, quote: 'cards', body: 'Which ones?' })

  const stages = stageScripts(model)
  stages.analyze(
    mcp('add_artifact', { name: 'Refund API', summary: 'The endpoints', content: 'POST /refunds' }),
  )
  stages.requirements('Refund an order')
  await taskNamed(
    await ask('iteration.create', { request: 'Add refunds', name: 'Refunds', key: 'SHOP.refunds' }),
  ).decision()

  const site = await addProject(undefined, { landing: 'pull_request' })
  github.host(site)
  const logo = await site.byHand('Add a logo', { 'logo.svg': '<svg/>\n' })
  await logo.approve()
  await logo.settled()
  github.merge(1)
  await logo.act('github.refresh')
  await logo.reaches('done')

  const database = new Database(dataFolder('forge.db'), { readonly: true })
  onTestFinished(() => void database.close())
  await until(() => !database.prepare("select 1 from operations where state in ('pending', 'running')").get())
  // The dump follows before this entry has left the queue of the search index.
  await add('SHOP.gifts', { name: 'Gift cards' })
  const sandbox = dirname(process.env.HOME)
  const text = dump(database)
    .replaceAll(`${sandbox}/tmp`, '/nonexistent')
    .replaceAll(sandbox, '/nonexistent')
    .replaceAll(/127\.0\.0\.1:\d+/g, 'host.invalid')
  for (const path of [ROOT, process.env.FORGE_TEST_TMP])
    expect(text.split('\n').filter((line) => line.includes(`${path}/`))).toEqual([])
  writeFileSync(join(ROOT, 'migrations', 'fixtures', `format-${migrations.length}.sql`), text)
}, 600_000)
