import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { execa } from 'execa'
import { carry, column } from '../fixtures/board.ts'
import { median, now, repeat, RUNS, using } from './app.ts'
import { sourceFiles, withWorkspace } from './seed.ts'

const FILES = 20_000
/** Longer than making a spare takes. */
const SPARE_MS = 6000

async function plainWorktreeAdd({ env, root, repository }) {
  const path = join(root, 'floor')
  const startedAt = now()
  await execa('git', ['worktree', 'add', '-q', '--detach', path], {
    cwd: repository.path,
    env,
    extendEnv: false,
  })
  const took = now() - startedAt
  repository.git('worktree', 'remove', '--force', path)
  return took
}

/** Drops the card on Working. Gives the times from there to the agent's start, and from its end to review. */
async function work({ page, call }, { startedAt, projectId }, number) {
  rmSync(startedAt, { force: true })
  await carry(page, number, column(page, 'Working'))
  await page.evaluate(() => {
    addEventListener('mouseup', (event) => (window.droppedAt = performance.timeOrigin + event.timeStamp), {
      capture: true,
      once: true,
    })
    window.reviewable = new Promise((resolve) =>
      window.forge.subscribe(
        (changes) => changes.some((change) => change.card?.status === 'review') && resolve(Date.now()),
      ),
    )
  })
  await page.mouse.up()
  const reviewableAt = await page.evaluate(() => window.reviewable)
  const { id, worktree } = await call('task.show', { projectId, number })
  const [spawnedAt, endedAt] = [startedAt, join(worktree, 'ended-at')].map((file) =>
    Number(readFileSync(file, 'utf8')),
  )
  await call('task.cancel', { taskId: id })
  while (existsSync(worktree)) await pause(100)
  return { start: spawnedAt - (await page.evaluate(() => window.droppedAt)), capture: reviewableAt - endedAt }
}

function measure(spare) {
  const fill = ({ addTasks }) => addTasks(RUNS, 'does: edit')
  return withWorkspace({ files: sourceFiles(FILES, 10), settings: { spare }, fill }, (workspace) =>
    using(workspace.env, async (app) => {
      const runs = await repeat(async (run) => {
        await pause(spare ? SPARE_MS : 1500)
        const floor = await plainWorktreeAdd(workspace)
        await pause(1500)
        return { floor, ...(await work(app, workspace, run + 1)) }
      })
      const [value, floor, capture] = ['start', 'floor', 'capture'].map((name) =>
        median(runs.map((run) => run[name])),
      )
      return spare
        ? { start: { value, floor }, capture: { value: capture } }
        : { 'start-cold': { value, floor } }
    }),
  )
}

export const fromSpare = () => measure(true)
export const fromNothing = () => measure(false)
