import { expect, onTestFinished, test } from 'vitest'
import { contract } from '#shared/contract/index.ts'
import { DEFAULT_PROJECT_SETTINGS } from '#shared/project.ts'
import { createRepository } from '../../e2e/fixtures/repository.ts'
import { insert } from '../store/rows.ts'
import { closeStore, openStore, transaction } from '../store/store.ts'
import { createTask } from '../tasks/edit.ts'
import { commentHandlers, followComments, sendDraftComments } from './comments.ts'
import { diffHandlers } from './diffs.ts'

const LINES = Array.from({ length: 30 }, (_, line) => `line ${line + 1}\n`).join('')
const FIRST = LINES.replace('line 10\n', 'ten\n')

/** A task whose first candidate changes line 10 of a.txt. */
async function reviewing() {
  openStore(':memory:')
  onTestFinished(closeStore)
  const repo = createRepository({ 'a.txt': LINES, 'b.txt': 'a\nb\nc\n' })
  const project = insert('projects', {
    name: 'Shop',
    path: repo.path,
    baseBranch: 'main',
    settings: DEFAULT_PROJECT_SETTINGS,
  })
  const { id: taskId } = transaction(() =>
    createTask(project.id, contract['task.create'].input.parse({ projectId: project.id, title: 'Edit' })),
  )
  const call = async (method, input = {}) =>
    ({ ...commentHandlers, ...diffHandlers })[method]({ taskId, ...input })
  let candidate
  /** Commits the files as the next candidate. `meanwhile` runs before it is recorded. */
  const revise = async (files, meanwhile) => {
    const next = { commit: repo.commit(files), base: repo.git('merge-base', 'main', 'task') }
    const write = candidate && (await followComments(repo.path, taskId, candidate, next))
    await meanwhile?.()
    write?.()
    const size = { files: 1, added: 1, removed: 1, sensitive: [] }
    candidate = insert('candidates', {
      taskId,
      number: 1,
      tree: repo.git('rev-parse', 'HEAD^{tree}'),
      ...next,
      ...size,
    })
    return candidate
  }
  const comment = async (startLine, endLine, { body = 'Why?', ...place } = {}) => {
    const { id } = await call('comment.add', {
      commit: candidate.commit,
      path: 'a.txt',
      side: 'new',
      startLine,
      endLine,
      ...place,
    })
    await call('comment.edit', { commentId: id, body })
    return id
  }
  const moveBase = (files) => {
    repo.git('switch', 'main')
    repo.commit(files)
    repo.git('switch', 'task')
    repo.git('merge', '-X', 'ours', '--no-edit', 'main')
  }
  const places = async () =>
    (await call('comment.list'))
      .toSorted((a, b) => a.id - b.id)
      .map(
        ({ path, startLine, endLine, outdated }) =>
          `${path} ${startLine}-${endLine}${outdated ? ' outdated' : ''}`,
      )
  repo.git('switch', '-c', 'task')
  const first = await revise({ 'a.txt': FIRST })
  return { repo, taskId, first, call, revise, comment, moveBase, places }
}

test('comments follow their lines through a rename, and are outdated only if those lines change', async () => {
  const { repo, revise, comment, places } = await reviewing()
  for (const [start, end] of [
    [1, 2],
    [10, 10],
    [14, 15],
    [16, 17],
    [20, 20],
    [30, 30],
  ])
    await comment(start, end)
  await comment(3, 3, { path: 'b.txt' })
  repo.git('rm', 'a.txt', 'b.txt')
  const edited = FIRST.replace('ten', 'TEN')
    .replace('line 15\n', 'between\nline 15\nafter\n')
    .replace('line 20\n', '')
  await revise({ 'c.txt': `top\n${edited}` })

  expect(await places()).toEqual([
    'c.txt 2-3',
    'c.txt 11-11 outdated',
    'c.txt 15-17 outdated',
    'c.txt 19-20',
    'c.txt 22-22 outdated',
    'c.txt 32-32',
    'b.txt 3-3 outdated',
  ])
})

test('a comment on removed lines follows the base', async () => {
  const { revise, comment, moveBase, places } = await reviewing()
  await comment(10, 10, { side: 'old' })
  await revise({ 'a.txt': `${FIRST}end\n`.replace('line 5\n', '') })
  expect(await places()).toEqual(['a.txt 10-10'])
  moveBase({ 'a.txt': `one\ntwo\n${LINES}` })
  await revise({})
  expect(await places()).toEqual(['a.txt 12-12'])
})

test('a comment begun while a candidate is being recorded is not left on the wrong line unmarked', async () => {
  const { revise, comment, places } = await reviewing()
  await revise({ 'a.txt': `top\n${FIRST}` }, () => comment(10, 10))
  expect(await places()).toEqual(['a.txt 10-10 outdated'])
})

test('a deleted comment comes back as it was, or as outdated if a revision came between', async () => {
  const { taskId, call, revise, comment, places } = await reviewing()
  const commentId = await comment(10, 10)
  sendDraftComments(taskId)
  const before = await call('comment.list')
  await call('comment.delete', { commentId })
  expect(await places()).toEqual([])
  await call('comment.undelete', { commentId })
  expect(await call('comment.list')).toEqual(before)
  await expect(call('comment.undelete', { commentId })).rejects.toThrow('no longer')

  await call('comment.delete', { commentId })
  await revise({ 'a.txt': `top\n${FIRST}` })
  await call('comment.undelete', { commentId })
  expect(await places()).toEqual(['a.txt 10-10 outdated'])
})

test('drafts go to the agent once, with their lines, and are then fixed', async () => {
  const { taskId, call, comment } = await reviewing()
  const commentId = await comment(9, 10, { body: 'Use digits. ' })
  await comment(10, 10, { side: 'old', body: 'This was right.' })
  await comment(1, 1, { body: ' \n' })
  await expect(call('comment.resolve', { commentId, resolved: true })).rejects.toThrow('not been sent')

  expect(sendDraftComments(taskId)).toBe(
    'Comment 1 on a.txt, lines 9–10:\n> line 9\n> ten\n\nUse digits.\n\n' +
      'Comment 2 on a.txt, line 10, as numbered before your change:\n> line 10\n\nThis was right.\n\n' +
      'Answer each comment with the tool reply_to_comment, by its number.',
  )
  expect(sendDraftComments(taskId)).toBe('')
  await expect(call('comment.edit', { commentId, body: 'Other' })).rejects.toThrow('already has')
  await call('comment.resolve', { commentId, resolved: true })
  expect(await call('comment.list')).toMatchObject([{ state: 'resolved' }, { state: 'sent' }])
})

test('a comment needs real lines of the latest candidate', async () => {
  const { first, revise, comment } = await reviewing()
  await expect(comment(30, 31)).rejects.toThrow('a.txt has no lines 30–31')
  await expect(comment(5, 4)).rejects.toThrow('has no lines')
  await revise({ 'a.txt': LINES })
  await expect(comment(1, 1, { commit: first.commit })).rejects.toThrow('newer revision')
})

test("since a review, only the task's own changes show, although the base has moved", async () => {
  const { first, call, revise, moveBase } = await reviewing()
  const since = async ({ commit }) => {
    const { tree, conflicts } = await call('diff.replay', { reviewed: first.commit, commit })
    const files = await call('diff.files', { from: tree, to: commit })
    return { paths: files.map(({ path }) => path), conflicts }
  }
  moveBase({ 'b.txt': 'theirs\n', 'a.txt': `top\n${LINES}` })
  expect(await since(await revise({ 'c.txt': 'mine\n' }))).toEqual({ paths: ['c.txt'], conflicts: [] })
  moveBase({ 'a.txt': `top\n${LINES.replace('line 10\n', 'X\n')}` })
  expect(await since(await revise({}))).toEqual({ paths: ['a.txt', 'c.txt'], conflicts: ['a.txt'] })
})
