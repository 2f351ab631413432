import { setTimeout as pause } from 'node:timers/promises'
import { db, run, transaction } from '../../src-main/store/store.ts'
import { card } from '../fixtures/board.ts'
import { cpuMs, median, now, paintedAfter, percentile, repeat, using } from './app.ts'
import { phrase, withWorkspace } from './seed.ts'

const WINDOW_MS = 4000

/** Runs `measure` while that many agents are in a turn. */
function withAgents(count, does, measure) {
  return withWorkspace({ fill: ({ addTasks }) => addTasks(count, `does: ${does}`) }, ({ env, projectId }) =>
    using(env, async (app) => {
      for (const { id: taskId } of await app.call('task.list', { projectId })) {
        await app.call('task.start', { taskId })
        while (!(await app.call('task.activity', { taskId })).some(({ source }) => source === 'claim'))
          await pause(100)
      }
      return measure(app)
    }),
  )
}

export const idle = () =>
  withAgents(5, 'wait', async (app) => {
    await pause(WINDOW_MS)
    const pids = await app.pids()
    const shares = await repeat(async () => {
      const [cpu, time] = [cpuMs(pids), now()]
      await pause(WINDOW_MS)
      return (100 * (cpuMs(pids) - cpu)) / (now() - time)
    })
    return { 'idle-cpu': { value: median(shares) } }
  })

/** Notes, after each frame, the age of every word that is new in it and of every key that it answers. */
function watchFrames() {
  const afterFrame = (work) =>
    requestAnimationFrame(() => void scheduler.postTask(work, { priority: 'user-blocking' }))
  const log = document.querySelector('[role=log]')
  let newest = Date.now()
  window.samples = { stream: [], typing: [] }
  new MutationObserver(() => {
    const sent = (log.textContent.slice(-6000).match(/(?<=at)\d{13}/g) ?? [])
      .map(Number)
      .filter((at) => at > newest)
    newest = Math.max(newest, ...sent)
    afterFrame(() => window.samples.stream.push(...sent.map((at) => Date.now() - at)))
  }).observe(log, { subtree: true, childList: true, characterData: true })
  addEventListener(
    'keydown',
    ({ timeStamp }) => afterFrame(() => window.samples.typing.push(performance.now() - timeStamp)),
    true,
  )
}

export const streaming = () =>
  withAgents(10, 'stream', async ({ page }) => {
    await card(page, 1).click()
    await page.getByRole('textbox', { name: 'Message' }).focus()
    await page.evaluate(watchFrames)
    const windows = await repeat(async () => {
      await page.evaluate(() => (window.samples = { stream: [], typing: [] }))
      await page.keyboard.type(phrase(7, 8).slice(0, 40), { delay: WINDOW_MS / 40 })
      return page.evaluate(() => window.samples)
    })
    const p95 = (name) => ({ value: median(windows.map((samples) => percentile(samples[name], 0.95))) })
    return { stream: p95('stream'), typing: p95('typing') }
  })

async function fillHistory({ addTasks }) {
  const [{ id: taskId }] = await addTasks(1)
  const said = (seq) => ({
    type: 'text',
    agent: 'Bench',
    thought: false,
    text: `I changed **${phrase(seq, 2)}** in \`${seq}.ts\`: ${phrase(seq, 30)}.`,
  })
  const ran = (seq) => ({
    type: 'tool',
    durationMs: 900,
    call: { kind: 'command', target: `npm test -- ${seq}`, state: 'done', output: phrase(seq, 60) },
  })
  transaction(() => {
    for (let seq = 0; seq < 100_000; seq++) {
      const item = seq % 3 === 0 ? { source: 'claim', body: said(seq) } : { source: 'fact', body: ran(seq) }
      run(db.insertInto('activity').values({ taskId, seq, at: Date.now(), ...item }))
    }
  })
}

export const history = () =>
  withWorkspace({ fill: fillHistory }, async ({ env }) => {
    async function open({ page }) {
      const { x, y } = await card(page, 1).boundingBox()
      const took = await paintedAfter(page, 'click', '[role=log] strong', () =>
        page.mouse.click(x + 40, y + 30),
      )
      await page.keyboard.press('Escape')
      await card(page, 1).waitFor()
      return took
    }
    return { history: { value: median(await repeat(() => using(env, open, { quietMs: 3000 }))) } }
  })
