import { spawn } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as pause } from 'node:timers/promises'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { chromium } from '@playwright/test'
import { listProcesses } from '../../src-main/processes/table.ts'
import { appCommand, callThrough, cliCommand, endApp } from '../fixtures/launch.ts'

export const RUNS = 5

export const now = () => performance.timeOrigin + performance.now()

export function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]
}

export const median = (values: number[]) => percentile(values, 0.5)

/** The results of one run after another. */
export async function repeat(measure, runs = RUNS) {
  const results = []
  for (let run = 0; run < runs; run++) results.push(await measure(run))
  return results
}

/**
 * Starts Forge, with `entry` another Electron app, or with `program` a packaged one.
 * The debugger attaches only after `quietMs`, so that it adds nothing to the start.
 */
export async function launch(env, { entry = '', program = '', quietMs = 0 } = {}) {
  const [electron, forge, ...flags] = appCommand('--remote-debugging-port=0')
  const startedAt = now()
  const child = spawn(program || electron, program ? flags : [entry || forge, ...flags], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  })
  const address = await new Promise<string>((resolve, reject) => {
    createInterface(child.stderr).on('line', (line) =>
      /ws:\/\/\S+/.exec(line)?.forEach((found) => resolve(found)),
    )
    child.on('exit', () => reject(new Error('The app ended as it started.')))
  })
  await pause(quietMs)
  const browser = await chromium.connectOverCDP(address)
  const [context] = browser.contexts()
  const page = context.pages()[0] ?? (await context.waitForEvent('page'))
  await page.waitForLoadState()
  page.setDefaultTimeout(120_000)
  return {
    page,
    startedAt,
    call: (method, input = {}) => callThrough(page, method, input),
    /** The app's own processes: agents and scripts carry Forge's mark, and are left out. */
    async pids() {
      const all = await listProcesses()
      const own = new Set([child.pid])
      for (const pid of own)
        for (const entry of all) if (entry.parent === pid && !entry.mark) own.add(entry.pid)
      return [...own]
    },
    async close() {
      await browser.close()
      await endApp(child)
    },
  }
}

export async function using(env, work, options = {}) {
  const app = await launch(env, options)
  try {
    return await work(app)
  } finally {
    await app.close()
  }
}

export async function connectMcp(env, cwd) {
  const [command, ...args] = cliCommand(env, 'mcp')
  const client = new Client({ name: 'bench', version: '1' })
  await client.connect(new StdioClientTransport({ command, args, env, cwd }))
  return client
}

export async function eventually(test) {
  while (!(await test())) await pause(50)
}

const sum = (values) => values.reduce((total, value) => total + value, 0)

export function memoryMiB(pids) {
  return (
    sum(
      pids.map((pid) =>
        Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1]),
      ),
    ) / 1024
  )
}

/** The processor time of every thread so far. */
export function cpuMs(pids) {
  const threads = pids.flatMap((pid) =>
    readdirSync(`/proc/${pid}/task`).map((thread) => `/proc/${pid}/task/${thread}/schedstat`),
  )
  return sum(threads.map((file) => parseInt(readFileSync(file, 'utf8')))) / 1e6
}

/**
 * Does `act`, and gives the time from its last event of the type to the end of the first frame in which
 * something matches the selector.
 */
export async function paintedAfter(page, eventType, selector, act) {
  await page.evaluate(
    ([type, wanted]) => {
      let from = 0
      const note = (event) => (from = event.timeStamp)
      addEventListener(type, note, true)
      window.painted = new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          if (!document.querySelector(wanted)) return
          observer.disconnect()
          removeEventListener(type, note, true)
          requestAnimationFrame(() => {
            void scheduler.postTask(() => resolve(performance.now() - from), { priority: 'user-blocking' })
          })
        })
        observer.observe(document.body, { subtree: true, childList: true, attributes: true })
      })
    },
    [eventType, selector],
  )
  await act()
  return page.evaluate(() => window.painted)
}
