import { join } from 'node:path'
import { expect, test } from './fixtures/app.ts'
import { card, carry, column } from './fixtures/board.ts'
import { button } from './fixtures/controls.ts'
import { ask, fail, hang, run, say, write } from './fixtures/model.ts'
import { createRepository } from './fixtures/repository.ts'

test('a card is dragged to real Claude Code, answered, reviewed and landed', async ({
  forge,
  model,
  sandbox,
}) => {
  const { page } = forge
  const files = { 'src/cart.js': 'export const vat = 0\n', 'notes.md': 'Notes\n', '.gitignore': 'local.db\n' }
  const shop = createRepository(files, { branch: 'master', env: sandbox.env })
  const own = { 'notes.md': 'My edit\n', 'draft.txt': 'Untracked\n', 'local.db': 'Ignored\n' }
  shop.write(own)
  const log = page.getByRole('log')

  await test.step('a subfolder is picked, and its repository becomes the project', async () => {
    await forge.pickFolder(join(shop.path, 'src'))
    await page.getByRole('main').getByRole('button', { name: 'Add project' }).click()
    await button(page, 'Browse…').click()
    await button(page, 'Trust and add').click()
    await expect(page.getByRole('main')).toContainText('master')
  })

  await test.step('a task is written and dropped on Working, and a failed run asks', async () => {
    model.script(fail(401))
    await button(page, 'New task').click()
    await page.getByRole('textbox', { name: 'Prompt' }).fill('Charge VAT\nOrders are sold without it.')
    await button(page, 'Criteria and options').click()
    await page.getByLabel('Acceptance criteria').fill('The rate is right')
    await button(page, 'Create').click()
    await carry(page, 1, column(page, 'Working'))
    await page.mouse.up()
    await expect(column(page, 'Needs you')).toContainText('Claude is not signed in')
  })

  const thinking = hang()
  await test.step('its question and its command are answered, in the task and on the card', async () => {
    model.script(
      ask('Which rate?', ['19 (Recommended)', '7']),
      run('npm pkg get name'),
      write('src/cart.js', 'export const vat = 19\n'),
    )
    model.script(thinking, say('All tests pass.'), say('Noted.'))
    await card(page, 1).getByRole('heading').click()
    await button(page, /Retry/).click()
    await button(page, /19\s*Recommended/).click()
    await page.keyboard.press('Escape')
    await expect(card(page, 1)).toContainText('npm pkg get name')
    await card(page, 1).getByRole('button', { name: 'Allow' }).click()
    await thinking.reached
  })

  await test.step('facts stand apart from claims, and a follow-up waits its turn', async () => {
    await card(page, 1).getByRole('heading').click()
    await expect(log).toContainText(/Edited\s*src\/cart.js/)
    await page.getByRole('textbox', { name: 'Message' }).fill('Keep it in one place')
    await page.keyboard.press('ControlOrMeta+Enter')
    await expect(page.getByRole('main')).toContainText('Queued')
    thinking.release()
    await expect(log).toContainText(/Claude says\s*All tests pass\./)
    await expect(log).toContainText(/Turn 3[^]*tokens[^]*Captured revision/)
    await forge.screenshot('task')
    await button(page, /^Back/).click()
  })

  await test.step('the review opens on the diff, and changes make its verdict stale', async () => {
    model.script(
      write('src/cart.js', 'export const VAT_PERCENT = 19\n'),
      say('Renamed.\nCommit message: Charge 19% VAT'),
    )
    await card(page, 1).getByRole('heading').click()
    await expect(page.locator('[data-change=added]')).toContainText('export const vat = 19')
    await button(page, /^Request changes/).click()
    await page.getByLabel('What should change?').fill('Name the unit')
    await button(page, 'Send').click()
    await button(page, 'Review it').click()
    await expect(page.getByRole('complementary', { name: 'Review' })).toContainText('STALE')
  })

  await test.step('a local file in the way is named, and then it lands beside the rest', async () => {
    shop.write({ 'src/cart.js': 'mine\n' })
    // With a criterion unticked, an approval that got through would open a dialog over the checkbox.
    await page.getByRole('textbox', { name: 'Landing message' }).press('ControlOrMeta+Shift+L')
    await expect(page.getByRole('dialog'), 'the chord rests while typing').toHaveCount(0)
    await page.getByLabel('The rate is right').click()
    await expect(page.getByLabel('The rate is right')).toBeChecked()
    await page.keyboard.press('ControlOrMeta+Shift+L')
    await button(page, 'Activity').click()
    await expect(page.getByRole('main')).toContainText('Landing would overwrite your changes to src/cart.js')
    expect(shop.read('src/cart.js')).toBe('mine\n')
    shop.git('restore', 'src/cart.js')
    await button(page, /Retry/).click()
    await expect(log).toContainText('Landed on master')
  })

  expect(shop.git('log', '--format=%an: %s', 'master')).toBe('Test User: Charge 19% VAT\nTest User: Start')
  expect(shop.read('src/cart.js')).toBe('export const VAT_PERCENT = 19\n')
  expect(Object.keys(own).map(shop.read)).toEqual(Object.values(own))
  expect(shop.git('status', '--porcelain')).toBe(' M notes.md\n?? draft.txt')
})
