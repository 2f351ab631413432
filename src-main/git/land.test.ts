import { rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createRepository, inFolder } from '../../e2e/fixtures/repository.ts'
import { addTaskWorktree, createSuperproject, hangingHook } from '../../e2e/fixtures/worktree.ts'
import { endAllFamilies } from '../processes/family.ts'
import { moveBranch } from './land.ts'

const LINES = 'line\n'.repeat(20)
const MOVED = { kind: 'moved' }
const blocked = (words, paths = []) => ({ kind: 'blocked', reason: expect.stringContaining(words), paths })

/** A result that edits a.txt, deletes old.txt, and adds new.txt, a link and the ignored name `local`. */
async function prepare() {
  const repo = createRepository({
    '.gitignore': 'local\n*.log\n',
    'b.txt': '',
    'c.txt': '',
    'old.txt': 'old',
  })
  repo.commit({ 'a.txt': LINES })
  const { work, base } = await addTaskWorktree(repo)
  work.write({ local: 'landed' })
  work.git('add', '-f', 'local')
  work.git('rm', 'old.txt')
  symlinkSync('a.txt', join(work.path, 'link'))
  const to = work.commit({ 'a.txt': `${LINES}landed\n`, 'new.txt': 'landed' })
  const land = () => moveBranch({ repo: repo.path, branch: 'main', from: base, to })
  const tip = () => repo.git('rev-parse', 'refs/heads/main')
  return { repo, from: base, to, land, tip }
}

const statusOf = (checkout) => checkout.git('status', '--porcelain', '--ignored')

test("lands around the user's staged, unstaged, untracked and ignored files, and runs post-merge once", async () => {
  const { repo, to, land, tip } = await prepare()
  repo.write({ 'b.txt': 'staged', 'c.txt': 'unstaged', 'notes.txt': '', 'run.log': '' })
  repo.git('add', 'b.txt')
  repo.script('.git/hooks/post-merge', 'git diff --name-only ORIG_HEAD HEAD -- a.txt >> .git/merged; exit 1')
  const before = statusOf(repo)
  expect(await land()).toEqual(MOVED)
  expect(await land()).toEqual(MOVED)
  expect([tip(), statusOf(repo), repo.read('new.txt')]).toEqual([to, before, 'landed'])
  expect(repo.read('.git/merged')).toBe('a.txt\n')
})

test.each([
  ['branch.main.mergeOptions', '--squash'],
  ['branch.main.mergeOptions', '-s ours'],
  ['pull.twohead', 'ours'],
  ['merge.ff', 'false'],
  ['merge.verifySignatures', 'true'],
])('lands exactly the result under %s=%s', async (key, value) => {
  const { repo, to, land, tip } = await prepare()
  repo.git('config', key, value)
  expect(await land()).toEqual(MOVED)
  expect([tip(), statusOf(repo)]).toEqual([to, ''])
})

test.each([
  ['an edit to another hunk', 'a.txt'],
  ['an edit marked assume-unchanged', 'a.txt', ['update-index', '--assume-unchanged', 'a.txt']],
  ['an edit under merge.autoStash', 'a.txt', ['config', 'merge.autoStash', 'true']],
  ['an edit to a file that it deletes', 'old.txt'],
  ['an untracked file', 'new.txt'],
  ['an ignored file', 'local'],
  ['an ignored file in a folder that becomes a file', 'local/.env'],
])('changes nothing when %s is in the way', async (_, path, command) => {
  const { repo, from, land, tip } = await prepare()
  if (command) repo.git(...command)
  repo.write({ [path]: `mine\n${LINES}` })
  const before = statusOf(repo)
  expect(await land()).toEqual(blocked(path, [path]))
  expect([tip(), statusOf(repo), repo.read(path)]).toEqual([from, before, `mine\n${LINES}`])
})

test('keeps a version that exists only in the index', async () => {
  const { repo, land } = await prepare()
  repo.write({ 'new.txt': 'staged' })
  repo.git('add', 'new.txt')
  repo.write({ 'new.txt': 'landed' })
  expect(await land()).toEqual(blocked('new.txt', ['new.txt']))
  expect(repo.git('show', ':new.txt')).toBe('staged')
})

test.each([
  ['advanced', ['commit', '--allow-empty', '-m', 'Newer']],
  ['was rewound', ['reset', '--hard', 'HEAD~']],
])('leaves a target that %s alone', async (_, command) => {
  const { repo, land, tip } = await prepare()
  repo.git(...command)
  const before = tip()
  expect(await land()).toEqual({ kind: 'target_moved' })
  expect(tip()).toBe(before)
})

test('a hung post-merge hook does not hold the landing up', async () => {
  const { repo, land } = await prepare()
  const [outcome] = await Promise.all([land(), hangingHook(repo, 'post-merge')])
  expect(outcome).toEqual(MOVED)
  await endAllFamilies()
})

describe('wherever the target is', () => {
  test('checked out nowhere, only its ref moves', async () => {
    const { repo, from, to, land, tip } = await prepare()
    repo.git('switch', '-c', 'other')
    repo.git('tag', 'main')
    expect(await land()).toEqual(MOVED)
    expect([tip(), repo.git('rev-parse', 'HEAD'), statusOf(repo)]).toEqual([to, from, ''])
  })

  test('in another worktree, the files there move too, or it waits while that is missing', async () => {
    const { repo, from, land } = await prepare()
    repo.git('switch', '--detach')
    repo.git('worktree', 'add', '../held', 'main')
    const held = inFolder(join(repo.path, '../held'))
    expect(await land()).toEqual(MOVED)
    expect([held.read('new.txt'), statusOf(held)]).toEqual(['landed', ''])
    held.git('reset', '--hard', from)
    rmSync(held.path, { recursive: true })
    expect(await land()).toEqual(blocked('which is missing'))
  })

  test('in a project that is itself a submodule, the files move too', async () => {
    const project = inFolder(join(createSuperproject().repo.path, 'lib'))
    const { work, base } = await addTaskWorktree(project)
    const to = work.commit({ 'new.txt': 'landed' })
    expect(await moveBranch({ repo: project.path, branch: 'main', from: base, to })).toEqual(MOVED)
    expect(project.read('new.txt')).toBe('landed')
  })

  test.each([
    ['rebased', ['-c', 'sequence.editor=echo break >', 'rebase', '-i', 'HEAD~'], 'rebased or bisected'],
    ['bisected', ['bisect', 'start', 'HEAD', 'HEAD~3'], 'rebased or bisected'],
    ['merged into', ['merge', '--no-ff', '--no-commit', '-s', 'ours', 'task'], 'A merge is unfinished'],
  ])('being %s, it waits', async (_, command, words) => {
    const { repo, tip } = await prepare()
    const [, from, to] = ['x', 'y', 'z'].map((name) => repo.commit({ [name]: '' }))
    repo.git('reset', '--hard', from)
    repo.git(...command)
    expect(await moveBranch({ repo: repo.path, branch: 'main', from, to })).toEqual(blocked(words))
    expect(tip()).toBe(from)
  })
})

describe('after a crash', () => {
  test('a landing that others have built on counts as moved', async () => {
    const { repo, land } = await prepare()
    await land()
    repo.commit({ later: '' })
    expect(await land()).toEqual(MOVED)
  })

  test('half-written files are finished once the lock is gone', async () => {
    const { repo, to, land, tip } = await prepare()
    repo.write({ 'a.txt': `${LINES}landed\n`, local: 'landed', '.git/index.lock': '' })
    symlinkSync('a.txt', join(repo.path, 'link'))
    rmSync(join(repo.path, 'old.txt'))
    expect(await land()).toEqual(blocked('.git/index.lock'))
    rmSync(join(repo.path, '.git/index.lock'))
    expect(await land()).toEqual(MOVED)
    expect([tip(), statusOf(repo)]).toEqual([to, ''])
  })

  test('a move that was fully staged is finished', async () => {
    const { repo, to, land, tip } = await prepare()
    repo.git('read-tree', '-m', '-u', 'HEAD', to)
    expect(await land()).toEqual(MOVED)
    expect([tip(), statusOf(repo)]).toEqual([to, ''])
  })

  test('a locked ref is reported before any file moves', async () => {
    const { repo, land } = await prepare()
    repo.write({ '.git/refs/heads/main.lock': '' })
    expect(await land()).toEqual(blocked('main.lock'))
    expect(statusOf(repo)).toBe('')
    repo.git('switch', '--detach')
    expect(await land()).toEqual(blocked('main.lock'))
  })
})
