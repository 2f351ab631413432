import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { endAllFamilies, Family } from './family.ts'
import { listProcesses, MARK } from './table.ts'

/** Runs a script that prints a pid when it is ready. */
async function start(script, env) {
  const child = spawn('sh', ['-c', script], { env, detached: true })
  onTestFinished(() => void child.kill('SIGKILL'))
  return { child, pid: Number(String(await once(child.stdout, 'data'))) }
}

const isAlive = async (pid) => (await listProcesses()).some((entry) => entry.pid === pid)
const IDLE = 'echo $$; exec sleep 600'

test('an orphan is found by its mark, and another family is spared', async () => {
  const [family, other] = [new Family(), new Family()]
  const orphan = await start('sleep 600 & echo $!', family.marked(process.env))
  const stranger = await start(IDLE, other.marked(process.env))
  await family.end()
  expect([await isAlive(orphan.pid), await isAlive(stranger.pid)]).toEqual([false, true])
})

test('a member that cleared its variables is remembered after its parent has died', async () => {
  const family = new Family()
  const { child, pid } = await start(`env -i /bin/sh -c '${IDLE}' & wait`, family.marked(process.env))
  await family.survey()
  child.kill('SIGKILL')
  await once(child, 'exit')
  await family.end()
  expect(await isAlive(pid)).toBe(false)
})

test.runIf(process.platform === 'linux')('many surveys at once hold no file open', async () => {
  const handles = () => readdirSync('/proc/self/fd').length
  const counts = [handles()]
  const watch = setInterval(() => counts.push(handles()))
  await Promise.all(Array.from({ length: 30 }, () => new Family().survey()))
  clearInterval(watch)
  expect(Math.max(...counts)).toBeLessThan(counts[0] + 10)
})

test('a member that ignores SIGTERM is killed', async () => {
  const family = new Family()
  const { pid } = await start(`trap '' TERM; ${IDLE}`, family.marked(process.env))
  await family.end()
  expect(await isAlive(pid)).toBe(false)
})

test("ending all families spares another workspace's, and Forge's own processes", async () => {
  onTestFinished(() => void vi.unstubAllEnvs())
  const leftover = await start(IDLE, new Family().marked(process.env))
  vi.stubEnv('FORGE_HOME', `${process.env.FORGE_HOME}-other`)
  const elsewhere = await start(IDLE, new Family().marked(process.env))
  vi.unstubAllEnvs()
  vi.stubEnv(MARK, new Family().marked({})[MARK])
  const renderer = await start(IDLE, process.env)
  await endAllFamilies()
  expect(await Promise.all([leftover, elsewhere, renderer].map(({ pid }) => isAlive(pid)))).toEqual([
    false,
    true,
    true,
  ])
})
