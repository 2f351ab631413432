import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createRepository } from '../../e2e/fixtures/repository.ts'
import { addTaskWorktree, filesIn } from '../../e2e/fixtures/worktree.ts'
import { commitTree, mergeTrees } from './merge.ts'

test('a conflict names its files, and merge drivers come from the given folder', async () => {
  const { repo, work, cwd, base } = await addTaskWorktree(createRepository({ 'a b.txt': 'a\n' }))
  const sides = {
    base,
    ours: repo.commit({ 'a b.txt': 'ours\n' }),
    theirs: work.commit({ 'a b.txt': 'theirs\n' }),
  }
  work.write({ '.gitattributes': '* merge=union\n' })
  const { tree, conflicts } = await mergeTrees(repo.path, sides)
  expect(conflicts).toEqual(['a b.txt'])
  expect(repo.git('show', `${tree}:a b.txt`)).toContain('<<<<<<<')
  expect((await mergeTrees(cwd, sides)).conflicts).toEqual([])
})

test('a bad revision is an error, not a conflict', async () => {
  const merging = mergeTrees(createRepository().path, { base: 'HEAD', ours: 'HEAD', theirs: 'nowhere' })
  await expect(merging).rejects.toThrow('nowhere')
})

test('what a rewound target dropped does not come back', async () => {
  const repo = createRepository({ kept: '' })
  const base = repo.commit({ dropped: '' })
  const theirs = `${repo.commit({ work: '' })}^{tree}`
  const { tree } = await mergeTrees(repo.path, { base, ours: `${base}~`, theirs })
  expect(filesIn(repo, tree)).toEqual(['kept', 'work'])
})

test('after a squash, deleting a file that it added is not lost', async () => {
  const { repo, work } = await addTaskWorktree(createRepository({ kept: '' }))
  const base = work.commit({ added: '' })
  const ours = repo.commit({ added: '' }, 'Squash')
  work.git('rm', 'added')
  const { tree } = await mergeTrees(repo.path, { base, ours, theirs: work.commit({}) })
  expect(filesIn(repo, tree)).toEqual(['kept'])
})

test('a file added to a folder that was split in two is not a clean merge', async () => {
  const { repo, work, base } = await addTaskWorktree(createRepository({ 'old/a': 'a\n', 'old/b': 'b\n' }))
  repo.git('rm', '-r', 'old')
  const ours = repo.commit({ 'one/a': 'a\n', 'two/b': 'b\n' })
  const { conflicts } = await mergeTrees(repo.path, { base, ours, theirs: work.commit({ 'old/c': 'c\n' }) })
  expect(conflicts).not.toEqual([])
})

test("a result has the user's identity, its parents in order, and a signature if the user signs", async () => {
  const repo = createRepository()
  const parents = [repo.commit({ a: '' }), repo.commit({ b: '' })]
  const draft = { tree: repo.git('rev-parse', 'HEAD^{tree}'), parents, message: '#1 Land' }
  const plain = await commitTree(repo.path, draft)
  expect(repo.git('log', '-1', '--format=%an %P %s', plain)).toBe(`Test User ${parents.join(' ')} #1 Land`)

  const key = join(repo.path, '.git/key')
  const settings = { 'commit.gpgSign': 'yes', 'gpg.format': 'ssh', 'user.signingKey': key }
  for (const setting of Object.entries(settings)) repo.git('config', ...setting)
  await expect(commitTree(repo.path, draft)).rejects.toThrow('could not sign')
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key])
  expect(repo.git('cat-file', 'commit', await commitTree(repo.path, draft))).toContain('SSH SIGNATURE')
})
