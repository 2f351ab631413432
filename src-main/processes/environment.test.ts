import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { loginEnvironment } from './environment.ts'
import { listProcesses } from './table.ts'

const { HOME, PATH } = process.env

function withProfile(profile) {
  writeFileSync(join(HOME, '.profile'), profile)
  return loginEnvironment({ refresh: true })
}

afterEach(() => vi.unstubAllEnvs())

test("a profile's variables are read past its banner, and its PATH comes first", async () => {
  const env = await withProfile('echo Welcome; export NOTE="a=b\nc"; PATH=/opt/nvm/bin:/usr/bin')
  expect(env.NOTE).toBe('a=b\nc')
  expect(env.PATH.split(':')).toEqual([...new Set(['/opt/nvm/bin', '/usr/bin', ...PATH.split(':')])])
  expect(await loginEnvironment()).toBe(env)
})

test('what only an interactive shell sets is read too', async () => {
  expect((await withProfile('case $- in *i*) export NOTE=interactive;; esac')).NOTE).toBe('interactive')
})

test("Forge's internal variables reach no child", async () => {
  const internal = ['ELECTRON_RUN_AS_NODE', 'GIT_DIR', 'CLAUDECODE', 'npm_config_prefix', 'FORGE_PROCESS']
  for (const name of internal) vi.stubEnv(name, '1')
  const env = await withProfile('')
  expect(internal.filter((name) => name in env)).toEqual([])
})

test("a profile that exits, or a missing shell, leaves Forge's own variables", async () => {
  expect(await withProfile('exit 1')).toMatchObject({ HOME, PATH })
  vi.stubEnv('SHELL', '/nowhere/sh')
  expect(await withProfile('')).toMatchObject({ HOME, PATH })
})

test('a profile that hangs is given up on', async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  onTestFinished(() => void vi.useRealTimers())
  const env = withProfile('sleep 20; export NOTE=late')
  await vi.advanceTimersByTimeAsync(60_000)
  expect(await env).not.toHaveProperty('NOTE')
})

test('a daemon that the profile starts is neither waited for nor ended', async () => {
  const env = await withProfile('sleep 600 & echo $! > ~/daemon; export NOTE=read')
  const daemon = Number(readFileSync(join(HOME, 'daemon'), 'utf8'))
  onTestFinished(() => void process.kill(daemon))
  expect(env.NOTE).toBe('read')
  expect((await listProcesses()).map(({ pid }) => pid)).toContain(daemon)
})
