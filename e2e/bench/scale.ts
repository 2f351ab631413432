import { monitorEventLoopDelay } from 'node:perf_hooks'
import { setTimeout as pause } from 'node:timers/promises'
import { get, insert } from '../../src-main/store/rows.ts'
import { inSlices } from '../../src-main/store/slices.ts'
import { runCli } from '../fixtures/launch.ts'
import { createRepository, inFolder } from '../fixtures/repository.ts'
import { now } from './app.ts'
import { phrase, withWorkspace } from './seed.ts'

const count = (length) => Array.from({ length }, (_, at) => at)

/** Unlike the budgets' data: long titles and goals, criteria, chains of dependencies, deep trees and folders. */
async function fill({ call, projectId }, size) {
  const goal = phrase(1, 60)
  const { id: _id, ...first } = get('tasks', (await call('task.add', { projectId, title: 'First', goal })).id)
  const commit = 'a'.repeat(40)
  await inSlices(count(5000 * size).slice(1), (at) => {
    // Most of a long-lived board is history.
    const doneAt = Date.now() - at * 600_000
    const old = at < 4000 * size && { status: 'done', doneAt, baseCommit: commit, landedCommit: commit }
    const title = `${phrase(at, 12)} – Größe ${at}`
    const { id: taskId } = insert('tasks', {
      ...first,
      ...old,
      key: `k${at}`,
      number: at + 1,
      position: at,
      title,
    })
    for (const text of [phrase(at, 6), phrase(at + 1, 6)]) insert('criteria', { taskId, text })
    if (at % 10 === 9) insert('dependencies', { taskId, afterId: taskId - 1 })
  })
  await inSlices(count(1000 * size), (at) => {
    const links = at > 0 ? { parentKey: `f${Math.floor((at - 1) / 3)}`, uses: ['f0', `f${at - 1}`] } : {}
    const fields = { name: phrase(at, 4), description: phrase(at, 30), files: [pathOf(at)], ...links }
    void call('entry.add', { projectId, kind: 'feature', key: `f${at}`, fields })
  })
  for (let more = 1; more < 5 * size; more++)
    await call('project.add', { path: createRepository().path, settings: { spare: false } })
}

const pathOf = (at) => `${String(at).padStart(6, '0').slice(0, 4).replaceAll(/./g, 'd$&/')}file ${at}.txt`

async function measure({ call, projectId, repository }, size, rows) {
  async function time(name, work) {
    await pause(200)
    const delay = monitorEventLoopDelay({ resolution: 1 })
    delay.enable()
    await pause(5)
    const startedAt = now()
    const result = await work()
    const took = now() - startedAt
    await pause(5)
    delay.disable()
    rows.set(name, [...(rows.get(name) ?? []), Math.round(took), Math.round(delay.max / 1e6)])
    return result
  }
  const project = { projectId }
  const window = (method, input = project) => time(method, () => call(method, input))
  const cli = (name, ...args) =>
    time(`forge ${name}`, () =>
      runCli([...name.split(' '), ...args], {
        env: process.env,
        cwd: repository.path,
        reject: true,
        maxBuffer: 2 ** 30,
      }),
    )
  const tool = async (name, args) => {
    const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } })}\n`
    const { stdout } = await time(`forge mcp: ${name}`, () =>
      runCli(['mcp'], { env: process.env, cwd: repository.path, input }),
    )
    if (!JSON.parse(stdout).result || JSON.parse(stdout).result.isError) throw new Error(stdout)
  }

  for (const read of [
    'overview',
    'inbox',
    'board',
    'graph',
    'board.features',
    'autopilot.choices',
    'memory.list',
    'project.health',
  ])
    await window(read)
  await time('board, filtered', () => call('board', { ...project, filter: 'größe refund 77' }))
  await window('insights', { ...project, days: 90 })
  await window('tree.outline', { ...project, kind: 'feature' })
  await window('entry.get', { ...project, kind: 'feature', key: 'f0' })
  await window('diagnostics.operations', { offset: 0, limit: 100 })
  const text = await window('export.tasks', { ...project, format: 'csv' })
  await window('import.preview', {
    ...project,
    source: {
      kind: 'text',
      name: 'tasks.csv',
      text: text
        .split('\r\n')
        .slice(0, 1000 * size)
        .join('\r\n'),
    },
  })
  await window('tree.export')
  await cli('task list', '--json')
  await cli('task show', '7')
  await cli('task add', 'One more')
  await tool('get_feature', { id: 'f0' })
  await tool('update_feature', { id: 'f1', description: 'Changed' })

  const task = await call('task.create', { ...project, title: 'By hand', mode: 'manual' })
  const taskId = task.id
  await time('A start with no spare', async () => {
    await call('task.start', { taskId })
    while (!(await call('task.get', { taskId })).worktree) await pause(20)
  })
  inFolder((await call('task.get', { taskId })).worktree).write({ [pathOf(3)]: 'changed\n' })
  const reach = (status) => call('task.wait', { taskId, status })
  const { candidate: commit } = await time('Its capture', () =>
    call('task.ready', { taskId }).then(() => reach('review')),
  )
  await time('Its landing', () => call('review.approve', { taskId, commit }).then(() => reach('done')))
  await window('storage.list', {})

  const small = (await call('overview', {})).projects.at(-1).id
  const instanceId = (await call('agent.list', {})).at(-1).id
  await time('A burst of twenty starts', () =>
    Promise.all(
      count(20).map(async (at) => {
        const { id } = await call('task.create', {
          projectId: small,
          title: `Burst ${at}`,
          goal: 'does: wait',
          instanceId,
          start: true,
        })
        while (!(await call('cards', { ids: [id] }))[0].facts.turnRunning) await pause(200)
      }),
    ),
  )
}

/** Times the core's side of the other screens, the CLI and MCP, at a usual size and at ten times that. */
export async function scale() {
  const rows = new Map()
  for (const size of [1, 10]) {
    const files = Object.fromEntries(count(20_000 * size).map((at) => [pathOf(at), `${at % 1000}\n`]))
    const fillAndMeasure = async (workspace) => {
      await fill(workspace, size)
      await pause(3000)
      await measure(workspace, size, rows)
    }
    await withWorkspace({ files, fill: fillAndMeasure }, () => {})
  }
  console.log(`${'ms'.padEnd(28)}   usual   stall    × 10   stall`)
  for (const [name, figures] of rows)
    console.log(name.padEnd(28) + figures.map((figure) => String(figure).padStart(8)).join(''))
}
