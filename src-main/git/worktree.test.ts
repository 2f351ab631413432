import { existsSync, readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createRepository, inFolder } from '../../e2e/fixtures/repository.ts'
import { addTaskWorktree, createSuperproject, hangingHook } from '../../e2e/fixtures/worktree.ts'
import { dataFolder } from '../workspace.ts'
import {
  addWorktree,
  claimSpare,
  discardChanges,
  isWorktreeOf,
  localChanges,
  removeWorktree,
  resetScratch,
  settleSpare,
  unrecoverable,
} from './worktree.ts'

const FILES = { '.gitignore': 'node_modules/\n*.log\n', 'a.txt': 'a\n' }
const start = () => addTaskWorktree(createRepository(FILES))
const detached = (repo = createRepository(FILES)) => addTaskWorktree(repo, { branch: undefined })
const worktreeCount = (repo) => repo.git('worktree', 'list').split('\n').length

describe('adding', () => {
  test('gives a locked, whole checkout on a branch that tracks nothing', async () => {
    const repo = createRepository(FILES)
    repo.git('config', 'branch.autoSetupMerge', 'always')
    const { work, cwd, warning } = await addTaskWorktree(repo)
    expect(warning).toBeNull()
    expect(work.git('status', '--porcelain', '--branch')).toBe('## task')
    expect(repo.git('worktree', 'list')).toMatch(/\[task\] locked/)
    expect(await isWorktreeOf(repo.path, cwd)).toBe(true)
    expect(await isWorktreeOf(createRepository().path, cwd)).toBe(false)
  })

  test('works for many tasks at once', async () => {
    const { repo } = createSuperproject()
    repo.git('submodule', 'deinit', 'lib')
    const names = ['a', 'b', 'c', 'd', 'e', 'f']
    const tasks = await Promise.all(names.map((name) => addTaskWorktree(repo, { name, branch: name })))
    expect(tasks.map(({ work }) => work.read('lib/lib.txt'))).toEqual(names.map(() => 'one\n'))
  })

  test('again keeps a finished worktree, and brings back a vanished one with its commits', async () => {
    const { work, cwd, request } = await start()
    work.commit({ 'done.txt': 'done' })
    work.write({ 'draft.txt': 'draft' })
    await addWorktree(request)
    expect(work.read('draft.txt')).toBe('draft')
    rmSync(cwd, { recursive: true })
    await addWorktree(request)
    expect(work.read('done.txt')).toBe('done')
  })

  test('again moves a spare to the commit that is now wanted', async () => {
    const { repo, work, request } = await detached()
    const commit = repo.commit({ 'new.txt': '' })
    await addWorktree({ ...request, commit })
    expect(work.git('rev-parse', 'HEAD')).toBe(commit)
  })

  test('again replaces a half-made worktree', async () => {
    const repo = createRepository(FILES)
    repo.git('worktree', 'add', '--no-checkout', '--lock', '-b', 'task', '../task one')
    repo.write({ '.git/worktrees/task-one/index.lock': '' })
    expect((await addTaskWorktree(repo)).work.git('status', '--porcelain')).toBe('')
  })

  test('again sets aside the files of a worktree that lost its .git', async () => {
    const { work, cwd, request } = await start()
    work.write({ 'draft.txt': 'draft' })
    rmSync(join(cwd, '.git'))
    const { warning } = await addWorktree(request)
    expect(inFolder(/now in (.+)\.$/.exec(warning)[1]).read('draft.txt')).toBe('draft')
    expect(work.git('status', '--porcelain')).toBe('')
  })

  test('runs post-checkout unless told not to, and its failure is a warning', async () => {
    const repo = createRepository(FILES)
    repo.script('.git/hooks/post-checkout', 'echo "no pnpm"; exit 128')
    expect((await addTaskWorktree(repo)).warning).toContain('no pnpm')
    expect((await addTaskWorktree(repo, { name: 'two', branch: 'two', hooks: false })).warning).toBeNull()
  })

  test('is rolled back when files are missing, git-lfs is, or a hung hook is aborted', async () => {
    const repo = createRepository({ ...FILES, '.gitattributes': 'a.txt filter=lfs\n' })
    repo.script('.git/hooks/post-checkout', 'rm a.txt')
    await expect(addTaskWorktree(repo)).rejects.toThrow('incomplete')

    const started = hangingHook(repo, 'post-checkout')
    const stop = new AbortController()
    const adding = addTaskWorktree(repo, { signal: stop.signal })
    await started
    stop.abort()
    await expect(adding).rejects.toThrow('aborted')

    repo.git('config', 'filter.lfs.process', '/nowhere/git-lfs filter-process')
    repo.git('config', 'filter.lfs.required', 'true')
    await expect(addTaskWorktree(repo)).rejects.toThrow('Install git-lfs')
    expect(readdirSync(join(repo.path, '..'))).toEqual(['my shop'])
    expect([worktreeCount(repo), repo.git('branch')]).toEqual([1, '* main'])
  })

  test('leaves submodules out on request, and warns when they cannot be fetched', async () => {
    const { repo } = createSuperproject()
    const { cwd } = await addTaskWorktree(repo, { submodules: false })
    expect(readdirSync(join(cwd, 'lib'))).toEqual([])
    repo.git('config', 'submodule.lib.url', join(repo.path, 'nowhere'))
    expect((await addTaskWorktree(repo, { name: 'two', branch: 'two' })).warning).toContain(
      'Submodules could not',
    )
  })
})

describe('claiming a spare', () => {
  const claim = ({ cwd }, commit, exclude = []) =>
    claimSpare({ cwd, commit, branch: 'task', submodules: true, exclude })

  test("keeps setup's files, warns of a failing hook, and can be repeated", async () => {
    const spare = await detached()
    spare.work.write({ 'out/built': '', 'node_modules/x': '' })
    spare.repo.script('.git/hooks/post-checkout', 'echo "no pnpm"; exit 1')
    expect((await claim(spare, spare.base, ['out/'])).warning).toContain('no pnpm')
    await claim(spare, spare.base, ['out/'])
    expect(spare.work.git('status', '--porcelain', '--branch')).toBe('## task\n?? out/')
  })

  test('moves it and its submodules to a newer base, also under submodule.recurse', async () => {
    const { repo, bump } = createSuperproject()
    const spare = await detached(repo)
    bump()
    repo.git('config', 'submodule.recurse', 'true')
    expect(await claim(spare, repo.git('rev-parse', 'HEAD'))).toEqual({ warning: null })
    expect(spare.work.read('lib/lib.txt')).toBe('two\n')
    expect(spare.work.git('status', '--porcelain', '--branch')).toBe('## task')
  })

  test('a settled one has an index from a later second than its files', async () => {
    const { cwd, gitDir } = await detached()
    const second = (...path) => Math.floor(statSync(join(...path)).mtimeMs / 1000)
    await settleSpare(cwd)
    expect(second(gitDir, 'index')).toBeGreaterThan(second(cwd, 'a.txt'))
  })

  test.each(['a.txt', 'stray.txt'])('refuses one in which %s was written', async (path) => {
    const spare = await detached()
    spare.repo.git('config', 'status.showUntrackedFiles', 'no')
    spare.work.write({ [path]: 'changed' })
    await expect(claim(spare, spare.base)).rejects.toThrow(path)
  })
})

test('a scratch worktree is forced to a commit, keeping only ignored and excluded files', async () => {
  const { repo, work, cwd } = await detached()
  const commit = repo.commit({ 'new.txt': 'new' })
  work.write({
    'a.txt': 'edited',
    'new.txt': 'stray',
    i: '',
    '[id]': '',
    'out/kept': '',
    'out/x': '',
    'run.log': '',
  })
  work.git('init', 'nested')
  repo.script('.git/hooks/post-checkout', 'exit 7')
  const request = { cwd, commit, submodules: true, exclude: ['[id]', 'out/kept'] }
  await resetScratch(request)
  expect(work.git('rev-parse', 'HEAD')).toBe(commit)
  expect(work.git('status', '--porcelain', '-uall', '--ignored')).toBe('?? [id]\n?? out/kept\n!! run.log')
  await expect(resetScratch({ ...request, cwd: repo.path })).rejects.toThrow('main checkout')
})

test('local changes are sorted by kind, large folders are one entry, and edits can be discarded', async () => {
  const { work, cwd } = await addTaskWorktree(createRepository({ ...FILES, '[a].txt': '' }))
  const many = Object.fromEntries(Array.from({ length: 201 }, (_, name) => [`out/deep/${name}`, '']))
  work.write({
    ...many,
    'few/x': '',
    'a.txt': 'edited',
    '[a].txt': 'edited',
    'node_modules/x/y': '',
    'run.log': '',
  })
  work.git('add', '-u')
  expect(await localChanges(cwd)).toEqual({
    untracked: ['few/x', 'out/'],
    modified: ['[a].txt', 'a.txt'],
    ignored: ['node_modules/', 'run.log'],
  })
  await discardChanges(cwd, ['[a].txt'])
  await discardChanges(cwd, [])
  expect((await localChanges(cwd)).modified).toEqual(['a.txt'])
})

test('work in submodules and the history of nested repositories are unrecoverable', async () => {
  const { work, cwd } = await addTaskWorktree(createSuperproject().repo)
  work.git('init', 'nested')
  expect(await unrecoverable(cwd)).toEqual([])
  for (const path of ['lib', 'nested']) work.git('-C', path, 'commit', '--allow-empty', '-m', 'Only here')
  work.write({ 'lib/draft': '' })
  expect(await unrecoverable(cwd)).toEqual([
    'The submodule lib has uncommitted changes.',
    'The submodule lib has commits that were never pushed.',
    'nested is a repository with commits of its own.',
  ])
})

describe('removing', () => {
  test("follows no link, spares the user's unmounted worktree, and can be repeated", async () => {
    const { repo, cwd } = await addTaskWorktree(createSuperproject().repo)
    symlinkSync(repo.path, join(cwd, 'node_modules'))
    repo.git('worktree', 'add', '../usb')
    renameSync(join(repo.path, '../usb'), join(repo.path, '../unplugged'))
    await removeWorktree(repo.path, cwd)
    await removeWorktree(repo.path, cwd)
    expect([existsSync(cwd), worktreeCount(repo), repo.git('status', '--porcelain')]).toEqual([false, 2, ''])
  })

  test('finishes one that lost its .git, and only unlinks one that became a link', async () => {
    const { repo, cwd, request } = await start()
    rmSync(join(cwd, '.git'))
    await removeWorktree(repo.path, cwd)
    await addWorktree(request)
    rmSync(cwd, { recursive: true })
    symlinkSync(repo.path, cwd)
    await removeWorktree(repo.path, cwd)
    expect([existsSync(cwd), worktreeCount(repo), repo.read('a.txt')]).toEqual([false, 1, 'a\n'])
  })

  test("deletes a leftover in Forge's data folder, but no checkout or folder of the user's", async () => {
    const repo = createRepository({ 'src/a.ts': 'a' })
    const leftover = inFolder(dataFolder('worktrees', 'old'))
    leftover.write({ file: '' })
    await removeWorktree(repo.path, leftover.path)
    expect(existsSync(leftover.path)).toBe(false)
    for (const path of [repo.path, join(repo.path, 'src'), dataFolder()]) {
      await expect(removeWorktree(repo.path, path)).rejects.toThrow('left alone')
    }
    expect(repo.read('src/a.ts')).toBe('a')
  })
})
