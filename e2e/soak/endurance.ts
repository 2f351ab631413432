import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { killProcessesIn, processesIn } from '../fixtures/app.ts'
import { callThrough, endApp, launchApp } from '../fixtures/launch.ts'
import { createRepository } from '../fixtures/repository.ts'
import { createSandbox } from '../fixtures/sandbox.ts'
import { scriptedAgent } from './scripted.ts'

const AGENTS = 10
/** So many keep one task for the whole run. The others land theirs after three turns and take a new one. */
const LIFERS = 3
const TURN_MS = 45_000
const SAMPLES = 60
/** The last third of the run may stand this far above the middle third. */
const LEVEL = 1.15
/** An agent and its shell each, and room for Electron, git and checks. Below it, the count follows the load. */
const MAX_PROCESSES = 2 * AGENTS + 15
/** History is meant to grow, so these are judged by what each turn adds. */
const HISTORY = ['databaseMb', 'logsMb']

const megabytes = (bytes) => Math.round(bytes / 10_485.76) / 100
const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]

function sizeOf(path) {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats?.isDirectory()) return stats?.size ?? 0
  return readdirSync(path).reduce((sum, name) => sum + sizeOf(join(path, name)), 0)
}

/** Names each figure that did not level off. */
function judge(samples) {
  const third = Math.floor(samples.length / 3)
  const [middle, last] = [samples.slice(third, -third), samples.slice(-third)]
  const names = Object.keys(samples[0]).filter((name) => !['minute', 'turns', 'landed'].includes(name))
  return names.flatMap((name) => {
    if (name === 'processes')
      return median(last.map(({ processes }) => processes)) <= MAX_PROCESSES
        ? []
        : ['Processes were left over']
    const [before, after] = [middle, last].map((part) =>
      HISTORY.includes(name)
        ? (part.at(-1)[name] - part[0][name]) / (part.at(-1).turns - part[0].turns)
        : median(part.map((sample) => sample[name])),
    )
    const line = `${name}${HISTORY.includes(name) ? ' per turn' : ''}: ${before.toPrecision(4)}, then ${after.toPrecision(4)}`
    console.log(line)
    return after <= before * LEVEL ? [] : [line]
  })
}

/** Keeps ten agents at work in the real app, and gives what did not level off. Linux only. */
export async function endure(minutes: number) {
  const sandbox = createSandbox()
  const data = (name) => join(sandbox.env.FORGE_HOME, name)
  const app = await launchApp(sandbox.env, '--js-flags=--expose-gc', '--enable-precise-memory-info')
  const page = await app.firstWindow()
  await page.waitForLoadState()
  const call = (method, input) => callThrough(page, method, input)
  const instanceId = await call('agent.save', scriptedAgent(TURN_MS))
  await call('settings.update', { maxAgents: AGENTS })
  const checks = [{ name: 'test', command: 'ls', timeLimitSeconds: 600, required: true, paths: [] }]
  const { path } = createRepository(undefined, { env: sandbox.env })
  const { id: projectId } = await call('project.add', { path, settings: { instanceId, checks } })
  const done = { turns: 0, landed: 0 }

  async function work(seat) {
    await pause((seat * TURN_MS) / AGENTS)
    for (;;) {
      const { id: taskId } = await call('task.create', { projectId, title: `Seat ${seat}`, start: true })
      for (let turn = 1; ; turn++) {
        if (turn % 3 === 2) {
          await pause(TURN_MS / 3)
          await call('task.stop', { taskId })
          await call('task.start', { taskId })
          done.turns++
        }
        const { candidate: commit } = await call('task.wait', { taskId, status: 'review' })
        done.turns++
        if (seat < LIFERS || turn < 3) await call('review.requestChanges', { taskId, commit, text: 'More.' })
        else {
          await call('review.approve', { taskId, commit })
          await call('task.wait', { taskId, status: 'done' })
          done.landed++
          break
        }
      }
    }
  }

  async function sample(minute) {
    const main = await app.evaluate(({ app: electron }) => {
      globalThis.gc()
      const window = electron.getAppMetrics().find(({ type }) => type === 'Tab')
      return { ...process.memoryUsage(), pid: process.pid, window: window.memory.workingSetSize * 1024 }
    })
    const windowHeap = await page.evaluate(() => (globalThis.gc(), performance.memory.usedJSHeapSize))
    return {
      minute,
      ...done,
      mainMb: megabytes(main.rss),
      mainHeapMb: megabytes(main.heapUsed),
      windowMb: megabytes(main.window),
      windowHeapMb: megabytes(windowHeap),
      handles: readdirSync(`/proc/${main.pid}/fd`).length,
      processes: processesIn(sandbox).length,
      walMb: megabytes(sizeOf(data('forge.db-wal'))),
      databaseMb: megabytes(sizeOf(data('forge.db'))),
      logsMb: megabytes(sizeOf(data('logs'))),
    }
  }

  /** The window shows the board and a streaming task by turns. */
  async function watch() {
    const [start, samples] = [Date.now(), []]
    for (let count = 1; count <= SAMPLES; count++) {
      const minute = (count * minutes) / SAMPLES
      await pause(start + minute * 60_000 - Date.now())
      samples.push(await sample(minute))
      console.log(JSON.stringify(samples.at(-1)))
      if (count % 2 === 0) await page.keyboard.press('Escape')
      else
        await page
          .getByText(`Seat ${count % LIFERS}`, { exact: true })
          .first()
          .dispatchEvent('click')
    }
    return samples
  }

  try {
    return judge(await Promise.race([watch(), ...Array.from({ length: AGENTS }, (_, seat) => work(seat))]))
  } finally {
    await endApp(app.process())
    killProcessesIn(sandbox)
    sandbox.remove()
  }
}
