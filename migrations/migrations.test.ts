import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { beforeEach, expect, test } from 'vitest'
import { openWorkspace } from '../e2e/fixtures/workspace.ts'
import { prepareStore } from '../src-main/store/recovery.ts'
import { closeStore, db, one, openStore } from '../src-main/store/store.ts'
import { dataFolder } from '../src-main/workspace.ts'
import { migrations } from './index.ts'

const FIXTURES = join(import.meta.dirname, 'fixtures')

beforeEach(() => {
  rmSync(dataFolder(), { recursive: true, force: true })
  mkdirSync(dataFolder())
})

function load(fixture) {
  // Only in unsafe mode can the tables behind the search index be written to.
  const database = new Database(dataFolder('forge.db')).unsafeMode()
  database.exec(readFileSync(join(FIXTURES, fixture), 'utf8')).close()
}

function contents(name = 'forge.db') {
  const database = new Database(dataFolder(name), { readonly: true })
  const column = (query): string[] => database.prepare(query).pluck().all()
  const tables = column("select name from sqlite_schema where type = 'table'")
  const found = {
    schema: column('select sql from sqlite_schema where sql is not null order by name'),
    rows: Object.fromEntries(tables.map((table) => [table, column(`select count(*) from ${table}`)[0]])),
    faults: [...column('pragma integrity_check'), ...column('pragma foreign_key_check')].filter(
      (word) => word !== 'ok',
    ),
  }
  database.close()
  return found
}

function migrate(name = 'forge.db') {
  openStore(dataFolder(name))
  closeStore()
  return contents(name)
}

test('this format has a fixture with rows in every table, which npm run fixture writes', () => {
  load(`format-${migrations.length}.sql`)
  const { rows, schema } = contents()
  expect(schema).toEqual(migrate('new.db').schema)
  expect(Object.keys(rows).filter((table) => rows[table] === 0)).toEqual([])
})

test.each(readdirSync(FIXTURES))('%s opens whole, and reads back through the contract', async (fixture) => {
  load(fixture)
  const { rows } = contents()
  await prepareStore()
  expect(migrate()).toMatchObject({ rows, faults: [], schema: migrate('new.db').schema })

  const { call, taskNamed } = await openWorkspace({ agents: [], data: dataFolder() })
  const { projects, settings } = await call('overview')
  expect([projects.length, settings.maxAgents]).toEqual([2, 3])
  const tasks = {}
  for (const card of await call('cards', { ids: Array.from({ length: rows.tasks }, (_, at) => at + 1) })) {
    const task = taskNamed(card)
    const [detail, activity] = [await task.detail(), await task.activity()]
    tasks[card.title] = { ...card, ...detail, activity, act: task.act, sheet: await task.act('review.sheet') }
  }
  expect(Object.keys(tasks)).toHaveLength(rows.tasks)
  const { Cart: cart, 'Show the total': total, Pay: pay, Refunds: refunds, 'Add a logo': logo } = tasks
  expect(cart).toMatchObject({ status: 'done', authority: { override: null } })
  expect(cart.activity).toContainEqual(expect.objectContaining({ type: 'text', text: 'Added the cart.' }))
  expect(cart.sheet.reviews).toContainEqual(expect.objectContaining({ verdict: 'approved' }))
  expect(total).toMatchObject({
    status: 'review',
    goal: 'Größe: 5 €',
    criteria: [{ text: 'It adds up' }],
    checks: { passed: 1 },
    runs: [{ agent: 'Claude Code' }],
  })
  expect(total.spent.inputTokens).toBeGreaterThan(0)
  expect(await total.act('comment.list')).toMatchObject([{ body: 'With tax?', quote: 'total' }])
  expect(await total.act('viewed.list')).toMatchObject([{ path: 'total.js' }])
  expect(await total.act('proposal.list')).toMatchObject([{ key: 'SHOP.cart' }])
  expect(pay).toMatchObject({ status: 'todo', after: [{ title: 'Show the total' }] })
  expect(await pay.act('plan.revisions')).toMatchObject([
    { markdown: 'Take cards.', comments: [{ body: 'Which ones?' }] },
  ])
  expect(refunds).toMatchObject({ status: 'needs_you', decisions: [{ kind: 'plan' }] })
  expect(await refunds.act('iteration.get')).toMatchObject({
    request: 'Add refunds',
    artifacts: [{ name: 'Refund API' }],
  })
  expect(logo).toMatchObject({ status: 'done', pullRequest: { number: 1, state: 'merged' } })
  expect(await call('inbox')).toHaveLength(2)

  const ask = (method, input = {}) => call(method, { projectId: total.projectId, ...input })
  expect((await ask('entry.get', { kind: 'workflow', key: 'SHOP.buy' })).entry.uses).toEqual(['SHOP.cart'])
  expect(await ask('conflict.list')).toMatchObject([
    { current: 'Holds what is to be bought', other: 'A basket' },
  ])
  expect(await ask('memory.list')).toMatchObject([
    { name: 'context', text: expect.stringContaining('A small shop.') },
  ])
  await ask('entry.undelete', one(db.selectFrom('deletedEntries').select('id')))
  const found = async (query) =>
    (await ask('tree.search', { kind: 'feature', query, atOnce: true })).entries[0]?.key
  for (const key of ['cart', 'gifts', 'fax']) await expect.poll(() => found(key)).toBe(`SHOP.${key}`)
  expect(await call('search.settings')).toMatchObject({ model: 'tiny', key: { variable: 'EMBEDDING_KEY' } })
  const night = await ask('autopilot.report')
  expect([night.state, night.records.length]).toEqual(['ended', rows.nightRecords])
  expect((await call('storage.list')).map(({ task }) => task?.title)).toContain('Show the total')
  expect((await call('diagnostics.operations', { offset: 0, limit: 1 })).rows).toHaveLength(1)
})
