import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
  writeSync,
} from 'node:fs'
import Database from 'better-sqlite3'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { openWorkspace } from '../../e2e/fixtures/workspace.ts'
import { migrations } from '../../migrations/index.ts'
import { dataFolder } from '../workspace.ts'
import { backUp, backupFailure, keepBackedUp, listBackups } from './backups.ts'
import { Damage, onDamage } from './damage.ts'
import { askForRestore, newestGoodBackup, prepareStore } from './recovery.ts'
import { all, closeStore, db, openStore, run } from './store.ts'

const file = () => dataFolder('forge.db')

beforeEach(() => {
  rmSync(dataFolder(), { recursive: true, force: true })
  mkdirSync(dataFolder())
})

function saveWord(word) {
  openStore(file())
  run(db.insertInto('searchSpellings').values({ word }))
  closeStore()
}

/** Overwrites a page that opening the database does not read. */
function damage(path) {
  const descriptor = openSync(path, 'r+')
  writeSync(descriptor, Buffer.alloc(4096, 'x'), 0, 4096, 4096 * 8)
  closeSync(descriptor)
}

test('a migration waits for a backup of the old format, and is not tried without one', async () => {
  const newest = migrations.pop()
  saveWord('old')
  migrations.push(newest)
  writeFileSync(dataFolder('backups'), 'In the way')
  await expect(prepareStore()).rejects.toThrow('No backup could be made')
  rmSync(dataFolder('backups'))

  await prepareStore()
  saveWord('new')
  await prepareStore()
  expect(listBackups()).toMatchObject([{ reason: 'upgrade' }])
  const copy = new Database(listBackups()[0].path, { readonly: true })
  expect(copy.pragma('user_version', { simple: true })).toBe(migrations.length - 1)
  expect(copy.prepare('select word from searchSpellings').pluck().all()).toEqual(['old'])
  copy.close()
})

test('a newer database is refused untouched, even with writes left in its log', async () => {
  const newer = new Database(file())
  onTestFinished(() => void newer.close())
  newer.pragma('journal_mode = WAL')
  newer.pragma('user_version = 999')
  const bytes = () => [readFileSync(file()), readFileSync(`${file()}-wal`)]
  const before = bytes()
  await expect(prepareStore()).rejects.toThrow('a newer Forge wrote it')
  expect(bytes()).toEqual(before)
  expect(listBackups()).toEqual([])
})

test('the daily backup keeps three, and a damaged or emptied database replaces none', async () => {
  saveWord('kept')
  mkdirSync(dataFolder('backups'))
  const daysAgo = (days) => dataFolder('backups', `daily-${Date.now() - days * 24 * 3600_000}.db`)
  const old = [2, 3, 4].map(daysAgo)
  for (const path of old) writeFileSync(path, readFileSync(file()))
  const paths = () => listBackups().map(({ path }) => path)

  const sound = readFileSync(file())
  damage(file())
  const found = new Promise((resolve) => onDamage(resolve))
  onTestFinished(keepBackedUp(0))
  expect(await found).toBeInstanceOf(Damage)
  expect(backupFailure()).toContain('damaged')
  writeFileSync(file(), '')
  await expect(prepareStore()).rejects.toThrow('missing or empty')
  expect(readdirSync(dataFolder('backups'))).toHaveLength(3)
  expect(paths()).toEqual(old)

  writeFileSync(file(), sound)
  onTestFinished(keepBackedUp(0))
  await vi.waitFor(() => expect(backupFailure()).toBeNull(), { timeout: 60_000 })
  expect(paths()).toEqual([expect.any(String), old[0], old[1]])
})

test('a restore passes over a damaged backup, and keeps the damaged database aside', async () => {
  for (const word of ['first', 'second']) {
    saveWord(word)
    await backUp('manual')
  }
  damage(listBackups()[0].path)
  writeFileSync(file(), 'This is a letter. '.repeat(100))
  askForRestore(await newestGoodBackup())
  await prepareStore()
  openStore(file())
  onTestFinished(closeStore)
  expect(all(db.selectFrom('searchSpellings').selectAll())).toEqual([{ word: 'first' }])
  const [aside] = readdirSync(dataFolder('damaged'))
  expect(readFileSync(dataFolder('damaged', aside, 'forge.db'), 'utf8')).toContain('a letter')
})

test('with no good backup, Forge can start empty', async () => {
  saveWord('lost')
  await backUp('manual')
  for (const path of [file(), listBackups()[0].path]) damage(path)
  askForRestore(await newestGoodBackup())
  await prepareStore()
  expect(existsSync(file())).toBe(false)
})

test('an empty start gives out no id of the lost database, and a task still lands', async () => {
  const { addProject, restart } = await openWorkspace({ agents: [] })
  const lost = await addProject()
  askForRestore(undefined)
  await restart(prepareStore)
  const shop = await addProject()
  expect(shop.projectId).toBeGreaterThan(lost.projectId)
  const task = await shop.byHand('First', { 'first.txt': 'x\n' })
  await task.approve()
  await task.reaches('done')
})

test('after a restore, work that the older records do not know is left alone, and nothing starts', async () => {
  const { addProject, call, until, restart } = await openWorkspace({ agents: [] })
  const shop = await addProject(undefined, { spare: true })
  const spare = async () => {
    await until(
      () =>
        all(db.selectFrom('operations').select('id').where('state', 'in', ['pending', 'running'])).length ===
        0,
    )
    return all(db.selectFrom('worktrees').selectAll().where('purpose', '=', 'spare'))[0]
  }
  const known = await shop.byHand('Known', { 'known.txt': 'x\n' })
  const waiting = await shop.start('Waiting', [], { mode: 'manual', after: [known.number] })
  const { path: wasSpare } = await spare()
  await call('diagnostics.backUp')

  const later = await (await shop.start('Later', [], { mode: 'manual' })).files()
  expect(later.path).toBe(wasSpare)
  later.write({ 'unsaved.txt': 'hours of work\n' })
  const lost = await call('task.create', { projectId: shop.projectId, title: 'Lost' })
  askForRestore(await newestGoodBackup())
  await restart(prepareStore)

  const next = await call('task.create', { projectId: shop.projectId, title: 'Next' })
  expect(next.id, "an id that a lost task had would bring that task's drafts").toBeGreaterThan(lost.id)
  expect(next.number).toBe(3)
  expect((await waiting.card()).status).toBe('todo')
  await known.approve()
  await known.reaches('done')
  expect((await spare()).path).not.toBe(wasSpare)
  expect((await call('diagnostics.get')).unknownFolders).toContain(later.path)
  await call('project.remove', { projectId: shop.projectId })
  expect(later.read('unsaved.txt')).toBe('hours of work\n')
})
