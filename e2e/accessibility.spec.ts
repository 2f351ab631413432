import { AxeBuilder } from '@axe-core/playwright'
import type { Page } from '@playwright/test'
import { expect, test } from './fixtures/app.ts'
import { card, column } from './fixtures/board.ts'

test.use({ agents: [] })

/** Once `shown` is there, axe finds nothing in either theme, and nothing on the page is set to move. */
async function audit(page: Page, shown) {
  await expect(shown.first()).toBeVisible()
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' })
    // The usual mode opens a second page, which Electron cannot.
    const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ['violations'] })
    const { violations } = await axe.analyze()
    const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
    expect.soft(found, `${shown} in the ${colorScheme} theme`).toEqual([])
  }
  const moving = await page.locator('body *').evaluateAll((elements) =>
    elements
      .filter((element) => {
        const { animationName, transitionDuration, scrollBehavior } = getComputedStyle(element)
        return animationName !== 'none' || transitionDuration !== '0s' || scrollBehavior === 'smooth'
      })
      .map(({ className }) => className),
  )
  expect.soft(moving, `motion beside ${shown}`).toEqual([])
}

test('every screen passes axe, and the loop needs no mouse', async ({ forge }) => {
  test.slow()
  const { page } = forge
  const key = (keys) => page.keyboard.press(keys)
  const button = (name) => page.getByRole('button', { name })
  const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')]
  const sees = (text) => audit(page, main.getByText(text))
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
    await audit(page, dialog.getByText(text))
    await key('Escape')
    await expect(dialog).toHaveCount(0)
  }

  await test.step('the first screens', async () => {
    await sees('No coding agent is installed')
    await command('Go to Inbox')
    await sees('Nothing needs you')
    await command('Add project')
    await audit(page, dialog)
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
    await expect(button('Round up')).toBeEnabled()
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
    await audit(page, dialog)
    await key('ControlOrMeta+Enter')
    await button('Review it').press('Enter')
    await expect(main).toBeFocused()
    await button('Approve and land').press('Enter')
    await expect(dialog.locator(':focus')).toBeVisible()
    await key('ControlOrMeta+Enter')
    await announces('Task 1 has landed.')
    await expect(main).toBeFocused()
    await key('Escape')
    await expect(main.getByText('Nothing needs you')).toBeVisible()
    await command('Go to Board')
    await expect(column(page, 'Done').getByRole('article')).toBeFocused()
  })

  await test.step("the board's views and dialogs", async () => {
    await key('x')
    await key('.')
    await audit(page, page.getByRole('menu'))
    await key('Escape')
    await expect(card(page, 1)).toBeFocused()
    await key('c')
    await button('Criteria and options').press('Enter')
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
    await button('Use it').press('Enter')
    await button('Gates and options').press('Enter')
    await audit(page, dialog.getByText('Ask me to approve the plan'))
    await key('ControlOrMeta+Enter')
    await sees('Approve revision 1 of the requirements?')
    await button('Read the requirements').press('Enter')
    await sees('Shipping costs $4.90')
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
    await button('Add instance').first().press('Enter')
    await seesDialog('Arguments')
    await command('Diagnostics')
    await sees('Operations')
  })
})
