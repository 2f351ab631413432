import { existsSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { queryObjects } from 'node:v8'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { Problem } from '#shared/problem.ts'
import { createRepository, inFolder } from '../../e2e/fixtures/repository.ts'
import { hangingHook } from '../../e2e/fixtures/worktree.ts'
import { loginEnvironment } from '../processes/environment.ts'
import { endAllFamilies } from '../processes/family.ts'
import { listProcesses } from '../processes/table.ts'
import { inspectRepository } from './repository.ts'
import { git, runGit } from './run.ts'

const COMMIT = 'commit --allow-empty -m Test'
const isAlive = async (pid) => (await listProcesses()).some((entry) => entry.pid === pid)
const logInWith = async (variables) => Object.assign(await loginEnvironment(), variables)

afterEach(() => loginEnvironment({ refresh: true }))

test('a failure that prints nothing is still a failure, unless its code is expected', async () => {
  const { path } = createRepository()
  await expect(git(path, 'config no.such')).rejects.toThrow('git config failed with exit code 1')
  expect(await runGit(path, 'config no.such', [], { expect: [1] })).toMatchObject({ code: 1, text: '' })
})

test('a git that was killed is a failure', async () => {
  const repo = createRepository()
  repo.script('.git/hooks/pre-commit', 'kill -9 $PPID')
  await expect(git(repo.path, COMMIT, [], { hooks: true })).rejects.toThrow('git commit was killed')
})

test('a value is never read as an option', async () => {
  const { path } = createRepository()
  await expect(git(path, 'log', ['--output=written'])).rejects.toThrow(Problem)
  expect(existsSync(join(path, 'written'))).toBe(false)
})

test('a command that reads its input ends when there is none', async () => {
  expect(await git(createRepository().path, 'hash-object --stdin')).toMatch(/^e69de29/)
})

test('a command leaves nothing in memory', async () => {
  const { path } = createRepository()
  vi.useFakeTimers({ toFake: ['setTimeout'], shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  async function promisesAfterMore() {
    await Promise.all(Array.from({ length: 20 }, () => git(path, 'version')))
    await vi.runAllTimersAsync()
    return queryObjects(Promise)
  }
  const before = await promisesAfterMore()
  expect((await promisesAfterMore()) - before).toBeLessThan(20)
})

test('a silent command is not held back by a timer', async () => {
  const { path } = createRepository()
  await loginEnvironment()
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  try {
    expect(await git(path, 'update-index --refresh')).toBe('')
  } finally {
    vi.useRealTimers()
  }
})

test('hooks run only when asked for, with the login environment and abbreviated options', async () => {
  const repo = createRepository()
  await logInWith({ EDITOR: 'vi', GIT_SSH_COMMAND: 'my-ssh', GIT_CONFIG_PARAMETERS: "'core.pager=less'" })
  repo.script('.git/hooks/pre-commit', 'git status --porc && echo "$GIT_SSH_COMMAND $LANG" > seen')
  await git(repo.path, COMMIT)
  expect(existsSync(join(repo.path, 'seen'))).toBe(false)
  await git(repo.path, COMMIT, [], { hooks: true })
  expect(repo.read('seen')).toBe('my-ssh C.UTF-8\n')
})

test('automatic collection is off, and long paths are on', async () => {
  const repo = createRepository()
  repo.git('config', 'gc.auto', '1')
  expect(await git(repo.path, 'config gc.auto')).toBe('0')
  expect(await git(repo.path, 'config maintenance.auto')).toBe('false')
  expect(await git(repo.path, 'config core.longpaths')).toBe('true')
})

test("a hook's background child does not hold the command up", async () => {
  const repo = createRepository()
  repo.script('.git/hooks/post-commit', 'tail -f /dev/null &')
  expect((await runGit(repo.path, COMMIT, [], { hooks: true })).code).toBe(0)
  await endAllFamilies()
})

test('aborting ends a hung hook and leaves no lock', async () => {
  const repo = createRepository()
  const started = hangingHook(repo, 'pre-commit')
  const stop = new AbortController()
  const running = git(repo.path, `${COMMIT} -a`, [], { hooks: true, signal: stop.signal })
  const pid = await started
  stop.abort(new Error('Stopped'))
  await expect(running).rejects.toThrow('Stopped')
  expect(await isAlive(pid)).toBe(false)
  expect(existsSync(join(repo.path, '.git/index.lock'))).toBe(false)
})

test('the next launch finds and ends a hung hook', async () => {
  const repo = createRepository()
  const started = hangingHook(repo, 'pre-commit')
  const running = Promise.allSettled([git(repo.path, COMMIT, [], { hooks: true })])
  const pid = await started
  await endAllFamilies()
  expect(await running).toMatchObject([{ status: 'rejected' }])
  expect(await isAlive(pid)).toBe(false)
})

test("a stale lock is named, whatever the user's language", async () => {
  const repo = createRepository()
  await logInWith({ LANGUAGE: 'de', LC_ALL: 'C.UTF-8' })
  repo.write({ '.git/index.lock': '' })
  await expect(git(repo.path, 'add -A')).rejects.toThrow(`Git is locked by ${repo.path}/.git/index.lock.`)
})

test('a moved repository gets a remedy', async () => {
  const { path } = createRepository()
  renameSync(path, `${path} 2`)
  await expect(git(path, 'status')).rejects.toThrow('If it was moved')
})

test('a folder that lost its .git does not stand for the repository around it', async () => {
  const outer = createRepository()
  outer.git('init', 'inner')
  rmSync(join(outer.path, 'inner/.git'), { recursive: true })
  await expect(git(join(outer.path, 'inner'), 'status')).rejects.toThrow('is not a git repository')
})

test('a missing or old git gets a remedy', async () => {
  const { path } = createRepository()
  await logInWith({ PATH: join(path, 'bin') })
  await expect(git(path, 'status')).rejects.toThrow('Git was not found')
  inFolder(path).script('bin/git', 'echo "git version 2.37.1 (Apple Git-137.1)"')
  await expect(inspectRepository(path)).rejects.toThrow('needs git 2.38 or newer, and found 2.37')
})
