import { readFileSync, statSync } from 'node:fs'
import { expect, test } from 'vitest'
import { openWorkspace } from '../../e2e/fixtures/workspace.ts'
import { readSecret } from '../secrets.ts'
import { dataFolder } from '../workspace.ts'
import { logFile, writeLog } from './log.ts'

const SECRETS = {
  named: 'plantednamed',
  referenced: 'plantedreferenced',
  github: `ghp_${'planted1'.repeat(4)}`,
  password: 'plantedpassword',
  bearer: 'plantedbearer0123456789',
  credential: '0a1b2c3d-0a1b-4c3d-8e9f-0a1b2c3d4e5f',
}

test('failed Operations come first, and Retry is offered only while it is safe', async () => {
  const { addProject, call } = await openWorkspace({ agents: [] })
  const shop = await addProject()
  const setUpWith = (setupCommand) =>
    call('project.update', { projectId: shop.projectId, settings: { setupCommand } })
  await setUpWith('false')
  const tasks = []
  for (const title of ['Stays', 'Goes']) {
    tasks.push(await shop.start(title, [], { mode: 'manual' }))
    await tasks.at(-1).decision()
  }
  await tasks[1].answer('Stop')
  await setUpWith('true')
  await shop.byHand('Works', { 'a.txt': 'a\n' })

  const page = (offset, limit) => call('diagnostics.operations', { offset, limit })
  const { rows, failed } = await page(0, 4)
  expect(failed).toBe(2)
  const [goes, stays] = rows
  expect([goes, stays]).toMatchObject([
    { state: 'failed', task: { title: 'Goes' }, mayRetry: false },
    { state: 'failed', task: { title: 'Stays' }, mayRetry: true },
  ])
  const pages = await Promise.all([page(0, 1), page(1, 2), page(3, 1)])
  expect(pages.flatMap((some) => some.rows)).toHaveLength(4)
  expect(new Set(pages.flatMap((some) => some.rows.map(({ id }) => id))).size).toBe(4)

  await expect(call('operation.retry', { operationId: goes.id })).rejects.toThrow('no longer')
  await call('operation.retry', { operationId: stays.id })
  await tasks[0].reaches('working')
  expect((await page(0, 1)).failed).toBe(1)
})

test('the log holds no secret and has a limit, and the report has no prompt, code or path either', async () => {
  Object.assign(process.env, { SHOP_API_KEY: SECRETS.named, MY_HUB: SECRETS.referenced })
  const { addProject, call } = await openWorkspace({ agents: [] })
  await call('github.setToken', { host: 'github.invalid', token: '$MY_HUB' })
  await readSecret('github')
  const shop = await addProject(
    { 'planted.js': 'const plantedCode = 1\n' },
    { setupCommand: 'cat planted.js; echo $SHOP_API_KEY $HOME; false' },
  )
  await (await shop.start('Planted title', [], { mode: 'manual', goal: 'Planted prompt' })).decision()
  const { named, referenced, github, password, bearer, credential } = SECRETS
  await writeLog([`Sending ${named} ${referenced} ${github} ${credential} failed.`])
  await writeLog([`Reading ${process.env.HOME}/planted.js or "planted words" in ${shop.path} failed.`])
  const cause = { url: `https://me:${password}@host.invalid`, authorization: `Bearer ${bearer}` }
  await writeLog([
    'A push failed.',
    new Error('Refused: planted prompt\n[2030-01-01] [error] planted line', { cause }),
  ])

  const log = readFileSync(logFile(), 'utf8')
  expect(log).toContain('Sending [redacted] [redacted] [redacted] [redacted] failed.')
  for (const secret of Object.values(SECRETS)) expect(log).not.toContain(secret)

  const report = await call('diagnostics.report')
  expect(report).toContain('prepare #1 failed, attempt 1: The setup command failed')
  expect(report).toMatch(/A push failed\. Error\n +at diagnostics\.test\.ts:\d+/)
  expect(report).not.toMatch(/planted|my shop/i)
  for (const text of [process.env.HOME, dataFolder(), credential]) expect(report).not.toContain(text)

  for (let count = 0; count < 300; count++) await writeLog(['flood '.repeat(5000)])
  for (const name of ['forge.log', 'forge.old.log'])
    expect(statSync(dataFolder('logs', name)).size).toBeLessThan(1.1 * 2 ** 20)
})
