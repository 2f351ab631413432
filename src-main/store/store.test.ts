import { mkdtempSync, readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { sql } from 'kysely'
import { afterEach, expect, test } from 'vitest'
import { DEFAULT_PROJECT_SETTINGS } from '#shared/project.ts'
import { YES } from '../tasks/refresh.ts'
import { insert } from './rows.ts'
import { afterCommit, all, closeStore, db, openStore, transaction } from './store.ts'

afterEach(closeStore)

const newFile = () => join(mkdtempSync(join(tmpdir(), 'store-')), 'forge.db')

test('a failed part of a transaction leaves neither rows nor announcements', () => {
  openStore(newFile())
  const announced = []
  const add = (name) => {
    insert('projects', { name, path: name, baseBranch: 'main', settings: DEFAULT_PROJECT_SETTINGS })
    afterCommit(() => announced.push(name))
  }
  transaction(() => {
    add('kept')
    expect(() =>
      transaction(() => {
        add('dropped')
        throw new Error('No')
      }),
    ).toThrow('No')
    expect(announced).toEqual([])
  })
  expect(announced).toEqual(['kept'])
  expect(all(db.selectFrom('projects').selectAll())).toMatchObject([
    { name: 'kept', settings: DEFAULT_PROJECT_SETTINGS },
  ])
})

test('a reader that holds the database open does not stop a write', () => {
  const file = newFile()
  openStore(file)
  const reader = new Database(file).exec('begin; select * from projects')
  insert('projects', { name: 'shop', path: 'shop', baseBranch: 'main', settings: DEFAULT_PROJECT_SETTINGS })
  expect(reader.exec('commit').prepare('select name from projects').all()).toEqual([{ name: 'shop' }])
  reader.close()
})

test('a database from a newer Forge is refused untouched', () => {
  const file = newFile()
  new Database(file).exec('pragma user_version = 999').close()
  const before = readFileSync(file)
  expect(() => openStore(file)).toThrow('a newer Forge wrote it')
  expect(readFileSync(file)).toEqual(before)
})

test.each(['due', 'slot', 'inbox'])('the tasks that have the flag %s are found by its index', (flag) => {
  openStore(newFile())
  const query = sql`explain query plan select id from tasks where ${sql.ref(flag)} = ${YES}`
  expect(all({ compile: () => query.compile(db) })[0].detail).toContain(`tasks_${flag}`)
})
