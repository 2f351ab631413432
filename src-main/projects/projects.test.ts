import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createRepository } from '../../e2e/fixtures/repository.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'
import { suggest } from './suggestions.ts'

test('a subfolder of a repository on master adds that repository, once', async () => {
  const { call } = await openWorkspace()
  const { path } = createRepository({ 'src/a.js': '' }, { branch: 'master' })
  const project = await call('project.register', { path: join(path, 'src') })
  expect(project).toMatchObject({ name: 'my shop', path, baseBranch: 'master', settings: { checks: [] } })
  expect((await call('project.register', { path: `"${path}"` })).id).toBe(project.id)
  expect((await call('project.find', { path: join(path, 'src') })).id).toBe(project.id)
})

test('a plain folder, no identity and no commits each get a remedy that works', async () => {
  const { call } = await openWorkspace()
  const config = join(process.env.HOME ?? '', '.gitconfig')
  const usual = readFileSync(config)
  onTestFinished(() => writeFileSync(config, usual))
  const identity = { name: 'Test User', email: 'test@example.com' }
  const plain = mkdtempSync(join(tmpdir(), 'plain-'))
  await expect(call('project.register', { path: plain })).rejects.toThrow('git init')
  await expect(call('project.register', { path: join(plain, 'missing') })).rejects.toThrow(
    'There is no folder',
  )
  expect(await call('project.repair', { path: plain })).toMatchObject({ kind: 'ready', baseBranch: 'main' })

  const { path } = createRepository(null)
  writeFileSync(config, '')
  await expect(call('project.register', { path })).rejects.toThrow('user.name')
  expect(await call('project.repair', { path, identity })).toMatchObject({ kind: 'no_commits' })
  expect(await call('project.repair', { path })).toMatchObject({ kind: 'ready' })
})

test('nothing runs before a project is added, and then its checks are tried on the base', async () => {
  const { call, until } = await openWorkspace()
  const shop = createRepository()
  shop.script('.git/hooks/post-checkout', `touch '${shop.path}/.git/ran'`)
  await call('project.inspect', { path: shop.path })
  expect(() => shop.read('.git/ran')).toThrow()

  const settings = {
    setupCommand: 'touch made',
    checks: [check('good', 'test -f made'), check('bad', 'false')],
  }
  const { id: projectId } = await call('project.add', { path: shop.path, settings })
  await until(async () => !(await call('project.trial', { projectId })).running)
  expect((await call('project.trial', { projectId })).checks.map(({ state }) => state)).toEqual([
    'passed',
    'failed',
  ])
  expect(shop.git('status', '--porcelain')).toBe('')
})

test.each([
  [
    {
      'package.json':
        '\uFEFF{"scripts":{"test":"vitest","lint":"x","dev":"vite"},"devDependencies":{"vite":"1"}}',
      'pnpm-lock.yaml': '',
    },
    'pnpm install --frozen-lockfile',
    ['pnpm run lint', 'pnpm test'],
  ],
  [{ 'package.json': '{"scripts":{"test":"echo \\"Error: no test specified\\" && exit 1"}}' }, '', []],
  [{ 'package.json': '{ broken', Makefile: 'test: all\n\ttrue\nlint := x\n' }, '', ['make test']],
  [{ 'Cargo.toml': '' }, 'cargo fetch', ['cargo test']],
  [{ 'go.mod': '' }, 'go mod download', ['go vet ./...', 'go test ./...']],
  [{ 'pyproject.toml': '[tool.pytest.ini_options]', 'uv.lock': '' }, 'uv sync --frozen', ['uv run pytest']],
])('suggests setup and checks from %j', async (files, setupCommand, commands) => {
  const found = await suggest(createRepository(files).path)
  expect([found.setupCommand, found.checks.map(({ command }) => command)]).toEqual([setupCommand, commands])
})

test('suggests the ignored .env files, but no production secrets', async () => {
  const shop = createRepository({
    '.gitignore': '.env*\n!.env.example\nnode_modules/\n',
    '.env.example': '',
    'api/a': '',
  })
  mkdirSync(join(shop.path, 'node_modules'))
  shop.write({ '.env': '', 'api/.env.local': '', '.env.production': '', 'node_modules/.env': '' })
  expect((await suggest(shop.path)).copyFiles).toEqual(['.env', 'api/.env.local'])
})

test('a begun task follows a new base only if its own is gone', async () => {
  const { addProject, call } = await openWorkspace({ agents: [] })
  const shop = await addProject({ cart: 'one\n' })
  const setBase = (baseBranch) => call('project.update', { projectId: shop.projectId, baseBranch })
  const task = await shop.byHand('Cart', { cart: 'two\n' })
  shop.git('branch', 'develop')
  await setBase('develop')
  expect((await task.detail()).targetBranch).toBe('main')

  await setBase('main')
  shop.git('branch', '-m', 'main', 'trunk')
  await setBase('trunk')
  await task.approve()
  await task.reaches('done')
  expect(shop.git('show', 'trunk:cart')).toBe('two')
})
