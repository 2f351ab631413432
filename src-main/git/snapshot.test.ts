import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createRepository } from '../../e2e/fixtures/repository.ts'
import { addTaskWorktree, filesIn } from '../../e2e/fixtures/worktree.ts'
import { checkpoint, restoreTree, snapshot } from './snapshot.ts'

const REF = 'refs/forge/checkpoints/1/1'
const start = (files = { 'a.txt': 'a\n', 'b.txt': 'b\n' }) => addTaskWorktree(createRepository(files))
const captured = async (work, exclude = []) => filesIn(work, (await snapshot(work.path, exclude)).tree)
const capturedText = async (work, path, exclude = []) =>
  work.git('show', `${(await snapshot(work.path, exclude)).tree}:${path}`)

test('holds new, force-added and executable files, links and deletions, and leaves the index alone', async () => {
  const { work, cwd, gitDir } = await start({ '.gitignore': '*.log\n', 'gone.txt': '', 'run.sh': '' })
  work.write({ 'new.txt': '', 'kept.log': '', 'noise.log': '' })
  work.git('add', '-f', 'kept.log')
  rmSync(join(cwd, 'gone.txt'))
  chmodSync(join(cwd, 'run.sh'), 0o755)
  symlinkSync('new.txt', join(cwd, 'link'))
  const state = () => [readFileSync(join(gitDir, 'index')), readdirSync(gitDir)]
  const before = state()

  const { tree } = await snapshot(cwd, [])
  expect(work.git('ls-tree', '--format=%(objectmode) %(path)', tree).split('\n')).toEqual([
    '100644 .gitignore',
    '100644 kept.log',
    '120000 link',
    '100644 new.txt',
    '100755 run.sh',
  ])
  expect(state()).toEqual(before)
})

test('reads only the files that have changed', async () => {
  const { work, cwd } = await start({
    '.gitattributes': '*.txt filter=tell\n',
    'a.txt': 'a\n',
    'b.txt': 'b\n',
  })
  utimesSync(join(cwd, 'a.txt'), 1, 1)
  work.git('status')
  work.git('config', 'filter.tell.clean', 'echo %f >> ~/read; cat')
  work.write({ 'b.txt': 'edited\n' })
  await snapshot(cwd, [])
  expect(readFileSync(join(process.env.HOME, 'read'), 'utf8')).toMatch(/^(b\.txt\n)+$/)
})

test('sees a same-size edit made in the second that the index was written', async () => {
  const { work, cwd, gitDir } = await start()
  const backdate = (path) => utimesSync(path, 1_000_000, 1_000_000)
  work.git('config', 'core.trustCtime', 'false')
  backdate(join(cwd, 'a.txt'))
  work.git('update-index', '--refresh')
  work.write({ 'a.txt': 'z\n' })
  backdate(join(cwd, 'a.txt'))
  backdate(join(gitDir, 'index'))
  expect(await capturedText(work, 'a.txt')).toBe('z')
})

test.each([['--assume-unchanged'], ['--skip-worktree'], ['--assume-unchanged', '--skip-worktree']])(
  'sees an edit hidden by %s %s',
  async (...flags) => {
    const { work } = await start()
    for (const flag of flags) work.git('update-index', flag, 'a.txt')
    work.git('config', 'core.ignoreStat', 'true')
    work.write({ 'a.txt': 'edited\n' })
    expect(await capturedText(work, 'a.txt')).toBe('edited')
  },
)

test('in a sparse checkout, keeps absent files and takes new ones outside the cone', async () => {
  const repo = createRepository({ 'in/a': '', 'out/b': '' })
  repo.git('sparse-checkout', 'set', '--sparse-index', 'in')
  const { work, cwd } = await addTaskWorktree(repo)
  expect(existsSync(join(cwd, 'out'))).toBe(false)
  work.write({ 'out/c': '' })
  expect(await captured(work)).toEqual(['in/a', 'out/b', 'out/c'])
})

test('stores the files of nested repositories, with or without commits, at any depth', async () => {
  const { work } = await start({ top: '' })
  for (const path of ['empty', 'made', 'made/deep']) work.git('init', path)
  work.git('-C', 'made', 'commit', '--allow-empty', '-m', 'Own history')
  work.write({ 'empty/a': '', 'made/b': '', 'made/deep/c': '' })
  expect(await captured(work)).toEqual(['empty/a', 'made/b', 'made/deep/c', 'top'])
})

test('is not stopped by core.safecrlf or a stale index lock', async () => {
  const { work, repo } = await start()
  work.git('config', 'core.autocrlf', 'input')
  work.git('config', 'core.safecrlf', 'true')
  work.write({ 'a.txt': 'one\r\ntwo\n' })
  repo.write({ '.git/worktrees/task-one/index.lock': '' })
  expect(await capturedText(work, 'a.txt')).toBe('one\ntwo')
})

test('refuses a worktree that lost its .git file, even inside another repository', async () => {
  const { cwd } = await addTaskWorktree(createRepository(), { name: 'my shop/a:b/task' })
  rmSync(join(cwd, '.git'))
  await expect(snapshot(cwd, [])).rejects.toThrow('no longer a git worktree')
})

describe('excluded paths', () => {
  test('stay out whether ignored, untracked, staged or committed', async () => {
    const { work } = await start({ '.gitignore': '.env\ncache/\n' })
    work.commit({ committed: '' })
    work.write({ '.env': '', 'cache/x': '', staged: '', 'out/x': '', '[id]': '', i: '', outer: '' })
    work.git('add', '-f', 'staged', '.env')
    work.git('init', 'cloned')
    const exclude = ['.env', 'cache/', 'committed', 'staged', 'out/', '[id]', 'cloned/', 'absent']
    expect(await captured(work, exclude)).toEqual(['.gitignore', 'i', 'outer'])
  })

  test('cover a link that stands for an excluded folder', async () => {
    const { work, cwd, repo } = await start({ '.gitignore': 'node_modules/\n' })
    symlinkSync(repo.path, join(cwd, 'node_modules'))
    expect(await captured(work, ['node_modules/'])).toEqual(['.gitignore'])
  })

  test('never take away a file that the project tracks, or an edit to it', async () => {
    const { work } = await start({ 'out/own': 'old' })
    work.write({ 'out/own': 'new', 'out/built': '' })
    expect(await captured(work, ['out/'])).toEqual(['out/own'])
    expect(await capturedText(work, 'out/own', ['out/'])).toBe('new')
  })
})

describe('a checkpoint', () => {
  test('runs no hooks and needs no identity or signing key', async () => {
    const { repo, work, cwd } = await start()
    repo.git('config', 'user.name', '')
    repo.git('config', 'commit.gpgSign', 'true')
    for (const hook of ['post-index-change', 'reference-transaction']) {
      repo.script(`.git/hooks/${hook}`, 'touch ran')
    }
    work.write({ 'new.txt': '' })
    const { commit, tree } = await checkpoint(cwd, [], REF)
    expect(repo.git('log', '-1', '--format=%H %T %an', REF)).toBe(`${commit} ${tree} Forge`)
    expect(existsSync(join(cwd, 'ran'))).toBe(false)
  })

  test('keeps commits made on a detached HEAD after the worktree is gone', async () => {
    const { repo, work, cwd } = await start()
    work.git('switch', '--detach')
    const detached = work.commit({ 'new.txt': '' })
    await checkpoint(cwd, [], REF)
    repo.git('worktree', 'remove', '-ff', cwd)
    repo.git('gc', '--prune=now')
    expect(repo.git('log', '-1', '--format=%H', `${REF}~`)).toBe(detached)
  })

  test('works half way through a merge', async () => {
    const { repo, work } = await start()
    repo.commit({ 'a.txt': 'theirs\n' })
    work.commit({ 'a.txt': 'ours\n' })
    expect(() => work.git('merge', 'main')).toThrow('CONFLICT')
    expect(await capturedText(work, 'a.txt')).toContain('<<<<<<<')
    expect(work.git('ls-files', '-u')).not.toBe('')
  })
})

describe('restoring', () => {
  test('removes later files, keeps excluded ones, HEAD and the index, and can be undone', async () => {
    const { work, cwd, gitDir } = await start()
    work.write({ 'a.txt': 'first\n', '.env': 'secret' })
    const first = await snapshot(cwd, ['.env'])
    work.git('rm', 'b.txt')
    work.git('commit', '-m', 'Remove b')
    work.write({ 'a.txt': 'second\n', 'later/c.txt': '' })
    const second = await snapshot(cwd, ['.env'])
    const index = readFileSync(join(gitDir, 'index'))

    await restoreTree(cwd, ['.env'], first.tree)
    expect(await snapshot(cwd, ['.env'])).toEqual({ ...second, tree: first.tree })
    expect(readdirSync(cwd)).toEqual(['.env', '.git', 'a.txt', 'b.txt'])
    expect(readFileSync(join(gitDir, 'index'))).toEqual(index)
    await restoreTree(cwd, ['.env'], second.tree)
    expect(await snapshot(cwd, ['.env'])).toEqual(second)
  })

  test.each([
    ['local', 'local'],
    ['local', 'local/inside'],
    ['local/inside', 'local'],
  ])('%s refuses to overwrite the ignored %s', async (saved, ignored) => {
    const { work, cwd } = await start()
    work.write({ [saved]: 'old' })
    const { tree } = await snapshot(cwd, [])
    rmSync(join(cwd, 'local'), { recursive: true })
    work.write({ '.gitignore': 'local\n', [ignored]: 'precious' })
    await expect(restoreTree(cwd, [], tree)).rejects.toThrow(`no copy of: ${ignored}.`)
    expect(work.read(ignored)).toBe('precious')
  })
})
