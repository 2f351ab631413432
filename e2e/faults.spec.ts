import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { expect, processesIn, test } from './fixtures/app.ts'
import { run, say, write } from './fixtures/model.ts'
import { killRepeatedly } from './soak/kills.ts'

test.skip(process.platform !== 'linux', 'Leftover processes are found through /proc.')

test('killed in the middle of its work, Forge loses nothing and lands nothing twice', async ({ sandbox }) => {
  test.slow()
  const aimed = [
    { kind: 'prepare', moment: 'during' },
    { kind: 'capture', moment: 'unrecorded' },
    { kind: 'land', moment: 'unrecorded' },
    { kind: 'cleanup', moment: 'during' },
  ]
  const { repeated } = await killRepeatedly(sandbox, { seed: 1, aimed, random: 2 })
  expect(repeated).toBeGreaterThanOrEqual(aimed.length)
})

test('Claude Code works on through a crash of the window, and resumes after a kill of the app', async ({
  forge,
  model,
  sandbox,
}) => {
  model.script(write('cart.js', 'one\n'), run('./slow.sh'), say('Resumed.'))
  const shop = await forge.addProject(undefined, { allowRules: [{ kind: 'command', pattern: './slow.sh' }] })
  shop.script('slow.sh', 'echo $$ > ~/starting; mv ~/starting ~/shell; exec sleep 600')
  shop.commit({})
  const { id: taskId } = await forge.call('task.create', { projectId: shop.id, title: 'Cart', start: true })
  await expect.poll(() => existsSync(join(sandbox.home, 'shell')), { timeout: 120_000 }).toBe(true)
  const shell = Number(readFileSync(join(sandbox.home, 'shell'), 'utf8'))
  const { worktree } = await forge.call('task.get', { taskId })
  const card = () => forge.page.locator('[data-task="1"]')

  await test.step('a silence is shown, and a reload stops nothing', async () => {
    await forge.page.clock.install({ time: Date.now() + 10 * 60_000 })
    await forge.page.reload()
    await expect(card()).toContainText('Quiet for')
  })

  await test.step('a database that takes no writes is reported', async () => {
    const other = new Database(join(sandbox.env.FORGE_HOME, 'forge.db')).exec('begin immediate')
    await expect(forge.call('task.send', { taskId, text: 'More' })).rejects.toThrow('Close that program')
    await forge.call('review.look', { taskId })
    await expect(forge.page.getByText(/Close that program. Work then goes on/)).toBeVisible()
    other.close()
  })

  await test.step('the window crashes, and comes back to the running command', async () => {
    const contents = await forge.app.evaluateHandle(async ({ BrowserWindow }) => {
      const { webContents } = BrowserWindow.getAllWindows()[0]
      process.kill(webContents.getOSProcessId(), 'SIGKILL')
      await new Promise((resolve) => webContents.once('did-finish-load', resolve))
      return webContents
    })
    const shown = () => contents.evaluate((page) => page.executeJavaScript('document.body.innerText'))
    await expect.poll(shown).toContain('./slow.sh')
  })

  await forge.kill()
  expect(processesIn(sandbox)).toContain(shell)
  await forge.relaunch()
  await expect(card()).toContainText('Stopped')
  await expect.poll(() => processesIn(sandbox)).not.toContain(shell)
  expect(readFileSync(join(worktree, 'cart.js'), 'utf8')).toBe('one\n')

  await card().getByRole('button', { name: 'Resume' }).click()
  await forge.call('task.wait', { taskId, status: 'review' })
  expect(await forge.call('task.diff', { taskId })).toContain('+one')
  expect(JSON.stringify(model.requests.at(-1).messages)).toContain('cart.js')
})
