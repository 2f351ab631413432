import { setTimeout as pause } from 'node:timers/promises'
import { callThrough, endApp, launchApp, runCli } from '../../fixtures/launch.ts'
import { now } from '../app.ts'
import { withWorkspace } from '../seed.ts'
import { filesOf, fill } from './data.ts'
import { load, steering } from './runs.ts'
import { screens } from './screens.ts'
import { commands, timedCli, tools } from './scripts.ts'

async function measure(workspace, size, rows) {
  const app = await launchApp(workspace.env)
  const child = app.process()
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
    for (const part of [commands, screens, tools, steering, load]) await part(bench, size)
    const cli = timedCli(time, workspace.env, workspace.repository.path)
    await cli('open')
    await cli('feature new', ['Refund a coupon, which does: wait'])
    // With the agents of `load` still at work. No process is left to tell its stall.
    const startedAt = now()
    await runCli(['quit'], { env: workspace.env, reject: true })
    rows.set('forge quit', [...(rows.get('forge quit') ?? []), now() - startedAt, undefined])
  } finally {
    await endApp(child)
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
    console.log(name.padEnd(28) + figures.map((figure) => (figure?.toFixed() ?? '').padStart(8)).join(''))
}
