import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, test } from 'vitest'
import { inFolder } from '../../e2e/fixtures/repository.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'
import { worktreesFor } from './worktrees.ts'

async function setUp(settings = {}) {
  const workspace = await openWorkspace()
  const files = { cart: 'one\n', 'package.json': '{}', '.gitignore': '.env\n*.log\nnode_modules/\n' }
  return { ...workspace, shop: await workspace.addProject(files, settings) }
}

test('what setup makes and Forge copies never enters a candidate', async () => {
  const setupCommand = 'echo made > generated.txt; echo changed >> cart'
  const { shop } = await setUp({ setupCommand, copyFiles: ['.env'], landAs: 'merge' })
  shop.write({ '.env': 'SECRET=1', 'other.log': 'not listed' })
  const task = await shop.start('Cart', [], { mode: 'manual' })
  const files = await task.files()
  expect(['.env', 'generated.txt', 'cart'].map(files.read)).toEqual(['SECRET=1', 'made\n', 'one\n'])
  expect(existsSync(join(files.path, 'other.log'))).toBe(false)

  files.git('add', '-f', '.env')
  files.commit({ a: 'a' })
  await task.act('task.ready')
  await task.approve()
  await task.reaches('done')
  expect(shop.git('log', '--format=', '--name-only', '-m', 'main')).not.toMatch(/\.env|generated/)
})

test('what a person writes while setup runs again is their work, and what setup writes is not', async () => {
  const go = join(process.env.HOME, 'go')
  const setupCommand = `grep -q new package.json || exit 0; touch generated.txt; echo setup >> lock; echo waiting; until [ -e '${go}' ]; do sleep 0.05; done`
  const { addProject, until } = await openWorkspace({ agents: [] })
  const tracked = { cart: 'one\n', lock: '', 'package.json': '{}', '.gitignore': '*.log\n' }
  const shop = await addProject(tracked, { setupCommand, checks: [check('test', 'true')] })
  const task = await shop.start('Cart', [], { mode: 'manual' })
  const files = await task.files()
  files.write({ 'package.json': '{"new": 1}' })
  await task.act('task.ready')
  await until(async () => (await task.card()).doing?.kind === 'setup')
  files.write({ mine: 'mine\n', cart: 'two\n', 'mine.log': 'notes' })
  writeFileSync(go, '')

  const { commit } = (await task.reaches('review')).facts.candidate
  expect(shop.git('diff', '--name-only', 'main', commit)).toBe('cart\nmine\npackage.json')
  await task.act('task.cancel')
  await task.reaches('cancelled')
  expect((await task.activity()).find(({ text }) => text === 'Saved the ignored files in').detail).toContain(
    'mine.log',
  )
})

test('a failed setup is a Decision with its output, and Retry starts clean', async () => {
  const { shop, call } = await setUp({ setupCommand: 'touch junk; echo no network; exit 3' })
  const task = await shop.start('Cart', [], { mode: 'manual' })
  expect(await task.decision()).toMatchObject({
    title: 'The worktree could not be prepared',
    detail: 'no network\nExit code 3.',
  })
  await call('project.update', { projectId: shop.projectId, settings: { setupCommand: 'true' } })
  await task.answer('Retry')
  expect((await task.files()).git('status', '--porcelain')).toBe('')
})

test('a restored task whose commits break setup gets a worktree to mend them in', async () => {
  const { shop } = await setUp({
    setupCommand: '! grep broken package.json',
    checks: [check('test', 'true')],
  })
  const task = await shop.byHand('Cart', { 'package.json': 'broken' })
  await task.act('task.cancel')
  await task.settled()
  await task.act('task.restore')
  await task.act('task.start')
  expect((await task.decision()).why).toContain("Mend the task's files")
  expect(await task.notes()).toContainEqual(expect.stringContaining('Setup failed'))
  ;(await task.files()).write({ 'package.json': '{ }' })
  await task.act('task.ready')
  expect((await task.reaches('review')).facts.candidate.proof).toBe('passed')
})

test('a task takes the spare, and setup runs again only when its inputs change', async () => {
  const { shop, until } = await setUp({ spare: true, setupCommand: 'cat package.json >> runs.log' })
  const spare = async () =>
    (await until(() => worktreesFor(shop.projectId, 'spare').find(({ state }) => state === 'ready'))).path
  const first = await spare()
  shop.commit({ cart: 'moved on\n' })
  const files = await (await shop.start('One', [], { mode: 'manual' })).files()
  expect([files.path, files.read('cart'), files.read('runs.log')]).toEqual([first, 'moved on\n', '{}'])

  await spare()
  shop.commit({ 'package.json': '[]' })
  expect((await (await shop.start('Two', [], { mode: 'manual' })).files()).read('runs.log')).toBe('{}[]')

  inFolder(await spare()).write({ stray: 'x' })
  expect(
    (await (await shop.start('Three', [], { mode: 'manual' })).files()).git('status', '--porcelain'),
  ).toBe('')
})

test('a cancelled task gives up its worktree, and restores with all of its work', async () => {
  const { shop, call } = await setUp({ copyFiles: ['.env'], setupCommand: 'touch made.log edited.log' })
  shop.write({ '.env': 'A=1' })
  const task = await shop.start('Cart', [], { mode: 'manual' })
  const files = await task.files()
  files.commit({ committed: 'c' })
  const work = {
    cart: 'edited\n',
    untracked: 'u',
    'research.log': 'ignored',
    '.env': 'A=2',
    'edited.log': 'mine',
  }
  files.write({ ...work, 'node_modules/x/index.js': 'big' })
  await task.act('task.cancel')
  await task.reaches('cancelled')
  expect(existsSync(files.path)).toBe(false)
  expect((await call('storage.list')).filter((item) => item.task)).toMatchObject([
    { purpose: 'saved', bytes: 14, keptBecause: expect.any(String) },
  ])

  await task.act('task.restore')
  await task.act('task.start')
  expect(['committed', ...Object.keys(work)].map((await task.files()).read)).toEqual([
    'c',
    ...Object.values(work),
  ])
})

test('cleanup keeps a worktree that holds what a checkpoint cannot, and can be retried', async () => {
  const { shop, call } = await setUp()
  const task = await shop.start('Cart', [], { mode: 'manual' })
  const files = await task.files()
  files.git('init', 'nested')
  inFolder(join(files.path, 'nested')).commit({ a: 'a' })
  await task.act('task.cancel')
  await task.reaches('cancelled')
  expect((await task.detail()).failures[0].message).toContain(
    'nested is a repository with commits of its own',
  )
  const ids = (await call('storage.list')).map(({ id }) => id)
  await expect(call('storage.clean', { ids })).rejects.toThrow('was kept')
  expect(files.read('nested/a')).toBe('a')

  rmSync(join(files.path, 'nested'), { recursive: true })
  await call('operation.retry', { operationId: (await task.detail()).failures[0].id })
  await task.reaches('cancelled')
  expect([existsSync(files.path), (await task.detail()).failures]).toEqual([false, []])
})

test('a branch that is switched by hand is named, and the diff follows the files', async () => {
  const { shop } = await setUp()
  const task = await shop.start('A title that is far longer than any folder should be', [], {
    mode: 'manual',
  })
  const files = await task.files()
  expect(basename(files.path)).toHaveLength(8)
  files.git('switch', '-c', 'elsewhere')
  files.commit({ cart: 'two\n' })
  expect(await task.act('task.diff')).toContain('+two')
  await task.act('task.ready')
  expect((await task.decision()).detail).toContain('The worktree is on elsewhere')
})

test('a shell and the dev command run in the worktree, each task on a port of its own', async () => {
  const { shop, call, until } = await setUp({
    devCommand:
      "node -e \"http.createServer((_, r) => r.end(process.cwd())).listen(process.env.PORT, 'localhost', () => console.log('up'))\"",
  })
  for (const title of ['One', 'Two']) {
    const task = await shop.start(title, [], { mode: 'manual' })
    const { path } = await task.files()
    const [app, shell] = [
      await task.act('terminal.open', { kind: 'app' }),
      await task.act('terminal.open', { kind: 'shell' }),
    ]
    await call('terminal.write', { key: shell, text: 'pwd\r' })
    await until(async () => (await call('terminal.attach', { key: shell })).includes(path))
    await until(async () => (await call('terminal.attach', { key: app })).includes('up'))
    expect(await (await fetch((await task.detail()).terminals[0].url)).text()).toBe(path)
  }
})

test('a moved repository is reported, and works again once it is located', async () => {
  const { shop, call } = await setUp()
  const { projectId } = shop
  const task = await shop.byHand('Cart', { cart: 'two\n' })
  const moved = inFolder(`${shop.path} moved`)
  renameSync(shop.path, moved.path)
  expect(await call('project.health', { projectId })).toMatchObject({ missing: true })
  await call('project.update', { projectId, path: moved.path })
  await task.approve()
  await task.reaches('done')
  expect(moved.read('cart')).toBe('two\n')
})

test("removing a project leaves the person's files alone, and unlanded work on a branch", async () => {
  const { shop, call } = await setUp({ spare: true, checks: [check('test', 'true')] })
  const task = await shop.start('Cart', [], { mode: 'manual' })
  ;(await task.files()).write({ draft: 'draft' })
  shop.write({ cart: 'mine\n' })
  await call('project.remove', { projectId: shop.projectId })

  expect((await call('overview')).projects).toEqual([])
  expect(shop.git('status', '--porcelain')).toBe(' M cart')
  expect(shop.git('worktree', 'list').split('\n')).toHaveLength(1)
  expect(shop.git('show', 'forge/1-cart-unfinished:draft')).toBe('draft')
  expect(shop.git('for-each-ref', 'refs/forge')).toBe('')
})
