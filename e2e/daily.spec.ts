import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './fixtures/app.ts'
import { card, column } from './fixtures/board.ts'
import { button } from './fixtures/controls.ts'
import { createRepository } from './fixtures/repository.ts'

test.use({ agents: [] })

test('a cloned project takes tasks in, and the keyboard reaches everything', async ({ forge, sandbox }) => {
  let { page } = forge
  async function command(words, option = words) {
    await page.keyboard.press('ControlOrMeta+k')
    await page.getByRole('combobox', { name: 'Search and commands' }).fill(words)
    await expect(page.getByRole('option', { selected: true })).toContainText(option)
    await page.keyboard.press('Enter')
  }

  await test.step('a project is added by its address', async () => {
    const origin = createRepository(undefined, { env: sandbox.env })
    await forge.pickFolder(sandbox.home)
    await page.getByRole('main').getByRole('button', { name: 'Add project' }).click()
    await page.getByLabel('Folder').fill(`file://${origin.path}`)
    await page.keyboard.press('Enter')
    await expect(page.getByLabel('Folder')).toHaveValue(join(sandbox.home, 'my shop'))
    await button(page, 'Trust and add').click()
    await expect(page.getByText('No tasks yet')).toBeVisible()
  })

  await test.step('an import is shown first, and a second one adds nothing', async () => {
    const buffer = Buffer.from(
      '\uFEFFID;Title;Status\r\nA-1;Größe ändern;Todo\r\nA-2;Refunds;Todo\r\nA-3;Search;Todo\r\nA-4;Old;Done\r\n',
    )
    const choose = () =>
      page.locator('input[type=file]').setInputFiles({ name: 'Linear.csv', mimeType: 'text/csv', buffer })
    await command('Import tasks')
    await expect(page.getByLabel('Paste a list')).toBeFocused()
    await choose()
    await expect(page.getByRole('dialog')).toContainText('Closed there')
    await forge.screenshot('import')
    await page.keyboard.press('ControlOrMeta+Enter')
    await expect(column(page, 'To do')).toContainText('Größe ändern')
    await button(page, 'Import and export').click()
    await page.getByRole('menuitem', { name: 'Import tasks…' }).click()
    await choose()
    await expect(page.getByRole('dialog')).toContainText('Already #3')
    await expect(button(page, 'Add 0 tasks')).toBeDisabled()
    await page.keyboard.press('Escape')
    await expect(page.getByRole('dialog')).toHaveCount(0)
  })

  await test.step('several cards are cancelled at once, and come back with Undo', async () => {
    await card(page, 1).click({ modifiers: ['ControlOrMeta'] })
    await card(page, 3).click({ modifiers: ['Shift'] })
    await expect(button(page, 'Cancel 3')).toBeVisible()
    await forge.screenshot('selection')
    await button(page, 'Cancel 3').click()
    await expect(page.locator('[data-task]')).toHaveCount(0)
    await button(page, 'Undo').click()
    await expect(page.locator('[data-task]')).toHaveCount(3)
  })

  await test.step('by feature, a range is of the rows on screen', async () => {
    const feature = { projectId: 1, kind: 'feature', key: 'SHOP', fields: { name: 'Shop' } }
    const { id: featureId } = await forge.call('entry.add', feature)
    for (const taskId of [1, 3]) await forge.call('task.edit', { taskId, featureId })
    await button(page, 'By feature').click()
    await expect(page.getByRole('heading', { name: 'Shop 2' })).toBeVisible()
    await card(page, 1).click({ modifiers: ['ControlOrMeta'] })
    await card(page, 3).click({ modifiers: ['Shift'] })
    await expect(page.getByRole('toolbar', { name: 'Selected tasks' })).toContainText('2 tasks selected')
    await page.keyboard.press('Escape')
    // The actions of the card with the cursor also say #3.
    await command('#3', '#3 Search')
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Search')
  })

  await test.step("the palette finds a task and its screen's actions, and history leads back", async () => {
    await command('refunds', '#2 Refunds')
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Refunds')
    await command('Cancel task')
    await expect(page.getByRole('banner').or(page.locator('header'))).toContainText('Cancelled')
    await command('Go to Insights')
    await expect(page.getByText('Nothing to chart yet')).toBeVisible()
    await page.keyboard.press('ControlOrMeta+[')
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Refunds')
    await forge.app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('shortcuts').click())
    await expect(page.getByRole('dialog')).toContainText('Lift a card')
    await forge.screenshot('shortcuts')
    await page.keyboard.press('Escape')
  })

  await test.step('an export is saved where the person says', async () => {
    const filePath = join(sandbox.home, 'tasks.json')
    await forge.app.evaluate(({ dialog }, picked) => (dialog.showSaveDialog = async () => picked), {
      filePath,
    })
    await command('Export tasks as JSON')
    await expect(page.getByText(`Saved ${filePath}`)).toBeVisible()
    expect(JSON.parse(readFileSync(filePath, 'utf8')).map(({ status }) => status)).toEqual([
      'todo',
      'cancelled',
      'todo',
    ])
  })

  await test.step('the screen, a pane and a draft with its files survive a restart', async () => {
    await command('Search', 'Search')
    await page.getByRole('textbox', { name: 'Message' }).fill('Half a thought')
    const files = ['sketch.png', 'wrong.txt'].map((name) => ({
      name,
      mimeType: '',
      buffer: Buffer.from(name),
    }))
    await page.locator('input[type=file]').setInputFiles(files)
    await button(page, 'Remove wrong.txt').click()
    const width = async () => (await page.getByLabel('About this task').boundingBox()).width
    const before = await width()
    await page.getByRole('separator').press('ArrowLeft')
    await expect.poll(width).toBe(before + 16)
    const stored = (added = []) =>
      page.evaluate(async (keys) => {
        const result = (request) =>
          new Promise((resolve) => (request.onsuccess = () => resolve(request.result)))
        const database = await result(indexedDB.open('keyval-store'))
        const store = database.transaction('keyval', 'readwrite').objectStore('keyval')
        for (const key of keys) store.put([], key)
        return result(store.getAllKeys())
      }, added)
    const abandoned = ['message:99', 'task:1:99', 'task:9:new', 'feature:1:99', 'feature:9:new']
    await stored([...abandoned, 'task:1:new', 'task:1:2'])
    page = await forge.relaunch()
    await expect(page.getByRole('textbox', { name: 'Message' })).toHaveValue('Half a thought')
    await expect
      .poll(stored, 'only the files of drafts whose owner is gone are removed')
      .toEqual(['message:3', 'task:1:2', 'task:1:new'])
    await expect(page.getByRole('list', { name: 'Attachments' })).toHaveText('sketch.png')
    expect(await width()).toBe(before + 16)
  })
})
