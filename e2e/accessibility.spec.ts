import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, test } from './fixtures/app.ts'
import { audit } from './fixtures/audit.ts'
import { card, column } from './fixtures/board.ts'
import { button } from './fixtures/controls.ts'

test.use({ agents: [] })

test('every screen passes axe, and the loop needs no mouse', async ({ forge, sandbox }) => {
  test.slow()
  const { page } = forge
  const key = (keys) => page.keyboard.press(keys)
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')]
  const sees = (text) => audit(main.getByText(text))
  const announces = (text) =>
    expect(page.locator('[aria-live=polite]').filter({ hasText: text })).toHaveCount(1)
  async function command(words) {
    await key('ControlOrMeta+k')
    await expect(page.getByRole('combobox', { name: 'Search and commands' })).toBeFocused()
    await page.keyboard.insertText(words)
    await expect(page.getByRole('option', { selected: true })).toContainText(words)
    await key('Enter')
  }
  async function seesDialog(text) {
    await audit(dialog.getByText(text))
    await key('Escape')
    await expect(dialog).toHaveCount(0)
  }

  await test.step('the first screens', async () => {
    await sees('No coding agent is installed')
    await command('Go to Inbox')
    await sees('Nothing needs you')
    await command('Add project')
    await audit(dialog)
    await dialog.getByRole('button', { name: 'Try the sample project' }).press('Enter')
    await expect(card(page, 3)).toBeVisible()
    await command('Go to Insights')
    await sees('Nothing to chart yet')
    await command('Go to Board')
  })

  await test.step('a task goes from To do to Done by keyboard', async () => {
    await expect(card(page, 1)).toBeVisible()
    await key('ArrowDown')
    await expect(card(page, 1)).toBeFocused()
    for (const keys of ['Space', 'ArrowRight', 'ArrowRight', 'Space']) await key(keys)
    await announces('Task 1 awaits your answer.')
    await expect(column(page, 'Needs you').getByRole('article')).toBeFocused()
    await sees('Round up')
    await command('Go to Inbox')
    await sees('needs your judgement')
    await key('Enter')
    await sees('My edits are real')
    await expect(main).toBeFocused()
    await expect(button(page, /Round up/)).toBeEnabled()
    await key('2')
    await announces('Task 1 awaits your review.')
    await key('ControlOrMeta+3')
    await expect(main.getByText('Math.ceil')).toBeVisible()
    await key('j')
    await key('c')
    await expect(page.getByRole('textbox', { name: 'Comment' })).toBeFocused()
    await page.keyboard.insertText('Cover more cases.')
    await key('Escape')
    await sees('Draft')
    await key('r')
    await expect(page.getByLabel('What should change?')).toBeFocused()
    await audit(dialog)
    await key('ControlOrMeta+Enter')
    await button(page, 'Review it').press('Enter')
    await expect(main).toBeFocused()
    await button(page, /^Approve and land/).press('Enter')
    await expect(dialog.locator(':focus')).toBeVisible()
    await key('ControlOrMeta+Enter')
    await announces('Task 1 has landed.')
    // If the dialog outlasts the button that opened it, it hands the focus to the screen's first control.
    await expect(page.locator('main:focus-within')).toBeVisible()
    await key('Escape')
    await expect(main.getByText('Nothing needs you')).toBeVisible()
    await command('Go to Board')
    await expect(column(page, 'Done').getByRole('article')).toBeFocused()
  })

  await test.step("the board's views and dialogs", async () => {
    await key('x')
    await key('.')
    await audit(page.getByRole('menu'))
    await key('Escape')
    await expect(card(page, 1)).toBeFocused()
    await key('c')
    await button(page, 'Criteria and options').press('Enter')
    await seesDialog('Acceptance criteria')
    await expect(card(page, 1)).toBeFocused()
    await key('ControlOrMeta+k')
    await seesDialog('On this screen')
    await key('?')
    await seesDialog('Lift a card')
    await command('Import tasks')
    await dialog.getByRole('textbox').fill('- Refunds\n- [x] Search')
    await key('ControlOrMeta+Enter')
    await seesDialog('Closed there')
    await command('List')
    await sees('Print a receipt')
    await command('Graph')
    await sees('#1 · Done')
  })

  await test.step('the tree, and a feature at its first gate', async () => {
    await command('Go to Workflows')
    await page.getByRole('tree').press('ArrowDown')
    await sees('Depends on')
    await key('e')
    await seesDialog('Edit workflow')
    await command('Go to Features')
    await sees('Choose a feature')
    await key('n')
    await button(page, 'Use it').press('Enter')
    await button(page, 'Gates and options').press('Enter')
    await audit(dialog.getByText('Ask me to approve the plan'))
    await key('ControlOrMeta+Enter')
    await sees('Approve revision 1 of the requirements?')
    await button(page, 'Read the requirements').press('Enter')
    await sees('Shipping costs $4.90')
  })

  await test.step('a clone under way', async () => {
    const silent = createServer().listen(0, '127.0.0.1').unref()
    await once(silent, 'listening')
    await forge.pickFolder(sandbox.home)
    await command('Add project')
    await dialog.getByLabel('Folder').fill(`http://127.0.0.1:${silent.address().port}/shop.git`)
    await button(dialog, 'Clone into a folder…').press('Enter')
    await seesDialog('Connecting…')
    silent.close()
  })

  await test.step('the other screens', async () => {
    for (const [screen, text] of [
      ['Autopilot', 'A new night'],
      ['Insights', 'At the first try'],
      ['Memory', 'whole cents'],
      ['Project settings', 'Setup command'],
      ['Settings', 'Not installed'],
    ]) {
      await command(`Go to ${screen}`)
      await sees(text)
    }
    await button(page, 'Add instance').first().press('Enter')
    await seesDialog('Arguments')
    await command('Diagnostics')
    await sees('Operations')
  })
})
