import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './fixtures/app.ts'
import { button } from './fixtures/controls.ts'
import { hang, plan, run, say, write } from './fixtures/model.ts'
import { inFolder } from './fixtures/repository.ts'

/** Creates a task and opens it from its board. */
async function openNew(forge, project, fields) {
  const { id } = await forge.call('task.create', { projectId: project.id, ...fields })
  await forge.page.getByText(fields.title, { exact: true }).click()
  await expect(forge.page.getByRole('heading', { level: 1, name: fields.title })).toBeVisible()
  return () => forge.call('task.get', { taskId: id })
}

const inReview = (page) => expect(page.locator('header').getByText('Review', { exact: true })).toBeVisible()

test('a person follows an agent, steers it and restores a turn', async ({ forge, model }) => {
  const [busy, busyAgain] = [hang(), hang()]
  const claim = 'It is **done**. <b>raw</b> ![chart](http://127.0.0.1:1/chart.png) [bad](file:///notes.txt)'
  model.script(write('cart.js', 'one\n'), run('echo from-the-shell; exit 3'), busy, say(claim), busyAgain)
  const rules = [
    { kind: 'command', pattern: 'echo' },
    { kind: 'command', pattern: 'exit' },
  ]
  const project = await forge.addProject(undefined, { allowRules: rules })
  const detail = await openNew(forge, project, {
    title: 'Add a cart',
    goal: 'Shoppers collect items.',
    criteria: ['It survives a reload'],
  })
  let { page } = forge
  await expect(page.getByRole('region', { name: 'Acceptance criteria' })).toContainText(
    'It survives a reload',
  )
  await button(page, 'Start').click()
  const activity = page.getByRole('log', { name: 'Activity' })
  const composer = page.getByRole('textbox', { name: 'Message' })

  await test.step('facts show what happened, with output on demand', async () => {
    await busy.reached
    await expect(activity).toContainText('Created cart.js')
    const command = activity.locator('[data-index]', { hasText: 'Ran echo' })
    await expect(command).toContainText('exit 3')
    await button(command, 'Show').click()
    await expect(command.locator('pre')).toContainText('from-the-shell')
  })

  await test.step('a message to a busy agent is queued, and can be taken back', async () => {
    for (const text of ['Never mind this', 'Add a total']) {
      await composer.fill(text)
      await composer.press('Control+Enter')
      await expect(composer).toHaveValue('')
    }
    await expect(activity.getByText('Queued for the next turn')).toHaveCount(2)
    await button(activity, 'Remove').first().click()
    await expect(activity).not.toContainText('Never mind this')
    busy.release()
    const { text } = await busyAgain.reached
    expect(text).toContain('Add a total')
    expect(text).not.toContain('Never mind this')
  })

  await test.step('a claim is quoted, and its HTML, images and local links stay text', async () => {
    const quoted = activity.getByRole('figure').filter({ hasText: 'Claude says' })
    await expect(quoted.locator('strong')).toHaveText('done')
    await expect(quoted).toContainText('<b>raw</b>')
    await expect(quoted.locator('img, b, a[href^=file]')).toHaveCount(0)
  })

  await test.step('an interruption carries its attachment', async () => {
    const next = write('total.js', 'two\n')
    model.script(next, say('Added the total.'))
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'prices.txt', mimeType: 'text/plain', buffer: Buffer.from('9.99') })
    await composer.fill('Use these prices')
    await button(page, 'Interrupt and send').click()
    expect((await next.reached).text).toContain('prices.txt')
    await expect(activity).toContainText('Interrupted')
    await inReview(page)
  })

  await test.step('a restore can be undone', async () => {
    const total = join((await detail()).worktree, 'total.js')
    await button(activity, 'Restore').first().click()
    await expect.poll(() => existsSync(total)).toBe(false)
    await button(activity, 'Undo').click()
    await expect.poll(() => existsSync(total)).toBe(true)
  })

  await test.step('a refused message is kept, even across a restart', async () => {
    await composer.fill('Not \0 sendable')
    await expect(button(page, 'Remove prices.txt'), 'a file that was sent has left the draft').toBeHidden()
    await composer.press('Control+Enter')
    await expect(page.getByText('NUL character')).toBeVisible()
    page = await forge.relaunch()
    await expect(page.getByRole('textbox', { name: 'Message' })).toHaveValue('Not \0 sendable')
  })
})

test('a plan is commented on, revised, compared and approved', async ({ forge, model }) => {
  const revised = plan('# Cart\n\n- Store it on the server\n- Show a total')
  const work = write('cart.js', 'one\n')
  model.script(plan('# Cart\n\n- Store it in a cookie\n- Show a total'), revised, work)
  await openNew(forge, await forge.addProject(), { title: 'Plan a cart', planFirst: true, start: true })
  const { page } = forge
  const text = page.getByRole('article', { name: 'Plan' })

  await button(page, 'Read the plan').click()
  await text.getByText('Store it in a cookie').click({ clickCount: 3 })
  await page.getByRole('textbox', { name: 'Comment' }).fill('Cookies are too small')
  await button(page, 'Add comment').click()
  await expect(page.getByText('Not sent yet')).toBeVisible()
  await button(page, 'Request changes').click()
  expect((await revised.reached).text).toContain('> Store it in a cookie\nCookies are too small')

  await button(page, 'Read the plan').click()
  await page.getByRole('combobox', { name: 'Compare' }).selectOption('Changes since 1')
  await expect(text.getByRole('deletion')).toHaveText('- Store it in a cookie')
  await expect(text.getByRole('insertion')).toHaveText('- Store it on the server')

  await button(page, 'Edit').click()
  await page.getByRole('textbox', { name: 'Plan' }).fill('# Cart\n\n- Store it in SQLite')
  await button(page, 'Save as a new revision').click()
  await expect(text).toContainText('Store it in SQLite')
  await page.getByRole('combobox', { name: 'Revision' }).selectOption('Revision 2')
  await expect(page.getByRole('button', { name: /^Approve/ })).toHaveCount(0)
  await page.getByRole('combobox', { name: 'Revision' }).selectOption('Revision 3')
  await button(page, 'Approve revision 3').click()
  expect((await work.reached).text).toContain('Store it in SQLite')
})

test('a task is done by hand in a shell, beside its running app', async ({ forge }) => {
  const project = await forge.addProject(undefined, { devCommand: 'echo serving on $PORT; exec cat' })
  await openNew(forge, project, { title: 'Write the notes', mode: 'manual', start: true })
  const { page } = forge
  const screen = page.locator('.xterm-rows')

  await button(page, 'Open a shell').click()
  await expect(page.getByRole('textbox', { name: 'Terminal input' })).toBeFocused()
  await expect(screen).toContainText(/[$#]/)
  await page.keyboard.type('echo by hand > notes.txt; echo saved-$((6*7))\n')
  await expect(screen).toContainText('saved-42')

  await button(page, 'Run app').click()
  const { port } = new URL(await page.getByRole('link', { name: /localhost/ }).innerText())
  await button(page, 'Output').click()
  await expect(screen).toContainText(`serving on ${port}`)
  await button(page, 'Stop app').first().click()
  await expect(button(page, 'Run app')).toBeVisible()

  await button(page, 'Shell').click()
  await expect(screen).toContainText('saved-42')
  await page.keyboard.press('Shift+Escape')
  await page.keyboard.press('Control+1')
  await expect(page.getByRole('log', { name: 'Activity' })).toBeVisible()
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveCount(0)
  await button(page, 'Ready for review').click()
  await inReview(page)
  await page.keyboard.press('Control+3')
  await expect(page.getByRole('button', { name: /Approve and land/ })).toBeVisible()
  await expect(page.getByText('notes.txt').first()).toBeVisible()
})

test('a task handed to a terminal agent opens on its terminal', async ({ forge }) => {
  const args = ['-c', 'echo listening; read line; echo "$line" > said.txt; echo written; exec cat']
  const instance = {
    driver: 'terminal',
    name: 'Scribe',
    command: '/bin/sh',
    args,
    model: '',
    accountFolder: '',
  }
  await forge.call('agent.save', { ...instance, variables: {}, unrestricted: false })
  const detail = await openNew(forge, await forge.addProject(), { title: 'Take a note' })
  const { page } = forge
  await page.getByRole('combobox', { name: 'Agent' }).selectOption('Scribe')
  await expect(page.getByRole('textbox', { name: 'Message' })).toHaveCount(0)
  await button(page, 'Start').click()

  await expect(page.locator('.xterm-rows')).toContainText('listening')
  await page.keyboard.type('hello\n')
  await expect(page.locator('.xterm-rows')).toContainText('written')
  await button(page, 'Ready for review').click()
  await inReview(page)
  expect(inFolder((await detail()).worktree).read('said.txt')).toBe('hello\n')
})
