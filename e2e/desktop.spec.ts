import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { test as base, expect, processesIn } from './fixtures/app.ts'
import { appCommand, runCli } from './fixtures/launch.ts'
import { ask, hang, say, write } from './fixtures/model.ts'
import { visibleWindow } from './fixtures/windows.ts'

const test = base.extend<{ tray: string }>({
  /** A real tray. Ask for it before `forge`. */
  async tray({ sandbox }, provide) {
    const options = [
      '--edge',
      'bottom',
      '--align',
      'right',
      '--widthtype',
      'pixel',
      '--width',
      '32',
      '--height',
      '32',
    ]
    const trayer = execa('trayer', options, { env: sandbox.env, extendEnv: false, reject: false })
    await provide(await visibleWindow('--class', 'trayer'))
    trayer.kill()
    await trayer
  },
})

/** The session bus starts dunst for the first call. */
const dunst = async (...args) => (await execa('dunstctl', args)).stdout
const displayed = async () => Number(await dunst('count', 'displayed'))

/** Clicks the one notification on screen, and gives what it said. */
async function clickNotification() {
  await expect.poll(displayed).toBe(1)
  await dunst('action')
  await dunst('close-all')
  const [{ summary, body }] = JSON.parse(await dunst('history')).data[0]
  return { title: summary.data, body: body.data }
}

const windowCount = ({ app }) => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)
const closeWindow = ({ app }) => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close())

function launchAgain({ env }, ...extra) {
  const [program, ...args] = appCommand(...extra)
  return execa(program, args, { env, extendEnv: false, reject: false })
}

/** Records what the tray is given, and lets a test choose from its menu. */
async function watchTray({ app }) {
  const seen = await app.evaluateHandle(({ Tray }) => {
    const last = {}
    for (const name of ['setContextMenu', 'setImage']) {
      const original = Tray.prototype[name]
      Tray.prototype[name] = function (value) {
        last[name] = value
        original.call(this, value)
      }
    }
    return last
  })
  return {
    icon: () => seen.evaluate((last) => last.setImage.toDataURL()),
    labels: () => seen.evaluate((last) => last.setContextMenu?.items.map(({ label }) => label)),
    choose: (text) =>
      seen.evaluate(
        (last, wanted) => last.setContextMenu.items.find(({ label }) => label.includes(wanted)).click(),
        text,
      ),
  }
}

test.skip(process.platform !== 'linux', 'It drives a Linux desktop.')

test('agents work on in the tray, and a notification calls the person back', async ({
  tray,
  forge,
  model,
}) => {
  const menu = await watchTray(forge)
  const { id: projectId } = await forge.addProject()
  const title = 'Fish & <b>chips</b>'
  const busy = hang()
  model.script(
    busy,
    ask('With <i>salt</i> & vinegar?', ['Yes', 'No']),
    write('menu.txt', 'chips\n'),
    say('Done.'),
  )
  await forge.call('task.create', { projectId, title, start: true })
  await busy.reached
  await expect.poll(menu.labels).toContain('1 agent working')
  const workingIcon = await menu.icon()
  await dunst('close-all')

  await test.step('the closed window comes back by the notification', async () => {
    await closeWindow(forge)
    await expect.poll(() => windowCount(forge)).toBe(0)
    busy.release()
    await expect.poll(menu.labels).toContain('Needs you: #1 Fish && <b>chips</b>')
    expect(await menu.icon()).not.toBe(workingIcon)
    const opened = forge.app.waitForEvent('window')
    expect(await clickNotification()).toEqual({
      title: `#1 ${title}`,
      body: expect.stringContaining('With &lt;i&gt;salt&lt;/i&gt; &amp; vinegar?'),
    })
    await expect((await opened).getByRole('heading', { name: title })).toBeVisible()
  })

  await test.step('one notification tells of both tasks, and not of the one on screen', async () => {
    const byHand = []
    for (const name of ['Two', 'Three']) {
      const { id, number } = await forge.call('task.create', {
        projectId,
        title: name,
        mode: 'manual',
        start: true,
      })
      await expect.poll(async () => (await forge.call('task.get', { taskId: id })).worktree).not.toBeNull()
      writeFileSync(join((await forge.call('task.get', { taskId: id })).worktree, `${number}.txt`), name)
      byHand.push(id)
    }
    await execa('xdotool', ['windowfocus', '--sync', await visibleWindow('--class', '^forge$')])
    await forge.page.getByRole('button', { name: 'Yes' }).first().click()
    await forge.cli('task', 'wait', '1', '--status', 'review')
    await forge.call('task.ready', { taskId: byHand[0] })
    await expect.poll(displayed).toBe(1)
    const before = await dunst('count', 'history')
    await forge.call('task.ready', { taskId: byHand[1] })
    await expect.poll(() => dunst('count', 'history')).not.toBe(before)
    const { title: heading, body } = await clickNotification()
    expect([heading, body.split('\n').toSorted()]).toEqual(['2 tasks wait for you', ['#2 Two', '#3 Three']])
    await expect(forge.page.getByRole('heading', { name: 'Inbox' })).toBeVisible()
  })

  await test.step("the tray's menu opens a task, and its icon the window", async () => {
    await expect.poll(menu.labels).toContain('Review: #3 Three')
    await menu.choose('#3')
    await expect(forge.page.getByRole('heading', { name: 'Three' })).toBeVisible()
    await closeWindow(forge)
    await expect.poll(() => windowCount(forge)).toBe(0)
    await execa('xdotool', ['mousemove', '--window', tray, '16', '16', 'click', '1'])
    await expect.poll(() => windowCount(forge)).toBe(1)
  })
})

test('with no tray it stays reachable, and it asks before it stops an agent', async ({
  forge,
  model,
  sandbox,
}) => {
  await forge.relaunch('--tray')
  expect((await launchAgain(sandbox, '--tray')).exitCode).toBe(0)
  expect(await windowCount(forge)).toBe(0)
  const opened = forge.app.waitForEvent('window')
  expect((await launchAgain(sandbox)).exitCode).toBe(0)
  await (await opened).waitForLoadState()

  await forge.resize(1100, 750)
  await closeWindow(forge)
  await expect.poll(() => processesIn(sandbox)).toEqual([])
  await forge.relaunch()
  expect(await forge.page.evaluate(() => [innerWidth, innerHeight])).toEqual([1100, 750])

  const busy = hang()
  model.script(busy)
  await forge.call('task.create', { projectId: (await forge.addProject()).id, title: 'Slow', start: true })
  await busy.reached
  // The virtual display has no window manager to minimise a window or to press a native button.
  const seen = await forge.app.evaluateHandle(({ BrowserWindow, dialog }) => {
    const [events, answers] = [[] as string[], ['Keep running', 'Stop and quit']]
    BrowserWindow.getAllWindows()[0].minimize = () => void events.push('minimised')
    dialog.showMessageBox = async (...args) => {
      const { message, buttons } = args.at(-1)
      events.push(message)
      return { response: buttons.indexOf(answers.shift()) }
    }
    return events
  })
  const chooseQuit = () =>
    forge.app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('quit').click())
  await closeWindow(forge)
  await expect.poll(() => seen.jsonValue()).toEqual(['minimised'])
  await chooseQuit()
  await expect.poll(() => seen.jsonValue()).toEqual(['minimised', 'Stop 1 running agent and quit?'])
  expect((await forge.call('overview')).runningAgents).toBe(1)
  await chooseQuit()
  await expect.poll(() => processesIn(sandbox)).toEqual([])
})

test('the window is confined, and comes back after a crash', async ({ forge, sandbox }) => {
  const { page, app } = forge
  const home = page.url()
  const opened = await app.evaluateHandle(({ shell }) => {
    const urls: string[] = []
    shell.openExternal = async (url) => void urls.push(url)
    return urls
  })
  const reach = await page.evaluate(async (site) => {
    for (const url of ['file:///no/such/file', 'forge-test:run', `${site}/new`]) window.open(url)
    location.href = `${site}/same`
    return {
      node: [typeof window.require, typeof window.process],
      permission: await Notification.requestPermission(),
      inlineScript: await new Promise((resolve) => {
        document.addEventListener('securitypolicyviolation', () => resolve('blocked'))
        document.body.append(Object.assign(document.createElement('script'), { text: '0' }))
      }),
    }
  }, 'https://forge.invalid')
  expect(reach).toEqual({ node: ['undefined', 'undefined'], permission: 'denied', inlineScript: 'blocked' })
  await expect
    .poll(() => opened.jsonValue())
    .toEqual(['https://forge.invalid/new', 'https://forge.invalid/same'])
  expect([page.url(), await windowCount(forge)]).toEqual([home, 1])
  expect(forge.errors.splice(0)).toEqual([expect.stringContaining('Content Security Policy')])

  const stranger = await app.evaluate(async ({ app, BrowserWindow }) => {
    const preload = `${app.getAppPath()}/out/preload/index.cjs`
    const other = new BrowserWindow({ show: false, webPreferences: { preload } })
    await other.loadURL('data:text/html,')
    return other.webContents.executeJavaScript("forge.call('overview', {})").finally(() => other.destroy())
  })
  expect(stranger).toEqual({ ok: false, message: "Only Forge's own window may call it." })

  const afterCrash = await app.evaluate(async ({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0]
    process.kill(webContents.getOSProcessId(), 'SIGKILL')
    await new Promise<void>((resolve) => webContents.once('did-finish-load', () => resolve()))
    return webContents.executeJavaScript("forge.call('overview', {})")
  })
  expect(afterCrash.ok).toBe(true)
  expect(readFileSync(join(sandbox.env.FORGE_HOME, 'logs', 'forge.log'), 'utf8')).toContain(
    "The window's process ended",
  )
})

test('says why it cannot open its data', async ({ sandbox }) => {
  mkdirSync(sandbox.env.FORGE_HOME)
  writeFileSync(join(sandbox.env.FORGE_HOME, 'forge.db'), 'This is a letter. '.repeat(100))
  const { exitCode, stderr } = await runCli(['open'], { env: sandbox.env })
  expect(exitCode).toBe(1)
  expect(stderr).toMatch(/Forge could not start.*not a database/s)
})
