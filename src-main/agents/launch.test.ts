import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { installAgent } from '../../e2e/fixtures/agents.ts'
import { inFolder } from '../../e2e/fixtures/repository.ts'
import { instanceOf } from '../../e2e/fixtures/session.ts'
import { resolveLaunch } from './launch.ts'
import { detectDriver } from './program.ts'

const home = inFolder(process.env.HOME)
const bin = join(dirname(home.path), 'bin')
home.write({ '.profile': `${home.read('.profile')}export WORK_ACCOUNT=a-long-value\n` })
home.script('agent', '')

const resolve = (driver, settings, purpose = {}) =>
  resolveLaunch(instanceOf(driver, { command: '~/agent', ...settings }), { access: 'ask', ...purpose })

test('a missing agent comes with advice, and an installed one with its version', async () => {
  await expect(resolve('claude', { command: '' })).rejects.toThrow(/`claude` was not found.*npm install/)
  expect(await detectDriver('claude')).toEqual({ path: null, version: null })
  installAgent({ home: home.path, bin }, 'claude', 'http://127.0.0.1:9')
  expect(await detectDriver('claude')).toEqual({ path: join(bin, 'claude'), version: '2.1.358' })
})

test("an instance's account folder and variables are resolved, and its secrets known", async () => {
  const variables = { LOGIN: '$WORK_ACCOUNT', MY_TOKEN: 'written-out', USE_KEY: '1' }
  const { env, secrets } = await resolve('codex', { accountFolder: '~/work', variables })
  expect(env).toMatchObject({ CODEX_HOME: join(home.path, 'work'), LOGIN: 'a-long-value' })
  expect(secrets).toEqual(['a-long-value', 'written-out'])
  await expect(resolve('codex', { variables: { LOGIN: '$UNSET' } })).rejects.toThrow(/LOGIN from \$UNSET/)
})

test('an npm shim for Windows is replaced by what it runs', async () => {
  home.script('script.cmd', '& "%_prog%"  "%dp0%\\node_modules\\a\\cli.js" %*')
  home.script('native.cmd', '"%dp0%\\node_modules\\a\\a.exe"   %*')
  expect(await resolve('acp', { command: '~/script.cmd', args: ['--acp'] })).toMatchObject({
    command: join(bin, 'node'),
    args: [join(home.path, 'node_modules/a/cli.js'), '--acp'],
  })
  expect((await resolve('acp', { command: '~/native.cmd' })).command).toBe(
    join(home.path, 'node_modules/a/a.exe'),
  )
})

test("OpenCode's server gets a password, and the user's inline configuration is kept", async () => {
  const OPENCODE_CONFIG_CONTENT = JSON.stringify({
    theme: 'mine',
    permission: { webfetch: 'deny', bash: 'allow', edit: 'allow' },
  })
  const { env, secrets } = await resolve('opencode', { variables: { OPENCODE_CONFIG_CONTENT } })
  expect(JSON.parse(env.OPENCODE_CONFIG_CONTENT)).toMatchObject({
    theme: 'mine',
    permission: { webfetch: 'deny', bash: 'ask', edit: 'ask' },
  })
  expect(secrets).toEqual([env.OPENCODE_SERVER_PASSWORD])
})

test.each([
  ['claude', '--resume=ID --permission-mode=acceptEdits'],
  ['codex', 'resume --sandbox=workspace-write --ask-for-approval=on-request -- ID'],
  ['gemini', '--resume=ID --approval-mode=auto_edit'],
  ['opencode', '--session=ID --agent=build'],
])('%s resumes in a terminal with an explicit mode', async (driver, expected) => {
  const { args } = await resolve(driver, {}, { access: 'edit', resumeInTerminal: 'ID' })
  const addsForgesServer = /^--(mcp-config|config=mcp_servers|admin-policy)/
  expect(args.filter((arg) => !addsForgesServer.test(arg)).join(' ')).toBe(expected)
})
