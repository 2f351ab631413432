import { expect, test } from 'vitest'
import { createRepository } from '../../e2e/fixtures/repository.ts'
import {
  blobIds,
  branchTip,
  commitsBetween,
  deleteBranch,
  findBranchTip,
  forkPoint,
  freeBranchName,
  isAncestor,
  pin,
  recentSubjects,
  treeOf,
  unpin,
} from './refs.ts'

test('a branch is not mistaken for a tag, an expression or a folder of branches', async () => {
  const repo = createRepository()
  const tip = repo.commit({ a: '' })
  repo.git('branch', 'feat/x')
  repo.git('tag', 'main', 'HEAD~')
  expect(await branchTip(repo.path, 'main')).toBe(tip)
  expect(await findBranchTip(repo.path, 'main~1')).toBeNull()
  await expect(branchTip(repo.path, 'feat')).rejects.toThrow('no longer exists')
})

test('ancestry has a direction, and an unknown commit is an error rather than a no', async () => {
  const repo = createRepository()
  repo.commit({ a: '' })
  expect(await isAncestor(repo.path, 'HEAD~', 'HEAD')).toBe(true)
  expect(await isAncestor(repo.path, 'HEAD', 'HEAD~')).toBe(false)
  await expect(isAncestor(repo.path, '1'.repeat(40), 'HEAD')).rejects.toThrow('merge-base')
})

test('the fork point follows an update from the target, but not a rewind of it', async () => {
  const repo = createRepository()
  const [base, newer, work] = ['a', 'b', 'c'].map((name) => repo.commit({ [name]: '' }))
  expect(await forkPoint(repo.path, work, newer, base)).toBe(newer)
  expect(await forkPoint(repo.path, work, `${base}~`, base)).toBe(base)
})

test('a pin survives collection, and unpinning task 1 spares task 12', async () => {
  const repo = createRepository()
  const loose = repo.git('commit-tree', '-m', 'Loose', 'HEAD^{tree}')
  for (const name of ['1/1', '1/2', '12/1']) await pin(repo.path, `refs/forge/checkpoints/${name}`, loose)
  await unpin(repo.path, 'refs/forge/checkpoints/1')
  await unpin(repo.path, 'refs/forge/checkpoints/1/')
  repo.git('gc', '--prune=now')
  expect(repo.git('for-each-ref', '--format=%(refname)', 'refs/forge')).toBe('refs/forge/checkpoints/12/1')
  expect(await treeOf(repo.path, loose)).toBe(repo.git('rev-parse', 'HEAD^{tree}'))
  await expect(unpin(repo.path, 'refs/heads')).rejects.toThrow('not under refs/forge/')
})

test.each([
  ['fix/login', 'fix/login'],
  ['forge/1', 'forge-1'],
  ['feat', 'feat-3'],
  ['feat/x/t1', 'feat-x-t1'],
  ['MAIN', 'MAIN-2'],
  ['pushed', 'pushed-2'],
  ['-a b..c~@{1}//.d.lock.', 'a-b-c-{1}/d'],
  ['../?', 'task'],
])('the free branch name for %s is %s', async (wanted, name) => {
  const repo = createRepository()
  for (const ref of ['heads/forge', 'heads/feat/x', 'heads/feat-2', 'remotes/origin/pushed']) {
    repo.git('update-ref', `refs/${ref}`, 'HEAD')
  }
  expect(await freeBranchName(repo.path, wanted)).toBe(name)
  repo.git('branch', name)
})

test('a branch is deleted only at the expected tip and when no worktree has it', async () => {
  const repo = createRepository()
  const [old, tip] = ['a', 'b'].map((name) => repo.commit({ [name]: '' }))
  repo.git('worktree', 'add', '-b', 'task', '../task')
  await deleteBranch(repo.path, 'task', tip)
  repo.git('worktree', 'remove', '../task')
  await deleteBranch(repo.path, 'task', old)
  expect(await findBranchTip(repo.path, 'task')).toBe(tip)
  await deleteBranch(repo.path, 'task', tip)
  await deleteBranch(repo.path, 'task', tip)
  expect(await findBranchTip(repo.path, 'task')).toBeNull()
})

test("subjects are read whatever the user's log settings", async () => {
  const repo = createRepository()
  const commit = repo.commit({ HEAD: '' }, 'fix: café\n\nBody')
  repo.git('config', 'i18n.logOutputEncoding', 'ISO-8859-1')
  repo.git('config', 'log.showSignature', 'true')
  expect(await recentSubjects(repo.path, 'HEAD', 5)).toEqual(['fix: café', 'Start'])
  expect(await commitsBetween(repo.path, 'HEAD~', 'HEAD')).toEqual([{ commit, subject: 'fix: café' }])
})

test('blob ids are given for exactly the paths that exist', async () => {
  const repo = createRepository({ 'my app/[id].ts': 'a', 'my app/i.ts': 'b' })
  expect(await blobIds(repo.path, 'HEAD', ['my app/[id].ts', 'gone'])).toEqual(
    new Map([['my app/[id].ts', repo.git('rev-parse', 'HEAD:my app/[id].ts')]]),
  )
  expect((await blobIds(repo.path, 'HEAD', [])).size).toBe(0)
})
