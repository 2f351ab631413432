import { runCli } from '../../fixtures/launch.ts'
import { inFolder } from '../../fixtures/repository.ts'
import { connectMcp, eventually } from '../app.ts'
import { pathOf } from './data.ts'

/** Each command is timed with the start of its own process. */
export function timedCli(time, env, cwd) {
  const options = { env, cwd, reject: true, maxBuffer: 2 ** 30 }
  return async (name, args = [], input = '') =>
    (await time(`forge ${name}`, () => runCli([...name.split(' '), ...args], { ...options, input }))).stdout
}

export function timedTool(time, client) {
  return async (name, given = {}) => {
    const result = await time(name, () => client.callTool({ name, arguments: given }))
    if (result.isError) throw new Error(JSON.stringify(result))
  }
}

export async function commands({ time, call, env, repository, projectId }, size) {
  const cli = timedCli(time, env, repository.path)
  await cli('project add', ['.'])
  await cli('task list', ['--json'])
  const rows = (await cli('export')).split('\r\n').slice(0, 1000 * size + 1)
  await cli('import --preview', ['-'], rows.join('\r\n'))
  await cli('import', ['-'], rows.join('\r\n').replaceAll('Größe', 'Weight').replaceAll(',done,', ',todo,'))
  await cli('autopilot status')
  const { number: added } = JSON.parse(await cli('task add', ['One more', '--json']))
  await cli('task edit', [String(added), '--goal', 'Changed'])
  for (const name of ['show', 'cancel', 'restore']) await cli(`task ${name}`, [String(added)])

  const { id: taskId, number } = await call('task.create', { projectId, title: 'By hand', mode: 'manual' })
  const task = (name, ...args) => cli(`task ${name}`, [String(number), ...args])
  const reach = (status) => call('task.wait', { taskId, status })
  const until = (test) => eventually(async () => test(await call('task.get', { taskId })))
  await time('A start with no spare', () =>
    call('task.start', { taskId }).then(() => until((is) => is.worktree)),
  )
  inFolder((await call('task.get', { taskId })).worktree).write({ [pathOf(3)]: 'changed\n' })
  await task('diff')
  const { candidate: commit } = await time('Its capture', () =>
    call('task.ready', { taskId }).then(() => reach('review')),
  )
  await task('wait', '--status', 'review')
  await task('log')
  await time('Disk use in Settings', () => call('storage.list', {}))
  await time('Its landing', () => call('review.approve', { taskId, commit }).then(() => reach('done')))
  await until((is) => !is.worktree)
}

/** The tools that a client outside a Run has, over one connection. */
export async function tools({ time, env, repository }) {
  const client = await connectMcp(env, repository.path)
  const tool = timedTool(time, client)
  for (const [kind, id] of Object.entries({ feature: 'f0', workflow: 'w0' })) {
    await tool(`get_${kind}`, { id })
    await tool(`add_${kind}`, { id: 'new', name: 'New', parent_id: id })
    await tool(`update_${kind}`, { id, description: 'Changed' })
    await tool(`delete_${kind}`, { id: 'new' })
    await tool(`search_${kind}s`, { query: 'refund a coupon' })
  }
  await tool('write_memory', { name: 'scope', text: 'Refunds.' })
  await tool('list_memories')
  await tool('read_memory', { name: 'scope' })
  await tool('get_task', { number: 7 })
  await tool('propose_task', { title: 'Later' })
  await client.close()
}
