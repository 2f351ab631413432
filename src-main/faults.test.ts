import {
  existsSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { execa, execaSync } from 'execa'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { createRepository, inFolder } from '../e2e/fixtures/repository.ts'
import { family } from '../e2e/fixtures/rig.ts'
import { check, openWorkspace } from '../e2e/fixtures/workspace.ts'
import { scriptedAgent } from '../e2e/soak/scripted.ts'
import { subscribe } from './store/feed.ts'
import { all, db } from './store/store.ts'
import { dataFolder } from './workspace.ts'

const PATIENTLY = { timeout: 60_000 }
const NOTHING_RUNS = { turnRunning: false, step: null }

async function setUp({ turnMs = 40, settings = {}, ...options } = {}) {
  const workspace = await openWorkspace({ agents: [], ...options })
  const instanceId = await workspace.call('agent.save', scriptedAgent(turnMs))
  return { ...workspace, shop: await workspace.addProject(undefined, { instanceId, ...settings }) }
}

const noProcessLeft = () => vi.waitFor(async () => expect(await family()).toEqual([]), PATIENTLY)
const mount = (...args) => !execaSync('mount', args, { reject: false }).failed

/** A small disk of the test's own. Null where mounting is not allowed. */
function smallDisk() {
  const path = mkdtempSync(join(tmpdir(), 'disk-'))
  if (process.platform !== 'linux' || !mount('-t', 'tmpfs', '-o', 'size=16m', 'tmpfs', path)) return null
  onTestFinished(() => void execaSync('umount', ['--lazy', path]))
  return path
}

/** Gives the way to free the space again. */
function fill(disk) {
  expect(() => writeFileSync(join(disk, 'ballast'), Buffer.alloc(17e6))).toThrow('ENOSPC')
  return () => rmSync(join(disk, 'ballast'), { force: true })
}

/** Each gives the data folder to use, if it minds, and a way to make writes fail that gives the way back. */
const UNWRITABLE = {
  'a full disk'() {
    const data = smallDisk()
    const limit = (bytes) => execaSync('prlimit', ['--pid', String(process.pid), `--fsize=${bytes}:`])
    return {
      data,
      remedy: data ? 'Free some space' : 'Check that the disk has room',
      fail() {
        // SQLite reuses its log, and would need no new space until that is full.
        new Database(dataFolder('forge.db')).exec('pragma wal_checkpoint(truncate)').close()
        if (!data) return (limit(0), () => limit('unlimited'))
        return fill(data)
      },
    }
  },
  'a locked database': () => ({
    remedy: 'Close that program',
    fail() {
      const other = new Database(dataFolder('forge.db')).exec('begin immediate')
      return () => other.close()
    },
  }),
}

describe.runIf(process.platform === 'linux').each(Object.keys(UNWRITABLE))('with %s', (name) => {
  test('Stop ends agents and checks, and afterwards nothing claims to run and all work goes on', async () => {
    const { data, remedy, fail } = UNWRITABLE[name]()
    const settings = { checks: [check('test', 'test ! -e cart.js || sleep 600')] }
    const { shop, until, asScript } = await setUp({ data, turnMs: 600_000, settings })
    const [streaming, checked] = [
      await shop.start('Stream'),
      await shop.start('Check', [], { mode: 'manual' }),
    ]
    await checked.reaches('working')
    ;(await checked.files()).write({ 'cart.js': 'one\n' })
    await checked.act('task.ready')
    await until(async () => (await checked.act('review.sheet'))?.checks[0]?.state === 'running')
    await until(async () => (await streaming.activity()).some(({ type }) => type === 'text'))
    const trouble = new Promise((resolve) =>
      onTestFinished(
        subscribe((changes) =>
          changes.forEach((change) => change.topic === 'trouble' && resolve(change.text)),
        ),
      ),
    )

    const mend = fail()
    onTestFinished(mend)
    expect(await trouble).toContain(remedy)
    expect((await asScript('task.add', { projectId: shop.projectId, title: 'More' })).message).toContain(
      remedy,
    )
    for (const task of [streaming, checked]) await expect(task.act('task.stop')).rejects.toThrow(remedy)
    await noProcessLeft()
    mend()

    for (const task of [streaming, checked])
      expect((await task.settled()).facts).toMatchObject({ ...NOTHING_RUNS, intent: 'stop' })
    expect((await checked.act('review.sheet')).checks[0]?.state).not.toBe('running')
    expect((await streaming.detail()).runs).toMatchObject([{ outcome: 'interrupted' }])
    await streaming.act('task.ready')
    await streaming.approve()
    await streaming.reaches('done')
    expect(shop.read('task-1.txt')).not.toBe('')
  })

  test('Forge still quits, and takes its agents along', async () => {
    const { data, fail } = UNWRITABLE[name]()
    const { shop, until, restart } = await setUp({ data, turnMs: 600_000 })
    const task = await shop.start('Stream')
    await until(async () => (await task.activity()).some(({ type }) => type === 'text'))
    const mend = fail()
    onTestFinished(mend)
    await restart(async () => {
      expect(await family()).toEqual([])
      mend()
    })
    expect((await task.settled()).facts).toMatchObject({ ...NOTHING_RUNS, intent: 'stop' })
  })
})

test('an agent that cannot be given its log is a failure with Retry, and not a turn that runs for ever', async () => {
  const { shop } = await setUp()
  writeFileSync(dataFolder('logs'), '')
  const task = await shop.start('Add a cart')
  expect((await task.decision()).detail).toContain(dataFolder('logs'))
  rmSync(dataFolder('logs'))
  await task.answer('Retry')
  await task.reaches('review')
})

describe('Forge says what is wrong, and goes on once it is mended, with a repository that', () => {
  test('has vanished', async () => {
    const { shop } = await setUp()
    const task = await shop.byHand('Add a cart', { 'cart.js': 'one\n' })
    renameSync(shop.path, `${shop.path}-moved`)
    await expect(task.approve()).rejects.toThrow('move it back')
    const other = await shop.start('Add a total')
    expect((await other.decision()).why).toContain('move it back')
    renameSync(`${shop.path}-moved`, shop.path)
    await other.answer('Retry')
    await other.reaches('review')
    await task.approve()
    await task.reaches('done')
  })

  test('is on a full disk', async ({ skip }) => {
    const disk = smallDisk() ?? skip()
    const { call, taskNamed } = await setUp()
    const { path } = createRepository(undefined, { env: { ...process.env, TMPDIR: disk } })
    const { id: projectId } = await call('project.add', { path, settings: { spare: false } })
    const free = fill(disk)
    const task = taskNamed(
      await call('task.create', { projectId, title: 'Cart', mode: 'manual', start: true }),
    )
    expect((await task.decision()).why).toContain('Free some space')
    free()
    await task.answer('Retry')
    expect((await task.reaches('working')).facts.hasWorktree).toBe(true)
  })

  test('is read-only', async ({ skip }) => {
    const { shop, asWindow } = await setUp()
    const task = await shop.byHand('Add a cart', { 'cart.js': 'one\n' })
    // Modes do not hold root back, and only root may mount.
    const setWritable = (on) => {
      if (process.getuid() !== 0) execaSync('chmod', ['-R', on ? 'u+w' : 'a-w', shop.path])
      else if (on) execaSync('umount', ['--lazy', shop.path])
      else if (!mount('--bind', '-o', 'ro', shop.path, shop.path)) skip()
    }
    setWritable(false)
    let other
    try {
      const { commit } = (await task.card()).facts.candidate
      expect((await asWindow('review.approve', { taskId: task.id, commit })).message).toContain(
        'Make it writable',
      )
      other = await shop.start('Add a total')
      expect((await other.decision()).why).toContain('Make it writable')
    } finally {
      setWritable(true)
    }
    await other.answer('Retry')
    await other.reaches('review')
    await task.approve()
    await task.reaches('done')
  })
})

describe.runIf(process.platform === 'linux')('a git lock', () => {
  test("that a killed git left on Forge's own is cleared, and one on the person's is only named", async () => {
    const { shop } = await setUp()
    const task = await shop.start('Add a cart', [], { mode: 'manual' })
    await task.reaches('working')
    const files = await task.files()
    const locks = ['index', `refs/heads/${(await task.detail()).branch}`].map((name) =>
      files.git('rev-parse', '--path-format=absolute', '--git-path', name).concat('.lock'),
    )
    for (const lock of [...locks, join(shop.path, '.git/index.lock')]) writeFileSync(lock, '')
    files.write({ 'cart.js': 'one\n' })
    await task.act('task.ready')
    await task.approve()
    expect((await task.decision()).why).toContain(`locked by ${join(shop.path, '.git/index.lock')}`)
    rmSync(join(shop.path, '.git/index.lock'))
    await task.answer('Retry')
    await task.reaches('done')
  })

  test('that a living git holds is left alone', async () => {
    const { shop } = await setUp()
    const task = await shop.start('Add a cart', [], { mode: 'manual' })
    await task.reaches('working')
    const files = await task.files()
    files.write({ 'README.md': 'Edited\n' })
    const lock = files.git('rev-parse', '--path-format=absolute', '--git-path', 'index.lock')
    const env = { GIT_EDITOR: 'read line; false' }
    const editing = execa('git', ['commit', '-a'], { cwd: files.path, env, reject: false })
    await vi.waitFor(() => expect(existsSync(lock)).toBe(true), PATIENTLY)
    await task.act('task.ready')
    expect((await task.decision()).why).toContain(`locked by ${lock}`)
    editing.stdin.end()
    await editing
    await task.answer('Retry')
    await task.reaches('review')
  })
})

test('a worktree that a kill left half registered holds up no other work', async () => {
  const { shop } = await setUp()
  const task = await shop.byHand('Add a cart', { 'cart.js': 'one\n' })
  const other = await shop.byHand('Add a total', { 'total.js': 'one\n' })
  const registered = inFolder((await other.files()).git('rev-parse', '--absolute-git-dir'))
  registered.write({ HEAD: `${'0'.repeat(40)}\n`, commondir: '' })
  expect(() => shop.git('worktree', 'list')).toThrow('commondir')
  await task.approve()
  await task.reaches('done')
  expect((await task.detail()).failures).toEqual([])
  expect(shop.git('branch', '--list', '*cart')).toBe('')
})

test('a hook that hangs is ended at its limit, with its last words and Retry', async () => {
  const { shop } = await setUp()
  const reached = join(process.env.HOME, 'hook')
  shop.script('.git/hooks/pre-commit', `echo 'Password:'; touch '${reached}'; sleep 600`)
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  const task = await shop.start('Add a cart')
  await vi.waitFor(() => expect(existsSync(reached)).toBe(true), PATIENTLY)
  vi.advanceTimersByTime(30 * 60_000)
  expect(await task.decision()).toMatchObject({ why: expect.stringContaining('hooks'), detail: 'Password:' })
  await noProcessLeft()
  rmSync(join(shop.path, '.git/hooks/pre-commit'))
  await task.answer('Retry')
  await task.reaches('review')
})

test('a checkpoint that fails waits for Retry, and is not tried again by itself', async () => {
  const { shop, call } = await setUp()
  shop.git('config', 'filter.broken.clean', 'echo "The filter is broken" >&2; false')
  shop.git('config', 'filter.broken.required', 'true')
  const task = await shop.byHand('Big', { '.gitattributes': '*.bin filter=broken\n', 'big.bin': 'data\n' })
  expect(JSON.stringify(await task.decision())).toContain('The filter is broken')
  const { rows } = await call('diagnostics.operations', { offset: 0, limit: 200 })
  expect(rows.filter(({ kind }) => kind === 'capture')).toMatchObject([{ state: 'failed', attempts: 1 }])
  shop.git('config', 'filter.broken.clean', 'cat')
  await task.answer('Retry')
  expect((await task.reaches('review')).size.files).toBe(2)
})

test('the oldest raw logs go when there are too many, and old Operations go without a restart', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'Date'], shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  const { shop } = await setUp()
  await shop.byHand('Add a cart', { 'cart.js': 'one\n' })
  const logs = ['forge.log', 'consultations/a.log', 'task/run-1.log', 'task/run-2.log'].map((name, at) => {
    const path = dataFolder('logs', name)
    inFolder(dataFolder('logs')).write({ [name]: '' })
    // Sparse, so they take no room.
    truncateSync(path, 100 * 2 ** 20)
    utimesSync(path, at, at)
    return path
  })
  const prepared = () => all(db.selectFrom('operations').select('id').where('kind', '=', 'prepare'))
  expect(prepared()).toHaveLength(1)
  vi.setSystemTime(Date.now() + 8 * 24 * 3600_000)
  vi.advanceTimersByTime(10 * 60_000)
  await vi.waitFor(() => expect(logs.map(existsSync)).toEqual([true, false, true, true]), PATIENTLY)
  expect(prepared()).toEqual([])
})

test('idle tasks cost no git process, and an open Decision waits for as long as it takes', async () => {
  vi.useFakeTimers({
    toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date'],
    shouldAdvanceTime: true,
  })
  onTestFinished(() => void vi.useRealTimers())
  const { shop } = await setUp()
  await shop.byHand('Add a cart', { 'cart.js': 'one\n' })
  const asking = await shop.byHand('Do nothing', {})
  const decision = await asking.decision()
  const active = db.selectFrom('operations').select('id').where('state', 'in', ['pending', 'running'])
  await vi.waitFor(() => expect(all(active)).toEqual([]), PATIENTLY)
  const trace = join(process.env.HOME, 'trace')
  shop.git('config', '--global', 'trace2.normalTarget', trace)
  onTestFinished(() => void shop.git('config', '--global', '--unset', 'trace2.normalTarget'))

  await vi.advanceTimersByTimeAsync(24 * 3600_000)
  expect(await asking.decision()).toEqual(decision)
  shop.git('version')
  expect(readFileSync(trace, 'utf8').match(/ start .*/g)).toEqual([' start git version'])
})

test('a worktree that vanished comes back from its checkpoint, and edits after a landing are kept', async () => {
  const { shop, until, call } = await setUp()
  const task = await shop.start('Add a cart')
  await task.reaches('review')
  rmSync((await task.files()).path, { recursive: true })
  await task.act('task.send', { text: 'More' })
  await task.reaches('review')
  const files = await task.files()
  expect(files.read('task-1.txt').trim().split('\n')).toHaveLength(2)

  shop.script('.git/hooks/post-merge', `echo late > '${files.path}/late.txt'`)
  await task.approve()
  expect((await until(async () => (await task.detail()).failures[0])).message).toContain('did not land')
  expect(files.read('late.txt')).toBe('late\n')
  await call('storage.clean', { ids: (await call('storage.list')).map(({ id }) => id) })
  expect((await task.activity()).at(-1)).toMatchObject({
    text: expect.stringContaining('Removed'),
    code: files.path,
  })
})

describe('an agent that', () => {
  test.each([
    ['flood', 'more in this turn than Forge keeps'],
    ['hang', 'Hanging.'],
  ])('does nothing but %s can be stopped, and its work reviewed', async (fault, sign) => {
    const { shop, until } = await setUp()
    const task = await shop.start(`fault:${fault}`)
    await until(async () => (await task.act('task.activity', { limit: 1 }))[0]?.body.text?.includes(sign))
    await task.act('task.stop')
    await noProcessLeft()
    // The flood came in 2,000 chunks, which are merged.
    const activity = await task.activity()
    expect(activity.length).toBeLessThan(1000)
    expect(JSON.stringify(activity).length).toBeLessThan(21e6)
    await task.settled()
    const [earlier, last] = await task.act('task.activity', { limit: 2 })
    expect(await task.act('task.activity', { limit: 1, before: last.seq })).toEqual([earlier])
    await task.act('task.ready')
    await task.reaches('review')
  })

  test('says megabytes at once has the start kept, with a notice, and finishes', async () => {
    const task = await (await setUp()).shop.start('fault:speech')
    await task.reaches('review')
    expect((await task.notes()).filter((text) => text.includes('its end is left out'))).toHaveLength(1)
    expect(JSON.stringify(await task.activity()).length / 1e6).toBeCloseTo(1, 1)
  })

  test.each(['garbage', 'line'])('prints %s gets one notice, and finishes', async (fault) => {
    const task = await (await setUp()).shop.start(`fault:${fault}`)
    await task.reaches('review')
    expect((await task.notes()).filter((text) => text.includes('could not read'))).toHaveLength(1)
  })
})
