import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createRepository } from '../../e2e/fixtures/repository.ts'
import { addTaskWorktree, createSuperproject, filesIn } from '../../e2e/fixtures/worktree.ts'
import { commitWork } from './commit.ts'
import { snapshot } from './snapshot.ts'
import { mergeIntoWorktree, openMerge, revertInWorktree } from './update.ts'

const start = (files = { 'a.txt': 'a\n' }) => addTaskWorktree(createRepository(files))
const update = ({ cwd }, tip, exclude = []) =>
  mergeIntoWorktree({ cwd, branch: 'task', exclude, tip, message: 'Update from main' })
const conclude = async ({ cwd }, mergeFrom) => {
  const taken = await snapshot(cwd, [])
  return commitWork({
    cwd,
    branch: 'task',
    exclude: [],
    message: 'Done',
    snapshot: taken,
    mergeFrom,
    hooks: true,
  })
}

describe('updating from the target', () => {
  test("keeps work in progress uncommitted and commits a clean merge once, whatever the user's settings and hooks", async () => {
    const task = await start()
    const { repo, work } = task
    const tip = repo.commit({ 'theirs.txt': '' })
    work.commit({ 'ours.txt': '' }, 'Ours')
    work.write({ 'a.txt': 'edited\n', 'new.txt': 'new' })
    const settings = {
      'branch.task.mergeOptions': '--squash -s ours',
      'pull.twohead': 'ours',
      'merge.ff': 'only',
      'merge.verifySignatures': 'true',
    }
    for (const setting of Object.entries(settings)) repo.git('config', ...setting)
    for (const hook of ['pre-commit', 'post-commit', 'post-merge'])
      repo.script(`.git/hooks/${hook}`, 'touch ran')

    expect(await update(task, tip)).toEqual({ conflicts: [] })
    expect(await update(task, tip)).toEqual({ conflicts: [] })
    expect(filesIn(work, 'HEAD')).toEqual(['a.txt', 'ours.txt', 'theirs.txt'])
    expect(work.git('log', '--first-parent', '--format=%s')).toBe('Update from main\nOurs\nStart')
    expect(work.git('rev-parse', 'HEAD^2')).toBe(tip)
    expect(work.git('status', '--porcelain')).toBe('M  a.txt\nA  new.txt')
  })

  test.each(['uncommitted', 'committed', 'resolved'])(
    'the hooks still see uncommitted work after a conflict that is %s',
    async (conflict) => {
      const task = await start()
      const { repo, work } = task
      let tip = repo.commit({ 'a.txt': 'theirs\n' })
      work.commit({ 'ours.txt': '' })
      work[conflict === 'uncommitted' ? 'write' : 'commit']({ 'a.txt': 'ours\n' })
      if (conflict === 'resolved') {
        await update(task, tip)
        work.write({ 'a.txt': 'both\n' })
        tip = repo.commit({ 'later.txt': '' })
      }
      work.write({ key: 'SECRET\n' })
      repo.script('.git/hooks/pre-commit', '! git diff --cached | grep SECRET')
      expect(await update(task, tip)).toEqual({ conflicts: conflict === 'resolved' ? [] : ['a.txt'] })
      expect(work.git('diff', '--name-only', tip, 'HEAD')).toBe('ours.txt')
      work.write({ 'a.txt': 'both\n' })
      expect(await conclude(task, tip)).toEqual({ kind: 'hook_failed', output: '+SECRET' })
    },
  )

  test.each([false, true])('takes back the commit that a crash left (merge begun: %s)', async (begun) => {
    const task = await start()
    const tip = task.repo.commit({ 'theirs.txt': '' })
    task.work.write({ 'ours.txt': 'ours' })
    await openMerge({ cwd: task.cwd, branch: 'task', exclude: [], tip })
    if (!begun) task.work.git('merge', '--abort')
    await update(task, tip)
    expect(task.work.git('rev-parse', 'HEAD')).toBe(tip)
    expect(task.work.git('status', '--porcelain')).toBe('A  ours.txt')
  })

  test('leaves conflicts in the files, for the next commit to conclude without git add', async () => {
    const task = await start()
    const tip = task.repo.commit({ 'a.txt': 'theirs\n' })
    task.work.commit({ 'a.txt': 'ours\n' })
    expect(await update(task, tip)).toEqual({ conflicts: ['a.txt'] })
    expect(await update(task, tip)).toEqual({ conflicts: ['a.txt'] })
    const newer = task.repo.commit({ 'later.txt': '' })
    expect(await conclude(task, newer)).toMatchObject({ kind: 'refused' })
    await expect(update(task, newer)).rejects.toThrow('Conflict markers remain in a.txt')

    task.work.write({ 'a.txt': 'ours\n' })
    const { commit } = await conclude(task, newer)
    expect(task.work.git('rev-parse', `${commit}^2`)).toBe(tip)
  })

  test('reports a conflict that has no markers, also when asked again', async () => {
    const task = await start()
    task.repo.git('rm', 'a.txt')
    const tip = task.repo.commit({})
    task.work.write({ 'a.txt': 'ours\n' })
    expect(await update(task, tip)).toEqual({ conflicts: ['a.txt'] })
    expect(await update(task, tip)).toEqual({ conflicts: ['a.txt'] })
  })

  test('finishes a clean merge that a crash left uncommitted', async () => {
    const task = await start()
    const tip = task.repo.commit({ 'theirs.txt': '' })
    task.work.commit({ 'ours.txt': '' })
    task.work.git('merge', '--no-commit', tip)
    expect(await update(task, tip)).toEqual({ conflicts: [] })
    expect(task.work.git('rev-parse', 'HEAD^2')).toBe(tip)
  })

  test('does not overwrite an ignored file', async () => {
    const task = await start()
    const tip = task.repo.commit({ notes: 'theirs' })
    task.work.write({ '.gitignore': 'notes\n', notes: 'precious' })
    await expect(update(task, tip)).rejects.toThrow('no copy of: notes')
    expect(task.work.read('notes')).toBe('precious')
    expect(task.work.git('rev-parse', 'HEAD')).toBe(task.base)
  })

  test("a file that setup made gives way to the target's, and is not deleted afterwards", async () => {
    const task = await start()
    const tip = task.repo.commit({ 'deps.lock': 'theirs' })
    task.work.write({ 'deps.lock': 'from setup', 'ours.txt': '' })
    await update(task, tip, ['deps.lock'])
    const { tree } = await snapshot(task.cwd, ['deps.lock'])
    expect(task.work.git('diff', '--name-only', 'HEAD', tree)).toBe('ours.txt')
    expect(task.work.git('show', `${tree}:deps.lock`)).toBe('theirs')
  })

  test('a submodule follows, so that its pointer is not committed back', async () => {
    const { repo, bump } = createSuperproject()
    const task = await addTaskWorktree(repo)
    const bumped = bump()
    task.work.write({ 'ours.txt': '' })
    await update(task, repo.git('rev-parse', 'HEAD'))
    expect(task.work.git('rev-parse', 'HEAD:lib')).toBe(bumped)
    expect(task.work.read('lib/lib.txt')).toBe('two\n')
  })
})

describe('reverting', () => {
  test.each(['--squash', '--no-ff'])('undoes a %s landing in the files only, once', async (style) => {
    const repo = createRepository({ 'a.txt': 'a\n', 'old.txt': 'old' })
    repo.git('switch', '-c', 'side')
    repo.git('rm', 'old.txt')
    repo.commit({ 'a.txt': 'landed\n', 'new.txt': '' })
    repo.git('switch', 'main')
    repo.git('merge', '--no-commit', style, 'side')
    const landed = repo.commit({})
    repo.commit({ 'later.txt': '' })
    const { work, cwd, base, gitDir } = await addTaskWorktree(repo)

    expect(await revertInWorktree(cwd, landed)).toEqual({ conflicts: [] })
    expect(await revertInWorktree(cwd, landed)).toEqual({ conflicts: [] })
    expect(work.git('status', '--porcelain')).toBe('M  a.txt\nD  new.txt\nA  old.txt')
    expect(work.git('rev-parse', 'HEAD')).toBe(base)
    expect(existsSync(join(gitDir, 'REVERT_HEAD'))).toBe(false)
  })

  test('leaves markers that block the commit, and a repeat keeps their resolution', async () => {
    const repo = createRepository({ 'a.txt': 'a\n' })
    const landed = repo.commit({ 'a.txt': 'landed\n' })
    repo.commit({ 'a.txt': 'later\n' })
    const task = await addTaskWorktree(repo)
    expect(await revertInWorktree(task.cwd, landed)).toEqual({ conflicts: ['a.txt'] })
    expect(await conclude(task, task.base)).toMatchObject({ kind: 'refused' })
    task.work.write({ 'a.txt': 'resolved\n' })
    await revertInWorktree(task.cwd, landed)
    expect(task.work.read('a.txt')).toBe('resolved\n')
  })
})
