import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createRepository } from '../../e2e/fixtures/repository.ts'
import { addTaskWorktree, createSuperproject, filesIn, hangingHook } from '../../e2e/fixtures/worktree.ts'
import { changedHooks } from '../reviews/hooks.ts'
import { commitWork, hooksFolder } from './commit.ts'
import { snapshot } from './snapshot.ts'

const MARKERS = '<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n'
const start = (files = { 'a.txt': 'a\n' }) => addTaskWorktree(createRepository(files))
const refusal = (words) => ({ kind: 'refused', reason: expect.stringContaining(words) })

async function commit({ repo, cwd }, { exclude = [], ...options } = {}) {
  const mergeFrom = repo.git('rev-parse', 'main')
  const taken = await snapshot(cwd, exclude)
  const work = { cwd, branch: 'task', exclude, message: 'Work', snapshot: taken, mergeFrom, hooks: true }
  return commitWork({ ...work, ...options })
}

test('commits as the user, with the message as written, and only once', async () => {
  const task = await start()
  const { work } = task
  work.git('config', 'commit.cleanup', 'strip')
  work.git('tag', 'task')
  work.write({ 'new.txt': '', '.env': '' })
  work.git('add', '.env')
  const options = { message: '#12 fix\n\n--template=x', exclude: ['.env'] }
  const outcome = await commit(task, options)

  const [id, tree] = work.git('rev-parse', 'HEAD', 'HEAD^{tree}').split('\n')
  expect(outcome).toEqual({ kind: 'committed', commit: id, tree })
  expect(work.git('log', '-1', '--format=%an: %B')).toBe('Test User: #12 fix\n\n--template=x\n')
  expect(work.git('status', '--porcelain')).toBe('?? .env')
  expect(await commit(task, options)).toEqual(outcome)
})

test('takes out an excluded file that the agent committed, and leaves it on disk', async () => {
  const task = await start()
  task.work.commit({ '.env': 'secret', 'b.txt': '' })
  expect(filesIn(task.work, (await commit(task, { exclude: ['.env'] })).commit)).toEqual(['a.txt', 'b.txt'])
  expect(task.work.read('.env')).toBe('secret')
})

test('keeps a sparse checkout sparse', async () => {
  const repo = createRepository({ 'in/a': '', 'out/b': '' })
  repo.git('sparse-checkout', 'set', 'in')
  const task = await addTaskWorktree(repo)
  task.work.write({ 'in/a': 'edited', 'other/c': '' })
  expect(filesIn(repo, (await commit(task)).commit)).toEqual(['in/a', 'other/c', 'out/b'])
  expect(task.work.git('status', '--porcelain')).toBe('')
})

test('signs when the user does, and a key that fails is a Problem rather than a failed hook', async () => {
  const task = await start()
  const key = join(task.gitDir, 'key')
  const settings = { 'commit.gpgSign': 'true', 'gpg.format': 'ssh', 'user.signingKey': key }
  for (const setting of Object.entries(settings)) task.repo.git('config', ...setting)
  task.work.write({ 'b.txt': '' })
  await expect(commit(task)).rejects.toThrow('could not sign')
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key])
  expect(task.repo.git('cat-file', 'commit', (await commit(task)).commit)).toContain('SSH SIGNATURE')
})

test('a stale lock is a Problem that names it', async () => {
  const task = await start()
  task.work.write({ 'b.txt': '' })
  task.repo.write({ '.git/worktrees/task-one/index.lock': '' })
  await expect(commit(task)).rejects.toThrow(`locked by ${task.gitDir}/index.lock`)
})

describe('hooks', () => {
  async function withHook(name, body) {
    const task = await start()
    task.repo.script(`.git/hooks/${name}`, body)
    task.work.write({ 'a.txt': 'messy\n' })
    return task
  }

  test.each([
    ['pre-commit', 'echo "Unable to lint"; exit 3', 'Unable to lint'],
    ['commit-msg', 'exit 128', ''],
  ])('a refusal by %s is reported with its output, unless hooks are off', async (name, body, output) => {
    const task = await withHook(name, body)
    expect(await commit(task)).toEqual({ kind: 'hook_failed', output })
    expect(task.work.git('rev-parse', 'HEAD')).toBe(task.base)
    expect(await commit(task, { hooks: false })).toMatchObject({ kind: 'committed' })
  })

  test.each([
    ['leaves its edit unstaged', 'echo tidy > a.txt'],
    ['stages its edit', 'echo tidy > a.txt; git add a.txt'],
    ['fails after its edit', 'grep -q tidy a.txt || { echo tidy > a.txt; exit 1; }'],
  ])('the commit equals the files after a formatter that %s', async (_, body) => {
    const task = await withHook('pre-commit', body)
    const outcome = await commit(task)
    expect(task.work.git('show', `${outcome.commit}:a.txt`)).toBe('tidy')
    expect(await snapshot(task.cwd, [])).toMatchObject({ tree: outcome.tree, head: outcome.commit })
  })

  test('one that never settles is given up on', async () => {
    const task = await withHook('pre-commit', 'echo more >> a.txt')
    expect(await commit(task)).toEqual({
      kind: 'hook_failed',
      output: expect.stringContaining('changed again'),
    })
  })

  test('a hung one can be aborted, and the commit made afterwards', async () => {
    const task = await withHook('pre-commit', '')
    const started = hangingHook(task.repo, 'pre-commit')
    const stop = new AbortController()
    const committing = commit(task, { signal: stop.signal })
    await started
    stop.abort()
    await expect(committing).rejects.toThrow('aborted')
    expect(await commit(task, { hooks: false })).toMatchObject({ kind: 'committed' })
  })

  test('changed files count as hooks only if a commit would run them', async () => {
    const { repo, work, cwd, base } = await start({ '.gitignore': '_\n' })
    work.write({ 'tools/git/pre-commit': 'true', 'tools/github': '', 'lefthook.yml': '' })
    const { tree } = await snapshot(cwd, [])
    const paths = async () =>
      (await changedHooks(cwd, await hooksFolder(cwd), base, tree)).map(({ path }) => path)
    expect(await paths()).toEqual([])

    repo.script('.git/hooks/pre-commit', 'lefthook run pre-commit')
    expect(await changedHooks(cwd, await hooksFolder(cwd), base, tree)).toEqual([
      { path: 'lefthook.yml', blob: work.git('rev-parse', `${tree}:lefthook.yml`) },
    ])
    work.script('tools/git/_/pre-commit', '. ../pre-commit')
    for (const hooksPath of ['tools/git', './tools/git/_']) {
      repo.git('config', 'core.hooksPath', hooksPath)
      expect(await paths()).toEqual(['lefthook.yml', 'tools/git/pre-commit'])
    }
  })

  test('count the scripts and package.json settings behind them, and no other part of it', async () => {
    const manifest = (more) => JSON.stringify({ ...more, scripts: { lint: 'sh lint.sh', ...more.scripts } })
    const { repo, work, cwd, base } = await start({ 'package.json': manifest({}) })
    repo.script('.git/hooks/pre-commit', 'npm run lint')
    const after = async (files) => {
      work.write(files)
      return (await changedHooks(cwd, await hooksFolder(cwd), base, (await snapshot(cwd, [])).tree)).map(
        ({ path }) => path,
      )
    }
    const harmless = manifest({ dependencies: { a: '1' }, scripts: { start: 'node app.js' } })
    expect(await after({ 'package.json': harmless, 'app.js': '', 'lint.sh': '' })).toEqual(['lint.sh'])
    for (const more of [{ scripts: { prelint: 'x' } }, { 'lint-staged': { '*': 'x' } }])
      expect(await after({ 'package.json': manifest(more) })).toEqual(['lint.sh', 'package.json'])
  })
})

describe('refuses', () => {
  test.each([[['--detach']], [['-c', 'elsewhere']]])('work after git switch %s', async (flags) => {
    const task = await start()
    task.work.git('switch', ...flags)
    expect(await commit(task)).toEqual(refusal('git switch task'))
  })

  test.each(['merge', 'rebase', 'cherry-pick', 'revert'])('an unfinished %s', async (command) => {
    const task = await start()
    task.repo.git('switch', '-c', 'other')
    task.repo.commit({ 'a.txt': 'theirs\n' })
    task.work.commit({ 'a.txt': 'ours\n' })
    expect(() => task.work.git(command, 'other')).toThrow('CONFLICT')
    task.work.write({ 'a.txt': 'resolved\n' })
    expect(await commit(task)).toEqual(refusal(`git ${command} --continue`))
  })

  test('conflict markers, even committed or behind -diff, unless the file is meant to have them', async () => {
    const task = await start({ '.gitattributes': '*.lock -diff\n', 'old.txt': MARKERS })
    task.work.commit({ 'deps.lock': MARKERS, 'old.txt': `${MARKERS}more\n`, 'doc.md': 'Heading\n=======\n' })
    expect(await commit(task)).toEqual(refusal('remain in deps.lock.'))
    task.work.write({ '.gitattributes': '*.lock conflict-marker-size=32\n' })
    expect(await commit(task)).toMatchObject({ kind: 'committed' })
  })

  test('a link to a nested repository, until its advice is followed', async () => {
    const task = await start()
    task.work.git('clone', task.repo.path, 'app')
    task.work.commit({})
    expect(await commit(task)).toEqual(refusal('git rm --cached'))
    task.work.git('rm', '--cached', 'app')
    expect(filesIn(task.work, (await commit(task)).commit)).toEqual(['a.txt', 'app/a.txt'])
  })

  test('work that exists only in a submodule, but not a declared new one', async () => {
    const task = await addTaskWorktree(createSuperproject().repo)
    task.work.git('submodule', 'add', createRepository().path, 'second lib')
    expect(await commit(task)).toMatchObject({ kind: 'committed' })
    task.work.write({ 'lib/lib.txt': 'edited\n' })
    expect(await commit(task)).toEqual(refusal('lib has uncommitted changes'))
    task.work.git('-C', 'lib', 'commit', '-am', 'Edit')
    expect(await commit(task)).toEqual(refusal('never pushed'))
  })
})
