import { existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createRepository, inFolder } from '../../e2e/fixtures/repository.ts'
import { createSuperproject, filesIn } from '../../e2e/fixtures/worktree.ts'
import { loginEnvironment } from '../processes/environment.ts'
import {
  ignoredFiles,
  initRepository,
  inspectRepository,
  requireRepository,
  setIdentity,
} from './repository.ts'

const baseOf = async (repo) => (await inspectRepository(repo.path)).baseBranch

test('the main checkout is found from a subfolder, a link and a linked worktree', async () => {
  const repo = createRepository({ 'src/a.ts': '' })
  symlinkSync(repo.path, `${repo.path} link`)
  repo.git('worktree', 'add', '-b', 'side', '../side')
  for (const path of [join(repo.path, 'src'), `${repo.path} link`, join(repo.path, '../side/src')]) {
    expect(await inspectRepository(path)).toEqual({
      root: repo.path,
      baseBranch: 'main',
      hasIdentity: true,
      branches: ['main', 'side'],
    })
  }
})

test('a submodule is a repository of its own', async () => {
  const path = join(createSuperproject().repo.path, 'lib')
  expect((await inspectRepository(path)).root).toBe(path)
})

test("the base is the remote's default, else a usual name, else the current branch", async () => {
  const repo = createRepository(undefined, { branch: 'zebra' })
  repo.git('branch', 'ant')
  repo.git('config', 'color.ui', 'always')
  expect(await baseOf(repo)).toBe('zebra')
  repo.git('branch', 'master')
  repo.git('tag', 'master')
  expect(await baseOf(repo)).toBe('master')
  repo.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/ant')
  expect(await baseOf(repo)).toBe('ant')
})

test('a missing folder, a file, a plain folder and a bare repository each get a remedy', async () => {
  const repo = createRepository()
  repo.git('init', '--bare', '../bare')
  await expect(inspectRepository(join(repo.path, 'nowhere'))).rejects.toThrow('There is no folder')
  await expect(inspectRepository(join(repo.path, 'README.md'))).rejects.toThrow('There is no folder')
  await expect(inspectRepository(join(repo.path, '..'))).rejects.toThrow('run git init')
  await expect(inspectRepository(join(repo.path, '../bare'))).rejects.toThrow('Choose a checkout')
})

test('looking at a repository runs nothing from it', async () => {
  const repo = createRepository()
  for (const name of ['monitor', 'reference-transaction', 'post-index-change']) {
    repo.script(`.git/hooks/${name}`, 'touch ran')
  }
  repo.git('config', 'core.fsmonitor', '.git/hooks/monitor')
  await inspectRepository(repo.path)
  await requireRepository(repo.path)
  await ignoredFiles(repo.path, ['.env'])
  expect(existsSync(join(repo.path, 'ran'))).toBe(false)
})

test('a repository without commits has no base until it is given a first commit, once', async () => {
  const repo = createRepository(null, { branch: 'master' })
  repo.write({ 'a.txt': 'a' })
  expect(await baseOf(repo)).toBeNull()
  await initRepository(repo.path)
  repo.write({ 'b.txt': 'b' })
  await initRepository(repo.path)
  expect(await baseOf(repo)).toBe('master')
  expect(filesIn(repo, 'HEAD')).toEqual(['a.txt'])
})

test('a new folder inside another repository becomes its own, with the given identity', async () => {
  const sample = inFolder(join(createRepository().path, 'sample'))
  await initRepository(sample.path, { identity: { name: 'Ada', email: 'ada@example.com' } })
  expect(sample.git('log', '--format=%an %D')).toBe('Ada HEAD -> main')
})

test('an identity that git would only guess counts as missing until it is set', async () => {
  const repo = createRepository()
  Object.assign(await loginEnvironment(), { GIT_CONFIG_GLOBAL: '/dev/null', EMAIL: 'guess@example.com' })
  expect((await inspectRepository(repo.path)).hasIdentity).toBe(false)
  await expect(requireRepository(repo.path)).rejects.toThrow('user.name')
  await setIdentity(repo.path, 'Ada', 'ada@example.com')
  await expect(requireRepository(repo.path)).resolves.toBeUndefined()
  await loginEnvironment({ refresh: true })
})

test('a repository that uses LFS needs git-lfs', async () => {
  const repo = createRepository({ '.gitattributes': '# *.png filter=lfs\n' })
  const env = await loginEnvironment()
  env.PATH = `${join(repo.path, '.git/bin')}:${env.PATH}`
  repo.script('.git/bin/git-lfs', 'exit 127')
  await expect(requireRepository(repo.path)).resolves.toBeUndefined()
  repo.commit({ 'art/.gitattributes': '*.png filter=lfs -text\n' })
  await expect(requireRepository(repo.path)).rejects.toThrow('Install git-lfs')
  repo.script('.git/bin/git-lfs', 'exit 0')
  await expect(requireRepository(repo.path)).resolves.toBeUndefined()
})

test('ignored files are found by pattern, and in an ignored folder only by naming it', async () => {
  const repo = createRepository({ '.gitignore': '.env*\nnode_modules/\nsecrets/\n', 'web/a.ts': '' })
  repo.write({ '.env.example': '' })
  repo.git('add', '-f', '.env.example')
  const names = [
    '.env',
    'web/.env.local',
    'new/.env',
    'node_modules/x/.env',
    'secrets/a.key',
    'secrets/b',
    'loose',
  ]
  repo.write(Object.fromEntries(names.map((name) => [name, ''])))

  expect(await ignoredFiles(repo.path, ['**/.env*', 'loose'])).toEqual(['.env', 'new/.env', 'web/.env.local'])
  expect(await ignoredFiles(repo.path, ['secrets/*.key'])).toEqual(['secrets/a.key'])
  expect(await ignoredFiles(repo.path, ['secrets/b'])).toEqual(['secrets/b'])
  expect(await ignoredFiles(repo.path, ['secrets'])).toEqual(['secrets/a.key', 'secrets/b'])
  expect(await ignoredFiles(repo.path, [])).toEqual([])
})
