import { setTimeout as pause } from 'node:timers/promises'
import { callThrough, endApp, launchApp } from '../../fixtures/launch.ts'
import { eventually, now } from '../app.ts'
import { withWorkspace } from '../seed.ts'
import { count, filesOf, fill } from './data.ts'
import { screens } from './screens.ts'
import { commands, tools } from './scripts.ts'

/** In a small project, so that the figures are Forge's and not those of the checkout. */
async function agents({ time, call }, size) {
  const projectId = (await call('overview', {})).projects.at(-1).id
  const start = async (does) =>
    (await call('task.create', { projectId, title: does, goal: `does: ${does}`, start: true })).id
  await time('A line of 10 or 100 MB', async () =>
    call('task.wait', { taskId: await start(`flood ${10 * size}`), status: 'needs_you' }),
  )
  await time('2 or 20 starts at once', async () => {
    const ids = await Promise.all(count(2 * size).map(() => start('wait')))
    await eventually(async () => (await call('cards', { ids })).every(({ facts }) => facts.turnRunning))
  })
}

async function measure(workspace, size, rows) {
  const app = await launchApp(workspace.env)
  /** Notes the time that `work` gives, and the main process's longest stall meanwhile. */
  async function report(name, work) {
    await app.evaluate(() => {
      globalThis.delay = process.getBuiltinModule('perf_hooks').monitorEventLoopDelay({ resolution: 1 })
      globalThis.delay.enable()
    })
    await pause(100)
    const took = await work()
    const stall = await app.evaluate(() => (globalThis.delay.disable(), globalThis.delay.max / 1e6))
    rows.set(name, [...(rows.get(name) ?? []), took, stall])
  }
  async function time(name, work) {
    let result
    await report(name, async () => {
      const startedAt = now()
      result = await work()
      return now() - startedAt
    })
    return result
  }
  try {
    const page = await app.firstWindow()
    await page.locator('[data-task]').first().waitFor()
    // What a launch sets going in the background is over by then.
    await pause(2000 + 1000 * size)
    const bench = { ...workspace, page, report, time, call: (...call) => callThrough(page, ...call) }
    for (const part of [commands, screens, tools, agents]) await part(bench, size)
  } finally {
    await endApp(app.process())
  }
}

/** Times the other screens, the CLI and MCP in the built app, at a usual size and at ten times that. */
export async function scale() {
  const rows = new Map()
  for (const size of [1, 10]) {
    const data = { files: filesOf(size), fill: (workspace) => fill(workspace, size) }
    await withWorkspace(data, (workspace) => measure(workspace, size, rows))
  }
  console.log(`${'ms'.padEnd(28)}   usual   stall    × 10   stall`)
  for (const [name, figures] of rows)
    console.log(name.padEnd(28) + figures.map((figure) => figure.toFixed().padStart(8)).join(''))
}
