import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from './fixtures/app.ts'
import { audit } from './fixtures/audit.ts'
import { appCommand } from './fixtures/launch.ts'
import { say, write } from './fixtures/model.ts'
import { visibleWindow } from './fixtures/windows.ts'

test.skip(process.platform !== 'linux', 'It drives a Linux desktop.')

const MARKUP = '<img src=x data-planted><b data-planted>bold</b>'
const ESCAPES = '\u001b]0;retitled\u0007\u009b2J\u202e'
// oxlint-disable-next-line no-control-regex -- They are what it looks for.
const CONTROL = /[\u0007\u001b\u009b\u202e]/

test('markup and escape codes stay text in the window, the tray, notifications and the CLI', async ({
  forge,
  model,
}) => {
  const { page } = forge
  const shown = await forge.app.evaluateHandle(({ Notification, Tray }) => {
    const texts = { tray: '', notification: '' }
    Tray.prototype.setContextMenu = (menu) => void (texts.tray = menu.items.map(({ label }) => label).join())
    Notification.prototype.show = function () {
      texts.notification = this.title + this.body
    }
    return texts
  })
  const { id: projectId } = await forge.addProject()
  await page.getByRole('navigation').getByText('Settings', { exact: true }).click()
  const file = '<img src=x data-planted>.txt'
  const words = `Said ${MARKUP} ![picture](https://forge.invalid/a.png) [link](javascript:void(0)) ${ESCAPES}`
  model.script(write(file, `${MARKUP}\n`), write('gpj.\u202eexe\u001b[2J', 'x\n'), say(words))
  await forge.call('task.create', { projectId, title: `Odd ${ESCAPES}${MARKUP}`, goal: words, start: true })

  const named = expect.stringContaining('#1 Odd <img')
  await expect.poll(async () => (await shown.jsonValue()).notification).toEqual(named)
  await expect.poll(async () => (await shown.jsonValue()).tray).toEqual(named)
  expect(Object.values(await shown.jsonValue()).join()).not.toMatch(CONTROL)

  for (const args of [
    ['show', '1'],
    ['log', '1'],
    ['log', '1', '--json'],
  ]) {
    const { stdout } = await forge.cli('task', ...args)
    expect(stdout).toContain(MARKUP)
    expect(stdout).not.toMatch(CONTROL)
  }

  async function staysText(text) {
    await expect(page.getByRole('main').getByText(text).first()).toBeVisible()
    await expect(page.locator('[data-planted], main img, a[href^="javascript"]')).toHaveCount(0)
  }
  await page.getByRole('navigation').getByText('Inbox').click()
  await staysText(MARKUP)
  await page.getByRole('navigation').getByText('Board').click()
  await staysText(MARKUP)
  await page.getByRole('main').getByText(MARKUP).first().click()
  await staysText(file)
  await page.getByRole('main').getByText('Activity', { exact: true }).click()
  await staysText('Image: picture')
})

test('Diagnostics retries and reports, and a damaged database is restored', async ({ forge, sandbox }) => {
  const { page, app } = forge
  const data = (...parts) => join(sandbox.env.FORGE_HOME, ...parts)
  const { id: projectId } = await forge.addProject(undefined, { spare: false })
  const setUpWith = (setupCommand) => forge.call('project.update', { projectId, settings: { setupCommand } })
  await setUpWith('echo No network; false')
  await forge.call('task.create', { projectId, title: 'Before the backup', mode: 'manual', start: true })

  await test.step('a failure is read, reported and retried', async () => {
    await page.getByRole('navigation').getByText('Settings', { exact: true }).click()
    await page.getByRole('button', { name: 'Diagnostics' }).click()
    const operation = page.getByRole('listitem').filter({ hasText: '#1 Before the backup' })
    await expect(operation).toContainText('The setup command failed')
    await page.getByRole('button', { name: 'Check and back up now' }).click()
    await expect(page.getByText('On request')).toBeVisible()
    await operation.getByText('Output').click()
    await audit(operation)

    const saved = join(sandbox.home, 'report.txt')
    await app.evaluate(({ dialog }, filePath) => {
      console.error(`Sending ${process.env.ANTHROPIC_API_KEY} failed.`)
      dialog.showSaveDialog = async () => ({ canceled: false, filePath })
    }, saved)
    const log = data('logs', 'forge.log')
    await expect
      .poll(() => existsSync(log) && readFileSync(log, 'utf8'))
      .toMatch(/Sending \[redacted\] failed/)
    await page.getByRole('button', { name: 'Save a report' }).click()
    await expect(page.getByRole('dialog')).toContainText('Sending … failed')
    await page.getByRole('button', { name: 'Save…' }).click()
    await expect(page.getByText(`Saved ${saved}`)).toBeVisible()
    expect(readFileSync(saved, 'utf8')).toContain('prepare #1 failed')

    await setUpWith('')
    await operation.getByRole('button', { name: 'Retry' }).click()
    await expect(operation).toContainText('Done')
    await operation.getByRole('button', { name: '#1' }).click()
    await expect(page.getByRole('heading', { name: 'Before the backup' })).toBeVisible()
    await forge.call('task.create', { projectId, title: 'After the backup' })
  })

  await test.step('damage that is found while it runs is put to the person', async () => {
    // Until a restart, every page of so young a database is still in its write-ahead log.
    await forge.relaunch()
    const asked = await forge.app.evaluateHandle(({ dialog }) => {
      const questions = []
      dialog.showMessageBox = async (question) => ({ response: questions.push(question) - 1 })
      return questions
    })
    writeFileSync(data('forge.db'), 'This is a letter. '.repeat(100_000))
    await expect(forge.call('diagnostics.backUp')).rejects.toThrow('damaged')
    await expect
      .poll(() => asked.jsonValue())
      .toMatchObject([
        { detail: expect.stringMatching(/backup is .+ min old/), buttons: ['Not now', 'Restore the backup'] },
      ])
    await forge.kill()
    writeFileSync(data('forge.db-wal'), '')
  })

  await test.step('the CLI says so, and the real dialog restores', async () => {
    expect(await forge.cli('task', 'list')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/database is damaged.*To restore a backup/),
    })
    const [program, ...args] = appCommand()
    const damaged = execa(program, args, { env: sandbox.env, extendEnv: false, stdio: 'ignore' })
    await execa('xdotool', ['windowfocus', '--sync', await visibleWindow('--name', '^Restore Forge$')])
    await execa('xdotool', ['key', 'Tab', 'Return'])
    await damaged
    await visibleWindow('--name', '^Forge$')
    const { stdout } = await forge.cli('task', 'list', '--json')
    expect(JSON.parse(stdout).map(({ title }) => title)).toEqual(['Before the backup'])
    const [aside] = readdirSync(data('damaged'))
    expect(readFileSync(data('damaged', aside, 'forge.db'), 'utf8')).toContain('a letter')
  })
})
