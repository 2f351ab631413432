import { existsSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startGitHub } from '../../e2e/fixtures/github.ts'
import { say, write } from '../../e2e/fixtures/model.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'
import { loginEnvironment } from '../processes/environment.ts'
import { get } from '../store/rows.ts'
import { transaction } from '../store/store.ts'
import { createTask } from '../tasks/edit.ts'
import { listOpenIssues } from './issues.ts'
import { tokenFor } from './token.ts'

async function open({ files = { 'a.txt': 'one\n' }, settings = {}, agents = [] } = {}) {
  const github = await startGitHub()
  onTestFinished(github.stop)
  Object.assign(process.env, github.env)
  const forge = await openWorkspace({ agents })
  const project = await forge.addProject(files, { landing: 'pull_request', ...settings })
  const remote = github.host(project)
  /** Has Forge look at GitHub, and gives what the task then waits for. */
  const look = async (task) => {
    await task.act('github.refresh')
    return (await task.settled()).facts.published?.waitsFor
  }
  const publish = async (title = 'Add b', written = { 'b.txt': 'b\n' }, input = {}) => {
    const task = await project.byHand(title, written, input)
    await task.approve()
    await task.settled()
    return task
  }
  const merge = async (task, input = {}) =>
    task.act('github.merge', { commit: (await task.detail()).candidate, ...input })
  const inbox = async () => (await forge.call('inbox')).length
  return { github, forge, project, remote, look, publish, merge, inbox }
}

test('a task goes from the fetched base to a merged pull request, and the checkout is never touched', async () => {
  const template = '## Summary\n\n## Checklist\n- [ ] Docs\n\n## Testing\n'
  const { github, forge, project, remote, look, merge, inbox } = await open({
    files: { '.github/PULL_REQUEST_TEMPLATE.md': template },
    settings: { checks: [check('unit', 'true')] },
  })
  const local = project.git('rev-parse', 'main')
  remote.commit('main', { 'news.txt': 'news\n' })
  const written = { 'b.txt': 'b\n', '.github/PULL_REQUEST_TEMPLATE.md': 'Mine\n' }
  const task = await project.byHand('Add b', written, { goal: 'Shops need a b.' })
  const next = await project.start('Use b', [], { mode: 'manual', after: [task.number] })
  expect((await task.files()).read('news.txt')).toBe('news\n')
  expect((await task.card()).size.files).toBe(2)
  await task.approve()
  await task.reaches('review')
  const { candidate } = await task.detail()
  expect(github.head(1)).toBe(candidate)
  expect(github.pulls).toMatchObject([{ title: 'Add b', base: 'main' }])
  expect(github.pulls[0].body).toBe(
    '## Summary\n\nShops need a b.\n\n## Checklist\n- [ ] Docs\n\n## Testing\n\n- Local check unit: passed',
  )

  github.setCi(local, 'success')
  github.setCi(candidate, 'skipped', { name: 'deploy' })
  expect(await look(task)).toBe('first_check')
  await expect(merge(task)).rejects.toThrow('CI is not green')
  for (const name of ['lint', 'types']) github.setCi(candidate, 'success', { name })
  github.setCi(candidate, 'pending')
  github.setStatus(candidate, 'coverage', 'failure')
  github.setStatus(candidate, 'coverage', 'success')
  expect(await look(task)).toBe('ci')
  expect(await inbox()).toBe(0)
  github.requests.length = 0
  await look(task)
  expect(new Set(github.requests.map(({ status }) => status))).toEqual(new Set([304]))

  github.setCi(candidate, 'success')
  await forge.restart()
  await forge.until(async () => (await inbox()) === 1)
  expect(await forge.asScript('github.merge', { taskId: task.id, commit: candidate })).toMatchObject({
    ok: false,
  })
  await merge(task)
  expect((await task.reaches('done')).landedCommit).toBe(remote.tip('main'))
  expect((await task.detail()).authority).toEqual({ by: 'person', override: null })
  expect((await next.files()).read('b.txt')).toBe('b\n')
  expect([project.git('rev-parse', 'main'), project.git('status', '--porcelain')]).toEqual([local, ''])
})

test('red CI goes to the agent three times, and a fix needs a new approval', async () => {
  const { github, forge, project, look, merge, inbox } = await open({ agents: ['claude'] })
  const turns = [0, 1, 2, 3].flatMap((at) => [write(`try${at}.txt`, 'x\n'), say('Done.')])
  const task = await project.start('Add b', turns)
  await task.approve()
  await task.reaches('review')
  const log = `${'noise\n'.repeat(20_000)}2025-01-01T00:00:00.0Z ##[error]expected 2\nCleaning up`
  for (const attempt of [1, 2, 3]) {
    const red = github.head(1)
    github.setCi(red, 'failure', { log })
    expect(await look(task)).toBe('first_check')
    expect((await task.detail()).pullRequest.fixes).toHaveLength(attempt)
    expect(github.head(1)).not.toBe(red)
    expect(await inbox()).toBe(0)
  }
  const told = (await task.activity()).findLast(({ type }) => type === 'message').text
  expect(told).toMatch(/noise\n##\[error\]expected 2$/)
  expect(told.length).toBeLessThan(51_000)
  expect(forge.model.requests.at(-1).text).toContain('expected 2')
  const downloads = github.requests.filter(({ route }) => route === 'log')
  expect(downloads.map(({ authorization }) => authorization)).toEqual([undefined, undefined, undefined])

  github.setCi(github.head(1), 'failure', { log })
  await look(task)
  expect((await task.decision()).why).toBe('The agent has tried 3 fixes.')
  await task.answer('Leave it for now')
  github.setCi(github.head(1), 'success')
  expect(await look(task)).toBe('approval')
  await expect(merge(task)).rejects.toThrow('first')
  await task.approve()
  await task.settled()
  expect(await look(task)).toBe('merge')
  expect(github.pulls).toHaveLength(1)
})

test('an agent reviewer’s approval merges on green CI, and a fix is reviewed again first', async () => {
  const { github, forge, project, look } = await open({ agents: ['claude'] })
  const approval = () => say('{"verdict": "approve", "summary": "Fine.", "findings": []}')
  forge.model.scriptFor("You are reviewing another agent's work", approval(), approval(), approval())
  const steps = [write('b.txt', 'b\n'), say('Done.'), write('c.txt', 'c\n'), say('Fixed.')]
  const task = await project.start('Add b', steps, { involvement: 'autonomous' })
  const approved = () => forge.until(async () => (await task.card()).facts.published?.approved)
  await approved()
  expect(await look(task)).toBe('first_check')
  github.setCi(github.head(1), 'failure')
  await look(task)
  github.setCi(github.head(1), 'success')
  await look(task)
  await approved()
  await look(task)
  await task.reaches('done')
  expect(await task.detail()).toMatchObject({
    authority: { by: 'agent' },
    pullRequest: { fixes: [{ outcome: 'fixed' }] },
  })

  const recalled = await project.byHand('Add d', { 'd.txt': 'd\n' }, { involvement: 'autonomous' })
  await forge.until(async () => (await recalled.card()).facts.published?.approved)
  await recalled.act('task.edit', { involvement: 'standard' })
  github.setCi(github.head(2), 'success')
  expect(await look(recalled)).toBe('approval')
})

test('a fix that changes a workflow is not pushed unapproved, and comments reach the agent as quotes', async () => {
  const { github, forge, project, look } = await open({ agents: ['claude'] })
  const steps = [
    write('b.txt', 'b\n'),
    say('Done.'),
    write('.github/workflows/ci.yml', 'on: []\n'),
    say('Fixed.'),
  ]
  const task = await project.start('Add b', steps)
  await task.approve()
  await task.settled()
  const red = github.head(1)
  github.setStatus(red, 'jenkins', 'error', 'The build broke')
  expect(await look(task)).toBe('approval')
  expect(github.head(1)).toBe(red)

  github.comment(1, 'review', 'ann', '')
  github.comment(1, 'line', 'ann', 'Rename this.\nNow.', { path: 'b.txt', line: 1 })
  for (const body of ['One', 'Two', 'Three']) github.comment(1, 'general', 'bob', body)
  const [first] = await task.act('github.comments')
  await task.act('github.sendComments', { comments: [first] })
  await task.settled()
  expect(forge.model.requests.at(-1).text).toContain('ann on b.txt:1:\n> Rename this.\n> Now.')
  expect((await task.act('github.comments')).map(({ sent }) => sent)).toEqual([true, false, false, false])
})

test('a retry opens no second pull request, and no failure passes for success', async () => {
  const { github, forge, project, look, publish, merge, inbox } = await open()
  github.failOnce(/POST .*pulls/, 422, { message: 'Validation Failed' })
  const task = await publish()
  expect((await task.decision()).why).toContain('Validation Failed')
  github.failOnce(/POST .*pulls/, 502, { afterActing: true })
  await task.answer('Retry')
  expect((await task.decision()).why).toContain('502')
  await forge.call('project.update', { projectId: project.projectId, settings: { landing: 'local' } })
  await task.answer('Retry')
  await task.reaches('review')
  expect(github.pulls).toHaveLength(1)
  expect(existsSync(join(project.path, 'b.txt'))).toBe(false)

  github.setCi(github.head(1), 'success')
  expect(await look(task)).toBe('merge')
  for (const [status, more, waitsFor, text] of [
    [401, {}, 'access', 'does not accept the token'],
    [403, {}, 'access', 'may not do this'],
    [403, { headers: { 'retry-after': '60' } }, 'github', 'limits'],
    [503, {}, 'github', '503'],
  ]) {
    github.failOnce(/check-runs/, status, more)
    expect(await look(task)).toBe(waitsFor)
    expect((await task.detail()).pullRequest.trouble.message).toContain(text)
    expect(await inbox()).toBe(waitsFor === 'access' ? 1 : 0)
  }
  expect(await look(task)).toBe('merge')
  github.setCi(github.head(1), 'pending')
  await merge(task)
  expect((await task.decision()).why).toContain('CI is not green')
  await task.answer('Not now')
  await look(task)
  await merge(task, { override: 'The runners are down' })
  await task.reaches('done')
  expect((await task.detail()).authority.override).toBe('The runners are down')
})

test('what others push is taken in and reviewed, and never overwritten or merged unseen', async () => {
  const { github, remote, look, publish, merge } = await open({ settings: { requireCi: false } })
  const task = await publish()
  const { branch } = await task.detail()
  const theirs = remote.commit(branch, { 'c.txt': 'c\n' })
  await merge(task)
  expect((await task.decision()).why).toContain('Head branch was modified')
  await task.answer('Not now')
  expect(await look(task)).toBe('approval')
  expect((await task.detail()).candidate).toBe(theirs)

  const files = await task.files()
  files.write({ 'b.txt': 'mine\n' })
  await task.act('review.look')
  const again = remote.commit(branch, { 'b.txt': 'theirs\n' })
  await task.approve()
  expect((await task.decision()).title).toBe('Conflicts with what others pushed')
  expect(github.head(1)).toBe(again)
  await task.answer('Fix it by hand')
  files.write({ 'b.txt': 'both\n' })
  await task.act('task.ready')
  await task.approve()
  await task.reaches('review')
  expect(remote.git('log', '--format=%H', branch)).toContain(again)
  expect(remote.git('show', `${branch}:b.txt`)).toBe('both')
})

test('a copied secret that was once committed is in no pushed commit, and a taken name is left alone', async () => {
  const { github, project, remote } = await open({
    settings: { copyFiles: ['.env'] },
    files: { '.gitignore': '.env\n' },
  })
  project.write({ '.env': 'KEY=1\n' })
  remote.git('branch', 'forge/1-add-b', 'main')
  const theirs = remote.commit('forge/1-add-b', { 'other.txt': 'x\n' })
  const task = await project.start('Add b', [], { mode: 'manual' })
  const files = await task.files()
  files.git('add', '-f', '.env')
  files.commit({ 'b.txt': 'b\n' })
  files.git('rm', '--cached', '.env')
  for (const name of ['c.txt', 'd.txt']) {
    files.commit({ [name]: 'x\n' })
    await task.act(name === 'c.txt' ? 'task.ready' : 'review.look')
    await task.approve()
    await task.reaches('review')
  }
  expect(remote.git('ls-tree', '--name-only', github.head(1))).toBe('.gitignore\nb.txt\nc.txt\nd.txt')
  expect(remote.git('log', '--all', '--', '.env')).toBe('')
  expect(remote.tip('forge/1-add-b')).toBe(theirs)
})

test('auto-merge and the queue name the approved commit, and end when it is no longer wanted', async () => {
  const { github, forge, look, publish, merge } = await open()
  const task = await publish()
  const [pull] = github.pulls
  github.setCi(github.head(1), 'pending')
  await look(task)
  await merge(task, { auto: true })
  await task.settled()
  expect([await look(task), pull.autoMerge]).toEqual(['auto', (await task.detail()).candidate])
  ;(await task.files()).write({ 'c.txt': 'c\n' })
  await task.act('review.look')
  await forge.until(async () => (await task.notes()).includes('Turned auto-merge off'))

  // Somebody turns it on again on GitHub.
  pull.autoMerge = github.head(1)
  await task.approve()
  await task.settled()
  expect(pull.autoMerge).toBe(false)
  github.rules.mergeQueue = true
  github.setCi(github.head(1), 'success')
  await look(task)
  await merge(task)
  await task.settled()
  expect([await look(task), pull.queued]).toEqual(['queue', (await task.detail()).candidate])
  await task.act('task.cancel')
  await forge.until(async () => (await task.notes()).includes('Left the merge queue'))
  expect([pull.queued, pull.state]).toEqual([false, 'open'])
  expect(await task.notes()).toContain('Pull request #1 stays open, and Forge will not merge it')
})

test('a close and a merge on GitHub are recorded as external, and later work is kept', async () => {
  const { github, look, publish } = await open()
  const task = await publish()
  github.close(1)
  await look(task)
  expect((await task.decision()).title).toBe('Pull request #1 was closed on GitHub')
  await task.answer('Review it again')
  await task.approve()
  await task.settled()
  const files = await task.files()
  files.write({ 'later.txt': 'later\n' })
  await task.act('review.look')
  await task.settled()
  const merged = github.merge(2)
  await look(task)
  expect((await task.reaches('done')).landedCommit).toBe(merged)
  expect((await task.detail()).authority.by).toBe('external')
  expect(files.read('later.txt')).toBe('later\n')
})

test('a push alone is done when the base has the work or the person says so, and works offline', async () => {
  const { github, project, remote, look, publish } = await open({ settings: { landing: 'push' } })
  const [found, said] = [await publish(), await publish('Add c', { 'c.txt': 'c\n' })]
  expect(await look(found)).toBe('base')
  const squashed = remote.commit('main', { 'b.txt': 'b\n' })
  remote.commit('main', { 'z.txt': 'z\n' })
  await look(found)
  expect((await found.reaches('done')).landedCommit).toBe(squashed)
  renameSync(remote.path, `${remote.path}.gone`)
  await said.act('github.markMerged')
  await said.reaches('done')
  const offline = await project.start('Offline', [], { mode: 'manual' })
  expect((await offline.files()).read('z.txt')).toBe('z\n')
  expect((await offline.notes())[0]).toContain('as it was last fetched')
  expect(github.requests).toEqual([])
})

test('a local project contacts the remote only for a task that asks, and checks run before the push', async () => {
  const { github, forge, project, remote, publish } = await open({ settings: { landing: 'local' } })
  await (await publish()).reaches('done')
  expect([project.git('for-each-ref', 'refs/remotes'), remote.git('branch')]).toEqual(['', '* main'])
  const pushed = await publish('Add c', { 'c.txt': 'c\n' }, { push: true })
  await pushed.reaches('done')
  expect([project.read('c.txt'), remote.git('show', 'forge/2-add-c:c.txt')]).toEqual(['c\n', 'c'])
  expect(github.requests).toEqual([])

  const task = await project.byHand('Add d', { 'd.txt': 'd\n' }, { openPr: true })
  await forge.call('project.update', {
    projectId: project.projectId,
    settings: { checks: [check('unit', 'false')] },
  })
  await task.approve()
  await task.answer('Review it anyway')
  expect(remote.git('branch')).not.toContain('add-d')
  await expect(task.approve()).rejects.toThrow('give a reason')
  await task.approve({ override: 'It is flaky' })
  await task.settled()
  expect(github.pulls).toHaveLength(1)
})

test('Forge proposes a way of landing, lists issues, and gives a token only to its host', async () => {
  const { github, forge, project, remote } = await open({ settings: { landing: 'local' } })
  const propose = () => forge.call('github.propose', { path: project.path, remote: 'origin', branch: 'main' })
  expect(await propose()).toMatchObject({ landing: 'local', requireCi: false })
  github.rules.protected = true
  github.setCi(remote.tip('main'), 'success')
  expect(await propose()).toMatchObject({ landing: 'pull_request', requireCi: true })
  github.issues.push(...[1, 2, 3].map((number) => ({ number, title: `Bug ${number}`, labels: ['bug'] })))
  github.pulls.push({ title: 'A pull request' })
  const issues = await listOpenIssues(get('projects', project.projectId))
  expect(issues.map(({ number, labels }) => [number, ...labels])).toEqual([
    [1, 'bug'],
    [2, 'bug'],
    [3, 'bug'],
  ])
  const stored = get('projects', project.projectId)
  project.git('remote', 'add', 'backup', project.path)
  await expect(
    listOpenIssues({ ...stored, settings: { ...stored.settings, remote: 'backup' } }),
  ).rejects.toThrow('backup is not on GitHub. Choose one that is under Remote')

  // As gh does, this one answers with the Enterprise variable for any host.
  const gh = join(process.env.HOME, '..', 'bin', 'gh')
  const script = '[ "$3" = --hostname=127.0.0.1:2 ] && echo from-gh || echo "$GH_ENTERPRISE_TOKEN"'
  writeFileSync(gh, `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  onTestFinished(() => rmSync(gh))
  Object.assign(process.env, { GH_HOST: '127.0.0.1:1', GH_TOKEN: 'cloud', MINE: 'saved' })
  await loginEnvironment({ refresh: true })
  await forge.call('github.setToken', { host: '127.0.0.1:3', token: '$MINE' })
  const hosts = ['github.com', '127.0.0.1:1', '127.0.0.1:2', '127.0.0.1:3', '127.0.0.1:4']
  expect(await Promise.all(hosts.map(tokenFor))).toEqual([
    'cloud',
    'loopback-token',
    'from-gh',
    'saved',
    null,
  ])
  github.requests.length = 0
  expect((await propose()).reason).toContain('opens no pull request')
  expect(github.requests).toEqual([])
})

test('a late child makes its parent’s approval stale, and one that outlives it is moved onto the base', async () => {
  const { github, forge, project, remote, look } = await open()
  const parent = await project.start('Parent', [], { mode: 'manual' })
  await parent.reaches('working')
  const child = async (title, written) => {
    const draft = { title, mode: 'manual', start: true, parentId: parent.id } as const
    const task = forge.taskNamed(transaction(() => createTask(project.projectId, draft)))
    await task.reaches('working')
    ;(await task.files()).write(written)
    await task.act('task.ready')
    await task.settled()
    return task
  }
  const early = await child('Early', { 'a.txt': 'two\n' })
  await early.approve()
  await early.reaches('done')
  const next = await child('Next', { 'b.txt': 'b\n' })
  const late = await child('Late', { 'a.txt': 'three\n' })
  await parent.act('task.ready')
  await parent.approve()
  await parent.settled()
  await next.approve()
  await next.reaches('done')
  expect((await parent.reaches('review')).facts.published.waitsFor).toBe('approval')
  await parent.approve()
  await parent.settled()
  github.merge(1)
  remote.commit('main', { 'news.txt': 'news\n' })
  await look(parent)

  await late.approve()
  expect((await late.reaches('review')).size.files).toBe(1)
  await late.approve()
  await late.reaches('review')
  expect(remote.git('rev-parse', `${github.head(2)}^`)).toBe(remote.tip('main'))
  expect(remote.git('diff', '--name-only', 'main', github.head(2))).toBe('a.txt')
})
