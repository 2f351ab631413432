import { test as base, expect } from './fixtures/app.ts'
import { audit } from './fixtures/audit.ts'
import { column } from './fixtures/board.ts'
import { button } from './fixtures/controls.ts'
import { startGitHub } from './fixtures/github.ts'
import { say, write } from './fixtures/model.ts'
import { createRepository } from './fixtures/repository.ts'

const test = base.extend<{ github: Awaited<ReturnType<typeof startGitHub>> }>({
  async github({ sandbox }, provide) {
    const github = await startGitHub()
    sandbox.env.MY_TOKEN = github.env.GH_ENTERPRISE_TOKEN
    await provide(github)
    github.stop()
  },
})

// `github` comes first, so that the app starts with its variable.
test('a person sets up pull requests, sees CI fixed, passes on a comment and merges', async ({
  github,
  forge,
  model,
  sandbox,
}) => {
  const { page } = forge
  const repository = createRepository(undefined, { env: sandbox.env })
  const remote = github.host(repository, sandbox.env)
  github.rules.protected = true
  github.setCi(remote.tip('main'), 'success')

  await page.getByText('Settings', { exact: true }).click()
  const settings = page.getByRole('region', { name: 'GitHub' })
  await settings.getByLabel('Host').fill(github.env.GH_HOST)
  await settings.getByLabel('Token').fill('$MY_TOKEN')
  await button(page, 'Save token').click()
  await expect(settings).toContainText('comes from $MY_TOKEN')

  await forge.pickFolder(repository.path)
  await button(page, /^Add project/)
    .first()
    .click()
  await button(page, 'Browse…').click()
  await expect(page.getByLabel('Work lands')).toHaveValue('local')
  expect(github.requests).toEqual([])
  await button(page, 'Ask GitHub').click()
  await audit(page.getByText('Forge proposes landing by pull request.'))
  await button(page, /^Trust and add/).click()
  await expect(page.getByRole('dialog')).toBeHidden()

  const [{ id: projectId }] = (await forge.call('overview')).projects
  model.script(
    ...['cart', 'fix', 'name'].flatMap((name) => [write(`${name}.js`, 'export {}\n'), say('Done.')]),
  )
  const { id: taskId } = await forge.call('task.create', { projectId, title: 'Add a cart', start: true })
  await forge.call('task.wait', { taskId, status: 'review' })
  const card = page.getByRole('article').filter({ hasText: 'Add a cart' })
  await card.click()
  await button(page, /^Approve and open PR/).click()
  const pull = page.getByRole('region', { name: 'Pull request' })
  await expect(pull).toContainText('Waits for CI to start')
  await page.keyboard.press('Escape')
  await expect(card).toContainText('PR #1 · Waits for CI to start')
  await card.click()

  github.setCi(github.head(1), 'failure', { log: '##[error]cart is empty' })
  await button(page, 'Check now').click()
  await expect(pull.getByRole('group')).toContainText('Waits for CI', { timeout: 60_000 })
  github.setCi(github.head(1), 'success', { name: 'lint' })
  github.setCi(github.head(1), 'success')
  await button(page, 'Check now').click()
  await expect(pull.getByRole('group')).toContainText('Fixed')
  await pull.getByText('CI fix, try 1').click()
  await audit(pull.getByText('cart is empty'))
  await button(page, 'Review it').click()
  await expect(button(page, /^Approve for the PR/)).toBeVisible()

  github.comment(1, 'line', 'reviewer', '<b>Name</b> it. <!-- unseen on GitHub -->', {
    path: 'cart.js',
    line: 1,
  })
  await button(page, 'Comments…').click()
  await page.getByLabel('<b>Name</b> it. <!-- unseen on GitHub -->').check()
  await audit(page.getByRole('dialog'))
  await button(page, /^Send to the agent/).click()
  await expect(page.getByRole('region', { name: 'Revision 3' })).toBeVisible({ timeout: 60_000 })
  await button(page, 'Review it').click()
  await button(page, /^Approve for the PR/).click()
  await expect(button(page, 'Merge without green CI…')).toBeVisible()
  github.setCi(github.head(1), 'pending')
  await button(page, 'Check now').click()
  await expect(button(page, 'Turn auto-merge on')).toBeVisible()
  github.setCi(github.head(1), 'success')
  await button(page, 'Check now').click()
  await button(page, `Merge ${github.head(1).slice(0, 7)}`).click()
  await expect(pull).toContainText('Merged')
  expect(remote.git('ls-tree', '--name-only', 'main')).toBe('README.md\ncart.js\nfix.js\nname.js')

  await test.step('open issues are imported, and pull requests are not', async () => {
    github.issues.push({ number: 7, title: 'Totals are off', body: 'By a cent.', labels: [] })
    await page.getByRole('navigation', { name: 'Forge' }).getByRole('button', { name: 'Board' }).click()
    await button(page, 'Import and export').click()
    await page.getByRole('menuitem', { name: 'Import tasks…' }).click()
    await button(page, 'GitHub issues').click()
    await expect(page.getByRole('dialog')).toContainText('By a cent.')
    await button(page, /^Add 1 task/).click()
    await expect(column(page, 'To do')).toContainText('Totals are off')
  })
})
