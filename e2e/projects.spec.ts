import { mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './fixtures/app.ts'
import { button } from './fixtures/controls.ts'
import { inFolder } from './fixtures/repository.ts'

test('a plain folder becomes a project, is tried, moved, configured and removed', async ({
  forge,
  sandbox,
}) => {
  const { page } = forge
  rmSync(join(sandbox.home, '.gitconfig'))
  const path = join(sandbox.home, 'my shop')
  mkdirSync(path)
  const folder = inFolder(path, sandbox.env)
  folder.write({ Makefile: 'test:\n\ttrue\n', '.gitignore': '.env\n', '.env': 'KEY=1\n' })

  await page.getByRole('main').getByRole('button', { name: 'Add project' }).click()
  await page.getByLabel('Folder').fill(join(sandbox.home, 'nowhere'))
  await page.keyboard.press('Enter')
  await expect(page.getByRole('alert')).toContainText('nowhere')
  await forge.pickFolder(path)
  await button(page, 'Browse…').click()
  await page.getByLabel('Your name').fill('Test User')
  await page.getByLabel('Your email').fill('test@example.com')
  await expect(button(page, 'Trust and add')).toBeDisabled()
  await button(page, 'Create the repository').click()

  await expect(page.getByLabel('Files to copy')).toHaveValue('.env')
  const command = page.getByRole('group', { name: 'Check 1' }).getByLabel('Command')
  await expect(command).toHaveValue('make test')
  expect(folder.git('ls-files').split('\n')).toEqual(['.gitignore', 'Makefile'])
  await command.fill('grep KEY .env')
  await button(page, 'Trust and add').click()
  await expect(page.getByText('1 check passed on')).toBeVisible()

  const projectId = (await forge.call('overview')).projects[0].id
  await button(page, 'Project settings').click()
  await command.fill('echo broken on purpose; false')
  await button(page, 'Add rule').click()
  await page.getByLabel('Pattern').fill('make lint')
  await page.getByLabel('Branch names').fill('no spaces allowed')
  await button(page, 'Save').click()
  await expect(page.getByRole('alert')).toContainText('Use letters, digits')
  await page.getByLabel('Branch names').fill('work/{number}')
  await button(page, 'Save').click()
  await button(page, 'Try now').click()
  const trial = page.getByRole('region', { name: 'Trial on' })
  await expect
    .poll(async () => (await forge.call('project.trial', { projectId })).checks[0]?.state)
    .toBe('failed')
  await trial.getByText('test', { exact: true }).click()
  await expect(page.getByRole('dialog')).toContainText('broken on purpose')
  await button(page, 'Close').click()
  expect((await forge.call('overview')).projects[0].settings).toMatchObject({
    allowRules: [{ kind: 'command', pattern: 'make lint' }],
    branchPattern: 'work/{number}',
  })

  const moved = inFolder(`${path} moved`, sandbox.env)
  renameSync(path, moved.path)
  await button(page, 'Board').click()
  await forge.pickFolder(moved.path)
  await button(page, 'Locate…').click()
  await expect(button(page, 'Locate…')).toBeHidden()

  moved.git('branch', '-m', 'trunk')
  await button(page, 'Project settings').click()
  await page.getByRole('combobox', { name: 'Choose a base branch' }).selectOption('trunk')
  await expect(page.getByRole('heading', { name: 'Trial on trunk' })).toBeVisible()

  moved.git('config', '--remove-section', 'user')
  await button(page, 'Board').click()
  await button(page, 'Set identity…').click()
  await page.getByLabel('Your name').fill('Other User')
  await page.getByLabel('Your email').fill('other@example.com')
  await button(page, 'Set identity').click()
  await expect(page.getByText('Check again')).toBeHidden()
  expect(moved.git('config', 'user.name')).toBe('Other User')

  await button(page, 'Project settings').click()
  await button(page, 'Remove project…').click()
  await button(page, 'Remove project').click()
  await expect(page.getByRole('heading', { name: 'Welcome to Forge' })).toBeVisible()
  expect(moved.read('.env')).toBe('KEY=1\n')
})

test('settings test an agent, add an instance, set a limit and free disk space', async ({ forge }) => {
  const { page } = forge
  const { id: projectId } = await forge.addProject(undefined, { spare: false })
  const { id: taskId } = await forge.call('task.create', {
    projectId,
    title: 'Tidy',
    mode: 'manual',
    start: true,
  })
  await expect(page.getByRole('region', { name: 'Working' })).toContainText('By hand')
  await forge.call('task.shelve', { taskId })

  await button(page, 'Settings').click()
  const agents = page.getByRole('region', { name: 'Agents' })
  const claude = agents.getByRole('group', { name: 'Claude Code' })
  await expect(claude).toContainText(/\d+\.\d+\.\d+/)
  await expect(agents.getByRole('group', { name: 'Codex' })).toContainText('npm install -g @openai/codex')

  await claude.getByRole('button', { name: 'Add instance' }).click()
  await page.getByLabel('Name', { exact: true }).fill('Work account')
  await page.getByLabel('Variables').fill('not a variable')
  await button(page, 'Save').click()
  await expect(page.getByRole('alert')).toContainText('NAME=value')
  await page.getByLabel('Variables').fill('TOKEN=$NOT_SET')
  await button(page, 'Save').click()
  const work = claude.getByRole('listitem', { name: 'Work account' })
  await work.getByRole('button', { name: 'Test' }).click()
  await expect(work.getByRole('alert')).toContainText('$NOT_SET')

  await page.getByLabel('Agents at once').fill('3')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('navigation', { name: 'Forge' })).toContainText('0 of 3 agents')

  await page.getByLabel('#1 Tidy').check()
  await page.getByRole('button', { name: 'Clean up' }).click()
  await page.getByRole('dialog').getByRole('button', { name: 'Clean up' }).click()
  await expect(page.getByText('Forge keeps no folders now')).toBeVisible()
})

test.describe('with no agent installed', () => {
  test.use({ agents: [] })

  test('the welcome says so, and the sample project opens', async ({ forge }) => {
    await expect(forge.page.getByText('No coding agent is installed')).toBeVisible()
    await forge.page.getByRole('button', { name: 'Try the sample project' }).click()
    await expect(forge.page.locator('[data-task="1"]')).toBeVisible()
  })
})
