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

async function openAndScroll({ page }) {
  const browser = page.context().browser()
  await browser.startTracing(page, { categories: ['toplevel'] })
  const { x, y } = await card(page, 1).boundingBox()
  const diff = await paintedAfter(page, 'click', '[data-line]', () => page.mouse.click(x + 40, y + 30))
  await page.mouse.move(750, 500)
  for (let turn = 0; turn < 60; turn++) {
    await page.mouse.wheel(0, turn % 10 === 9 ? 40_000 : 400)
    await pause(50)
  }
  const stall = longestTask(await browser.stopTracing())
  await page.keyboard.press('Escape')
  await card(page, 1).waitFor()
  return { diff, stall }
}

export const largeDiff = () =>
  withWorkspace({ files: version(1), fill }, async ({ env }) => {
    const runs = await repeat(() => using(env, openAndScroll, { quietMs: 3000 }))
    return {
      diff: { value: median(runs.map((run) => run.diff)) },
      'diff-stall': { value: median(runs.map((run) => run.stall)) },
    }
  })
