import { expect, test } from './fixtures/app.ts'
import { button } from './fixtures/controls.ts'
import { ask, run, say, tool, write } from './fixtures/model.ts'

test('questions, permissions and reviews of two projects are worked by keyboard', async ({
  forge,
  model,
}) => {
  const { page } = forge
  const [shop, docs] = [await forge.addProject(), await forge.addProject()]
  const start = (project, title) => forge.call('task.create', { projectId: project.id, title, start: true })
  const decision = page.getByRole('region', { name: 'Decision' })
  const selected = page.getByRole('option', { selected: true })
  const press = async (key) => {
    await expect(decision.getByRole('button').first()).toBeEnabled()
    await page.keyboard.press(key)
  }
  await page.getByRole('button', { name: /^Inbox/ }).click()
  await expect(page.getByText('Nothing needs you')).toBeVisible()

  const browsers = ['Firefox', 'Safari', 'Edge'].map((label) => ({ label, description: '' }))
  const questions = [
    { question: 'Which browsers?', header: 'Browsers', options: browsers, multiSelect: true },
  ]
  const answered = write('keys.js', 'keys\n')
  model.scriptFor(
    'Store passkeys',
    ask('Several keys?', ['Yes (Recommended)', 'One only']),
    tool('AskUserQuestion', { questions }),
    answered,
    say('Stored.'),
  )
  await start(shop, 'Store passkeys')
  await expect(decision.getByRole('button', { name: /Yes/ })).toContainText('Recommended')

  await test.step('a new item leaves the selection alone', async () => {
    model.scriptFor(
      'Build the site',
      run('node -e "fs.mkdirSync(`a`)"'),
      run('node --print 6*7'),
      write('site.js', 'x\n'),
    )
    await start(docs, 'Build the site')
    await expect(page.getByRole('option')).toHaveCount(2)
    await expect(selected).toContainText('Store passkeys')
  })

  await test.step('a key that is held down does not answer the next Decision', async () => {
    await page.keyboard.press('j')
    await expect(decision).toContainText('fs.mkdirSync')
    await expect(decision.getByRole('button').first()).toBeEnabled()
    await page.keyboard.down('1')
    await expect(page.getByRole('option').filter({ hasText: '6*7' })).toBeVisible()
    await page.keyboard.press('ArrowDown')
    await expect(decision).toContainText('6*7')
    await expect(decision.getByRole('button').first()).toBeEnabled()
    await page.keyboard.down('1')
    await page.keyboard.up('1')
    await page.keyboard.press('k')
    await expect(decision).toContainText('Several keys?')
  })

  await test.step('an answer is given in own words, or as several picks', async () => {
    await press('3')
    await page.keyboard.type('Just 2 keys')
    await page.keyboard.press('Control+Enter')
    await expect(page.getByRole('option').filter({ hasText: 'Which browsers?' })).toBeVisible()
    await expect(selected).toContainText('6*7')
    await page.keyboard.press('j')
    await press('1')
    await press('3')
    await page.keyboard.press('Control+Enter')
    const { text } = await answered.reached
    expect(text).toContain('Just 2 keys')
    expect(text).toMatch(/Firefox, ?Edge/)
  })

  await test.step('a review shows its size and proof, and opens on its diff', async () => {
    await expect(page.getByRole('option').filter({ hasText: 'Ready for review' })).toBeVisible()
    await page.keyboard.press('j')
    const review = page.getByRole('region', { name: 'Review' })
    await expect(review).toContainText('1 file changed')
    await expect(review).toContainText('No check has proven this revision')
    await page.keyboard.press('Enter')
    await expect(page.getByRole('button', { name: 'Changes', exact: true, pressed: true })).toBeVisible()
    await page.keyboard.press('Control+1')
    await expect(page.getByRole('log', { name: 'Activity' })).toContainText('answered by you')
    await page.keyboard.press('Escape')
    await expect(selected).toContainText('Ready for review')
  })
})

test('a card allows a command only if it shows the whole of it', async ({ forge, model }) => {
  const { page } = forge
  const project = await forge.addProject()
  const long = `node --print "'${'long '.repeat(30)}' + 'tail'"`
  model.script(run('node --print 6*7'), run(long))
  await forge.call('task.create', { projectId: project.id, title: 'Compute', start: true })

  await expect(page.getByText('node --print 6*7', { exact: true })).toBeVisible()
  await button(page, 'Allow').click()
  const open = button(page, 'Open to answer')
  await expect(open).toBeVisible()
  await expect(button(page, 'Allow')).toHaveCount(0)
  await open.click()
  await expect(page.getByRole('region', { name: 'Decision' }).locator('pre')).toHaveText(long)
  const activity = page.getByRole('log', { name: 'Activity' })
  await expect(activity).toContainText('Ran node --print 6*7')
  await expect(activity).toContainText('Waits to run node --print')
})
