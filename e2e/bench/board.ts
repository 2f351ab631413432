import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { card } from '../fixtures/board.ts'
import { median, memoryMiB, paintedAfter, repeat, using } from './app.ts'
import { withWorkspace } from './seed.ts'

/** The floor: a sandboxed window of the same size, with one line of text and no menu. */
function bareElectron(root) {
  const entry = join(root, 'bare.cjs')
  writeFileSync(join(root, 'bare.html'), '<p elementtiming="first">Forge</p>')
  writeFileSync(
    entry,
    `const { app, BrowserWindow, Menu } = require('electron')
     Menu.setApplicationMenu(null)
     app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 }).loadFile(__dirname + '/bare.html'))`,
  )
  return entry
}

/** Forge and the floor by turns, after one start of each that fills the caches. */
async function againstBare({ env, root }, quietMs, measure) {
  const pair = async () => [
    await using(env, measure, { quietMs }),
    await using(env, measure, { quietMs, entry: bareElectron(root) }),
  ]
  await pair()
  const pairs = await repeat(pair, 9)
  return { value: median(pairs.map(([forge]) => forge)), floor: median(pairs.map(([, bare]) => bare)) }
}

async function firstPaint({ page, startedAt }) {
  const paintedAt = await page.evaluate(
    () =>
      new Promise((resolve) => {
        const observer = new PerformanceObserver((list) =>
          resolve(performance.timeOrigin + list.getEntries()[0].renderTime),
        )
        observer.observe({ type: 'element', buffered: true })
      }),
  )
  return paintedAt - startedAt
}

/** Carries the second card above the first, which changes the order of the longest column. */
async function drag({ page }) {
  const [top, second] = await page
    .locator('[data-task]')
    .evaluateAll((cards) => cards.map((each) => each.dataset.task))
  const [to, from] = [await card(page, top).boundingBox(), await card(page, second).boundingBox()]
  await page.mouse.move(from.x + 40, from.y + 30)
  await page.mouse.down()
  const lift = await paintedAfter(page, 'mousemove', '.cursor-grabbing', () =>
    page.mouse.move(from.x + 40, from.y + 18),
  )
  await page.mouse.move(to.x + 40, to.y + 8, { steps: 6 })
  await pause(200)
  const drop = await paintedAfter(page, 'mouseup', `[data-index="0"] [data-task="${second}"]`, () =>
    page.mouse.up(),
  )
  await pause(300)
  return Math.max(lift, drop)
}

const withTasks = (count, measure) => withWorkspace({ fill: ({ addTasks }) => addTasks(count) }, measure)

export const launch = () =>
  withTasks(5000, async (workspace) => ({ launch: await againstBare(workspace, 2000, firstPaint) }))

export const memory = () =>
  withTasks(1000, async (workspace) => ({
    memory: await againstBare(workspace, 4000, async (app) => memoryMiB(await app.pids())),
  }))

export const dragging = () =>
  withTasks(5000, ({ env }) =>
    using(env, async (app) => ({ drag: { value: median(await repeat(() => drag(app), 9)) } }), {
      quietMs: 2500,
    }),
  )
