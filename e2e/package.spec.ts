import { mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { execa } from 'execa'
import { launch } from './bench/app.ts'
import { expect, test } from './fixtures/app.ts'
import { ROOT } from './fixtures/launch.ts'
import { createRepository, inFolder } from './fixtures/repository.ts'

test.use({ agents: [] })
test.skip(process.platform !== 'linux', 'The archive is the Linux package.')

test('the packaged app takes a task to landing, and gives a working forge command', async ({ sandbox }) => {
  test.slow()
  const { env } = sandbox
  const installed = join(sandbox.root, 'my apps')
  const program = join(installed, 'forge-desktop')

  await test.step('it is built with only what it needs', async () => {
    const output = join(sandbox.root, 'dist')
    const options = ['--linux', 'tar.gz', '-c.compression=store', `-c.directories.output=${output}`]
    await execa(env.FORGE_TEST_NODE, ['build/package.mjs', ...options], { cwd: ROOT })
    const archive = readdirSync(output).find((name) => name.endsWith('.tar.gz'))
    mkdirSync(installed)
    await execa('tar', ['-xf', join(output, archive), '--strip-components=1', '-C', installed])
    const unpacked = join(installed, 'resources/app.asar.unpacked/node_modules')
    const prebuilds = (name) => readdirSync(join(unpacked, name, 'prebuilds'))
    expect(prebuilds('better-sqlite3')).toEqual([`linux-${process.arch}.node`])
    expect(prebuilds('node-pty')).toEqual([`linux-${process.arch}`])
  })

  const { page, call, close } = await launch(env, { program })
  page.setDefaultTimeout(30_000)
  const press = (name) => page.getByRole('button', { name }).click()
  const card = (column) =>
    page.getByRole('region', { name: column }).getByRole('article').filter({ hasText: 'Add discount codes' })

  await press('Try the sample project')
  await card('To do').getByRole('heading').click()
  const [{ id: projectId, path }] = (await call('overview')).projects

  await test.step('the sample agent works, a shell opens, and the work lands', async () => {
    await press(/^Start$/)
    await press('Back')
    await card('Needs you').getByRole('button', { name: 'Round up' }).click()
    await card('Review').getByRole('heading').click()
    await expect(page.getByText('Math.ceil')).toBeVisible()
    await press(/^Terminal/)
    await press('Open a shell')
    await expect(page.getByRole('textbox', { name: 'Terminal input' })).toBeFocused()
    await page.keyboard.type('echo $((6 * 7))-in-a-pty\n')
    await expect(page.locator('.xterm-rows')).toContainText('42-in-a-pty')
    await press(/^Changes/)
    await press('Approve and land')
    await page.getByRole('dialog').getByRole('button', { name: 'Approve and land' }).click()
    await expect(page.getByText('Landed on main').first()).toBeVisible()
    expect(inFolder(path, env).git('log', '-1', '--format=%s')).toBe('Add discount codes')
  })

  await test.step('the bundled model finds a feature by other words', async () => {
    const found = await call('tree.search', { projectId, kind: 'feature', query: 'coupon voucher' })
    expect(found).toMatchObject({ degraded: null })
    expect(found.entries[0].key).toBe('SHOP.discounts')
  })

  const link = join(sandbox.home, '.local/bin/forge')
  await test.step('it puts forge on PATH, and says what is left to do', async () => {
    await page.getByText('Settings', { exact: true }).click()
    await press('Put forge on PATH')
    const line = await page.getByText('export PATH').innerText()
    await execa(line, { shell: true, env, extendEnv: false })
    await press('Put forge on PATH')
    await expect(page.getByText(`It is on your PATH, at ${link}`)).toBeVisible()
  })
  const forge = (cwd, ...args) => execa(link, args, { cwd, env, extendEnv: false })

  await test.step('forge alone shows a board, or offers to add the repository', async () => {
    await forge(join(path, 'src'))
    await expect(card('Done')).toBeVisible()
    const other = createRepository(undefined, { env })
    await forge(other.path)
    await expect(page.getByRole('button', { name: 'Trust and add' })).toBeEnabled()
    await expect(page.getByLabel('Folder')).toHaveValue(other.path)
    expect((await call('overview')).projects).toHaveLength(1)
  })
  await close()

  await test.step('forge mcp starts the app again', async () => {
    const client = new Client({ name: 'test', version: '1' })
    await client.connect(new StdioClientTransport({ command: link, args: ['mcp'], cwd: path, env }))
    const { content } = await client.callTool({ name: 'get_feature', arguments: { id: 'SHOP.discounts' } })
    expect(content[0].text).toContain('src/discount.js')
    await client.close()
    expect((await forge(path, 'task', 'list', '--status', 'done')).stdout).toContain('Add discount codes')
    await forge(path, 'quit')
  })
})
