import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, onTestFinished, test } from 'vitest'
import { openTree } from '../../../e2e/fixtures/tree.ts'

const FEATURES =
  'id primary key, parent_id, name, description, status, code_symbols, files, technical_notes, commit_ids, created_at, updated_at'
const WORKFLOWS =
  'id primary key, parent_id, name, description, purpose, depends_on, mermaid, status, created_at, updated_at'
const LATER = 'confidence, being_modified, important_message, archived_at, embedding_status'

/** Leaves it open, as a running server would, so that its rows are only in the log. */
function original(file, tables) {
  mkdirSync(dirname(file), { recursive: true })
  const database = new Database(file)
  onTestFinished(() => void database.close())
  database.pragma('journal_mode = WAL')
  for (const [table, [columns, ...rows]] of Object.entries(tables)) {
    database.exec(`create table ${table} (${columns})`)
    for (const row of rows) {
      const values = Object.values(row).map((value) => (Array.isArray(value) ? JSON.stringify(value) : value))
      const statement = `insert into ${table} (${Object.keys(row).join()}) values (${values.map(() => '?').join()})`
      database.prepare(statement).run(values)
    }
  }
  return database
}

test('the earliest database, at the top of the repository and without workflows', async () => {
  const { shop, ask, entry } = await openTree()
  expect((await ask('tree.state')).importable).toBe(false)
  await expect(ask('tree.import')).rejects.toThrow('has no .feat-tree folder')
  const login = {
    id: 'auth',
    name: 'Login',
    status: 'done',
    code_symbols: ['login'],
    created_at: '2025-01-02 03:04:05',
  }
  original(join(shop.path, 'features.db'), { features: [FEATURES, login] })
  await ask('tree.import')
  expect(await entry('auth')).toMatchObject({
    status: 'active',
    symbols: [{ name: 'login', location: null }],
    createdAt: Date.UTC(2025, 0, 2, 3, 4, 5),
  })
})

test('version 1.5, with all that is odd in it reported and kept', async () => {
  const { shop, ask, entry } = await openTree()
  original(join(shop.path, '.feat-tree/features.db'), {
    features: [
      `${FEATURES}, uses, confidence`,
      {
        id: 'a',
        parent_id: 'b',
        name: 'A',
        status: 'in-progress',
        files: ['src\\a.ts', `${shop.path}/b.ts`, 'C:\\c.ts'],
      },
      { id: 'b', parent_id: 'a', name: 'B', status: 'paused', files: 'not json', uses: ['lost'] },
      { id: null, name: 'Nameless', status: 'deleted' },
    ],
    workflows: [
      `${WORKFLOWS}, type`,
      { id: 'a', name: 'Flow', type: 'journey', status: 'done', depends_on: ['a'] },
    ],
    notes: ['body'],
  })
  const preview = await ask('tree.import', { preview: true })
  expect(await ask('tree.outline', { kind: 'feature' })).toEqual([])
  expect(await ask('tree.import')).toEqual(preview)
  expect(preview.counts).toMatchObject({ feature: { added: 3 }, workflow: { added: 1 } })
  for (const odd of [
    'paused',
    'not json',
    'lost',
    'inside itself',
    'column type',
    'table notes',
    'C:/c.ts',
    'unnamed',
  ])
    expect(preview.oddities.join('\n')).toContain(odd)
  expect(await entry('a')).toMatchObject({
    status: 'active',
    beingModified: 'building',
    files: ['src/a.ts', 'b.ts', 'C:/c.ts'],
    parentKey: null,
    extra: { parent_id: 'b' },
  })
  expect(await entry('b')).toMatchObject({ uses: ['lost'], extra: { status: 'paused', files: 'not json' } })
  expect((await entry('unnamed')).status).toBe('archived')
  expect(await entry('a', 'workflow')).toMatchObject({
    status: 'active',
    uses: ['a'],
    extra: { type: 'journey' },
  })
})

test('version 3 is read without a trace, and a second import takes only what changed there', async () => {
  const { shop, ask, edit, entry } = await openTree()
  const folder = join(shop.path, '.feat-tree')
  const symbol = { name: 'pay', location: 'pay.ts' }
  const database = original(join(folder, 'features.db'), {
    features: [
      `${FEATURES}, uses, ${LATER}`,
      {
        id: 'PAY',
        name: 'Pay',
        description: 'Old',
        being_modified: 'fixing',
        code_symbols: [{ ...symbol, valid: true }],
      },
      { id: 'MAIL', name: 'Mail', updated_at: '2026-01-01T10:00:00.123456+00:00' },
      { id: 'IDEA', name: 'Idea' },
    ],
    workflows: [`${WORKFLOWS}, steps, ${LATER}`, { id: 'BUY', name: 'Buy', steps: ['Pick', 'Pay'] }],
    embedding_queue: ['id'],
  })
  shop.write({ '.feat-tree/CONTEXT.md': 'A shop', '.feat-tree/memories/user.md': 'Terse' })
  const contents = () =>
    readdirSync(folder, { withFileTypes: true }).map(
      (file) => file.isFile() && readFileSync(join(folder, file.name)).toString('hex'),
    )
  const before = contents()
  expect((await ask('tree.state')).importable).toBe(true)
  expect((await ask('tree.import')).oddities).toEqual([])
  expect(contents()).toEqual(before)
  expect((await ask('tree.state')).importable).toBe(false)
  expect(await entry('PAY')).toMatchObject({ beingModified: 'fixing', symbols: [symbol] })
  expect((await entry('MAIL')).updatedAt).toBe(Date.UTC(2026, 0, 1, 10, 0, 0, 123))
  expect((await entry('BUY', 'workflow')).steps).toEqual(['Pick', 'Pay'])
  expect(await ask('memory.list')).toMatchObject([{ name: 'context', text: 'A shop' }, { name: 'user' }])

  await edit('PAY', { name: 'Payments', description: 'Here' })
  await ask('entry.rekey', { kind: 'feature', key: 'MAIL', newKey: 'POST' })
  await ask('entry.delete', { kind: 'feature', key: 'IDEA' })
  database.exec("update features set description = 'There', technical_notes = 'Cents' where id != 'IDEA'")
  expect(await ask('tree.import')).toMatchObject({
    counts: { feature: { added: 0, updated: 2, unchanged: 1 }, memory: { unchanged: 2 } },
    conflicts: 1,
  })
  expect((await ask('tree.outline', { kind: 'feature' })).map(({ key }) => key)).toEqual(['PAY', 'POST'])
  expect(await entry('PAY')).toMatchObject({ name: 'Payments', description: 'Here', technicalNotes: 'Cents' })
  await ask('tree.import')
  expect(await ask('conflict.list')).toMatchObject([{ current: 'Here', other: 'There' }])
})

test('a file that is no database imports nothing', async () => {
  const { shop, ask } = await openTree()
  shop.write({ '.feat-tree/features.db': 'Not a database at all', '.feat-tree/CONTEXT.md': 'A shop' })
  await expect(ask('tree.import')).rejects.toThrow('cannot be read')
  expect(await ask('memory.list')).toEqual([])
})

test("the export is kept current, and spares the user's edits and whatever a link leads to", async () => {
  const { shop, add, ask, quiet } = await openTree()
  await add('CART.add', { name: 'Add', files: ['cart.ts'] })
  await add('OLD', { status: 'archived' })
  await ask('memory.write', { name: 'context', text: 'A shop', basedOn: '' })
  expect((await ask('tree.export')).written).toEqual(['FEATURES.md', 'WORKFLOWS.md', 'CONTEXT.md'])
  expect(shop.read('.feat-tree/FEATURES.md')).toMatch(
    /\n## CART\n\n### CART.add\n\n\*\*Add\*\*\n\n- \*\*Status:\*\* planned\n- \*\*Files:\*\* cart.ts\n$/,
  )
  expect((await ask('tree.state')).importable).toBe(false)

  const outside = mkdtempSync(join(tmpdir(), 'outside-'))
  symlinkSync(outside, join(shop.path, '.feat-tree/memories'))
  shop.write({ '.feat-tree/CONTEXT.md': 'A shop for tea' })
  await ask('tree.keepExported', { on: true })
  await ask('memory.write', { name: 'user', text: 'Terse', basedOn: '' })
  await add('BUY', { steps: ['Pick'] }, 'workflow')
  await quiet()
  expect(shop.read('.feat-tree/WORKFLOWS.md')).toContain('1. Pick')
  expect(shop.read('.feat-tree/CONTEXT.md')).toBe('A shop for tea')
  expect(readdirSync(outside)).toEqual([])
  expect((await ask('tree.state')).lastExport.skipped).toMatchObject([
    { path: 'CONTEXT.md' },
    { path: 'memories/user.md' },
  ])

  rmSync(join(shop.path, '.feat-tree/memories'))
  expect(await ask('tree.import')).toMatchObject({ conflicts: 0 })
  await quiet()
  expect((await ask('memory.list'))[0].text).toBe('A shop for tea')
  expect((await ask('tree.state')).lastExport.skipped).toEqual([])
})
