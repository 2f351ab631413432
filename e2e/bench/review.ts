import { setTimeout as pause } from 'node:timers/promises'
import { card } from '../fixtures/board.ts'
import { inFolder } from '../fixtures/repository.ts'
import { median, paintedAfter, repeat, using } from './app.ts'
import { sourceFiles, withWorkspace } from './seed.ts'

/** Fifty lines out and fifty in, in each of 500 files. */
const version = (number) => sourceFiles(500, 50, number)

async function fill({ call, projectId }) {
  const { id: taskId } = await call('task.create', {
    projectId,
    title: 'Large change',
    mode: 'manual',
    start: true,
  })
  while (!(await call('task.get', { taskId })).worktree) await pause(50)
  inFolder((await call('task.get', { taskId })).worktree).write(version(2))
  await call('task.ready', { taskId })
  await call('task.wait', { taskId, status: 'review' })
}

/** In Chromium's trace, since a page is told only of tasks of 50 ms and more. */
function longestTask(trace) {
  const { traceEvents } = JSON.parse(trace)
  const { pid, tid } = traceEvents.find(({ args }) => args?.name === 'CrRendererMain')
  const tasks = traceEvents.filter((event) => event.pid === pid && event.tid === tid && event.dur)
  return Math.max(...tasks.map(({ dur }) => dur)) / 1000
}

async function open({ page }) {
  const { x, y } = await card(page, 1).boundingBox()
  return paintedAfter(page, 'click', '[data-line]', () => page.mouse.click(x + 40, y + 30))
}

async function openAndScroll({ page }) {
  const browser = page.context().browser()
  await browser.startTracing(page, { categories: ['toplevel'] })
  await open({ page })
  await page.mouse.move(750, 500)
  for (let turn = 0; turn < 60; turn++) {
    await page.mouse.wheel(0, turn % 10 === 9 ? 40_000 : 400)
    await pause(50)
  }
  return longestTask(await browser.stopTracing())
}

/** Each run is a first open, in an app that starts on the board. */
function measuring(name, measure) {
  async function andLeave(app) {
    const value = await measure(app)
    await app.page.keyboard.press('Escape')
    await card(app.page, 1).waitFor()
    return value
  }
  return () =>
    withWorkspace({ files: version(1), fill }, async ({ env }) => ({
      [name]: { value: median(await repeat(() => using(env, andLeave, { quietMs: 3000 }))) },
    }))
}

export const opening = measuring('diff', open)
export const scrolling = measuring('diff-stall', openAndScroll)
