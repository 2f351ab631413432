import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { inFolder } from '../../fixtures/repository.ts'
import { connectMcp, eventually } from '../app.ts'
import { count } from './data.ts'
import { timedCli, timedTool } from './scripts.ts'

// These run in a small project, so that the figures are Forge's and not those of the checkout.
const smallProject = async (call) => (await call('overview', {})).projects.at(-1)

const working = (call, ids) =>
  eventually(async () => (await call('cards', { ids })).every(({ facts }) => facts.turnRunning))

/** The commands that steer an agent, and the tools that only a Run has. */
export async function steering({ time, call, env }) {
  const { id: projectId, path } = await smallProject(call)
  const cli = timedCli(time, env, path)
  const { id: taskId, number } = await call('task.create', { projectId, title: 'Steer', goal: 'does: wait' })
  const task = (name, ...args) => cli(`task ${name}`, [String(number), ...args])

  await task('start')
  await working(call, [taskId])
  await task('stop')
  const { worktree } = await call('task.get', { taskId })
  inFolder(worktree).write({ 'note.txt': 'A note\n' })
  inFolder(path, env).commit({ 'base.txt': 'Moved\n' })
  await task('update')
  await eventually(async () => (await call('cards', { ids: [taskId] }))[0].facts.step === null)
  await task('ready')
  const { candidate: commit } = await call('task.wait', { taskId, status: 'review' })
  const place = { path: 'note.txt', side: 'new', startLine: 1, endLine: 1 }
  const { id: commentId } = await call('comment.add', { taskId, commit, ...place })
  await call('comment.edit', { commentId, body: 'Why?' })
  await call('review.requestChanges', { taskId, commit, text: 'does: share' })
  const credential = join(env.HOME, 'credential')
  await eventually(() => existsSync(credential))
  await task('send', 'And then rest.')

  const FORGE_RUN = readFileSync(credential, 'utf8')
  const client = await connectMcp({ ...env, FORGE_RUN }, worktree)
  const tool = timedTool(time, client)
  await tool('reply_to_comment', { id: commentId, reply: 'Because.' })
  await tool('ask_user', { question: 'Which?' })
  await client.close()
  await call('task.cancel', { taskId })
}

export async function load({ time, call }, size) {
  const { id: projectId } = await smallProject(call)
  const start = async (does) =>
    (await call('task.create', { projectId, title: does, goal: `does: ${does}`, start: true })).id
  await time('A line of 10 or 100 MB', async () =>
    call('task.wait', { taskId: await start(`flood ${10 * size}`), status: 'needs_you' }),
  )
  await time('2 or 20 starts at once', async () =>
    working(call, await Promise.all(count(2 * size).map(() => start('wait')))),
  )
}
