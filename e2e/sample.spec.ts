import { expect, test } from './fixtures/app.ts'
import { inFolder } from './fixtures/repository.ts'

test.use({ agents: [] })

test('a newcomer with no agent sees the whole loop in the sample', async ({ forge, sandbox }) => {
  const { page } = forge
  const press = (name) => page.getByRole('button', { name }).click()
  const card = (column, title) =>
    page.getByRole('region', { name: column }).getByRole('article').filter({ hasText: title })
  const open = (column, title) => card(column, title).getByRole('heading').click()
  const [discount, quantities, receipt] = ['Add discount codes', 'Count quantities', 'Print a receipt']

  async function land(title) {
    await open('Review', title)
    await press('Approve and land')
    await page.getByRole('dialog').getByRole('button', { name: 'Approve and land' }).click()
    await expect(page.getByText('Landed on main').first()).toBeVisible()
    await press('Back')
  }

  await press('Try the sample project')
  await expect(page.getByRole('region', { name: 'Working' })).toContainText('Drag a card here')
  for (const title of [receipt, quantities, discount]) {
    await open('To do', title)
    await press(/^Start$/)
    await press('Back')
  }
  await expect(card('Queued', receipt)).toContainText('#1')
  await card('Needs you', discount).getByRole('button', { name: 'Round up' }).click()
  await card('Needs you', quantities).getByRole('button', { name: 'Allow' }).click()

  await open('Review', discount)
  await expect(page.getByText('Math.ceil')).toBeVisible()
  await press('Request changes')
  await page.getByLabel('What should change?').fill('Cover more cases.')
  await page.getByRole('dialog').getByRole('button', { name: 'Send' }).click()
  await expect(page.getByRole('dialog')).toBeHidden()
  await press('Back')
  await expect(card('Review', discount)).toContainText('Changed since')
  for (const title of [discount, quantities, receipt]) await land(title)

  await open('Done', receipt)
  await expect(page.getByText('a script, with no model behind it')).toBeVisible()
  const repository = inFolder((await forge.call('overview')).projects[0].path, sandbox.env)
  expect(repository.git('log', '--format=%s').split('\n')).toEqual([
    receipt,
    'Count quantities in the cart total',
    discount,
    'Initial commit',
  ])
  expect(repository.read('test/discount.test.js')).toContain('needs no code')
})
