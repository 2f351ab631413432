import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { execa } from 'execa'
import { expect, test } from './fixtures/app.ts'
import { runCli } from './fixtures/launch.ts'
import { mcp, say, write } from './fixtures/model.ts'

test.use({ agents: ['claude', 'codex'] })

test("the lines in Settings work, and the SDK's client drives forge mcp", async ({ forge, sandbox }) => {
  const { path: cwd } = await forge.addProject()
  const { page } = forge
  const launcher = join(sandbox.env.FORGE_HOME, 'bin', 'forge')
  const shell = execa({ shell: true, cwd, env: sandbox.env, extendEnv: false })

  await test.step('Claude Code and Codex take their lines', async () => {
    await page.getByText('Settings', { exact: true }).click()
    for (const name of ['Claude Code', 'Codex'])
      await shell(
        await page
          .getByRole('group', { name, exact: true })
          .getByText(/mcp add/)
          .innerText(),
      )
    await page.getByRole('button', { name: 'Copy the line for Codex' }).click()
    await expect(page.getByText('Copied.')).toBeVisible()
    expect((await shell('claude mcp list')).stdout).toMatch(/forge: .*Connected/)
    expect(JSON.parse((await shell('codex mcp get forge --json')).stdout).transport.command).toBe(launcher)
    const outside = await shell({ cwd: sandbox.home, reject: false })(`${launcher} mcp`)
    expect(outside).toMatchObject({ exitCode: 1, stdout: '', stderr: expect.stringContaining('project add') })
  })

  // Like Codex, this client passes on no display.
  await forge.quit()
  const { HOME, PATH, SHELL, TMPDIR } = sandbox.env
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(
    new StdioClientTransport({ command: launcher, args: ['mcp'], cwd, env: { HOME, PATH, SHELL, TMPDIR } }),
  )
  const text = async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text
  const value = async (name, input) => JSON.parse(await text(name, input))
  async function refusal(name, input) {
    const { isError, content } = await client.callTool({ name, arguments: input })
    expect(isError).toBe(true)
    return JSON.parse(content[0].text).error
  }

  await test.step('it starts the app, and has no tool that needs a task', async () => {
    const names = (await client.listTools()).tools.map(({ name }) => name)
    expect(names.filter((name) => /_(feature|workflow)s?$/.test(name))).toHaveLength(10)
    expect(names).not.toContain('ask_user')
    await expect(text('ask_user', { question: 'Well?' })).rejects.toThrow('nothing called ask_user')
  })

  await test.step('entries are written and read as in Feature Tree', async () => {
    const files = Array.from({ length: 8 }, (_, at) => `auth/${at}.js`)
    const code_symbols = ['login', { name: 'logout', location: 'auth/0.js', valid: true }]
    expect(await value('add_feature', { id: 'AUTH', name: 'Accounts', s: 3 })).toEqual({ ok: true })
    const login = { id: 'AUTH.login', name: 'Login', parent_id: 'AUTH', description: 'Password form' }
    expect(await value('add_feature', { ...login, files, code_symbols, uses: ['INFRA.db'] })).toEqual({
      ok: true,
      warnings: [expect.stringContaining('INFRA.db')],
    })
    await text('update_feature', { id: login.id, status: 'active', description: null, uses: [] })
    await text('add_workflow', { id: 'USER.enter', name: 'Enter', depends_on: [login.id] })
    await text('update_workflow', { id: 'USER.enter', steps: ['Open', 'Type'] })
    const card = await text('get_feature', { id: login.id })
    for (const part of [
      files.join(', '),
      'login, logout (auth/0.js)',
      'Password form',
      'Workflows (1): USER.enter',
    ])
      expect(card).toContain(part)
    expect(card).not.toContain('INFRA.db')
    expect(await text('get_workflow', { id: 'USER.enter' })).toMatch(/2\. Type.*Readiness: ready/s)
    expect((await value('search_features', { query: 'password' }))[0]).toEqual({
      id: login.id,
      name: 'Login',
      status: 'active',
      parent_id: 'AUTH',
    })
    expect(await value('search_workflows', { query: 'enter' })).toMatchObject([{ id: 'USER.enter' }])
  })

  await test.step('bad input is refused, and deleting follows the rules', async () => {
    for (const name of ['get_feature', 'update_feature', 'delete_workflow'])
      expect(await refusal(name, { id: 'NONE' })).toContain('not found')
    expect(await refusal('add_feature', { id: 'AUTH', name: 'Again' })).toContain('already')
    expect(await refusal('update_feature', { id: 'AUTH', status: 'finished' })).toContain('status')
    expect(await refusal('write_memory', { name: '../up', text: 'x' })).toContain('no slash')
    expect(await refusal('delete_feature', { id: 'AUTH' })).toContain('has children with status active')
    expect(await value('delete_feature', { id: 'AUTH.login' })).toEqual({ ok: true, type: 'soft' })
    expect(await value('delete_workflow', { id: 'USER.enter' })).toEqual({ ok: true, type: 'hard' })
  })

  await test.step('the client outlives a restart of the app', async () => {
    await text('write_memory', { name: 'scope', text: 'No apps.' })
    await runCli(['quit'], { env: sandbox.env })
    expect(await value('list_memories', {})).toEqual(['scope'])
    expect(await text('read_memory', { name: 'scope' })).toBe('No apps.')
  })
  await client.close()
})

test("a person sees an agent's lookups, its reply to a comment and its proposed task", async ({
  forge,
  model,
}) => {
  const { id: projectId } = await forge.addProject()
  const { page } = forge
  await forge.call('entry.add', {
    projectId,
    kind: 'feature',
    key: 'AUTH.passkeys',
    fields: { name: 'Passkeys' },
  })
  model.script(
    mcp('get_feature', { id: 'AUTH.passkeys' }),
    mcp('get_feature', { id: 'AUTH.none' }),
    mcp('propose_task', { title: 'Remove passwords', goal: 'Once everyone has a passkey.' }),
    write('keys.js', 'let keys\n'),
    say('Done.'),
  )
  const { id: taskId } = await forge.call('task.create', { projectId, title: 'Add passkeys', start: true })
  const { candidate: commit } = await forge.call('task.wait', { taskId, status: 'review' })
  const place = { taskId, commit, path: 'keys.js', side: 'new', startLine: 1, endLine: 1 }
  const { id } = await forge.call('comment.add', place)
  await forge.call('comment.edit', { commentId: id, body: 'Why is this empty?' })
  const reply = mcp('reply_to_comment', { id, reply: 'It is filled at sign-in.' })
  model.script(reply, write('keys.js', 'let keys\nexport { keys }\n'), say('Done.'))
  await forge.call('review.requestChanges', { taskId, commit, text: '' })
  expect((await reply.reached).text).toContain(`Comment ${id} on keys.js`)
  await forge.call('task.wait', { taskId, status: 'review' })

  await page.getByText('Add passkeys', { exact: true }).click()
  await expect(page.getByRole('article', { name: 'Comment on line 1' })).toContainText(
    'Claude saysIt is filled at sign-in.',
  )
  await page.getByText('Activity', { exact: true }).click()
  await expect(page.getByRole('log')).toContainText('Looked up AUTH.passkeys')
  await expect(page.getByRole('log')).toContainText('Briefed Claude')

  await page.getByText('Inbox', { exact: true }).click()
  await expect(page.getByText('Once everyone has a passkey.').first()).toBeVisible()
  await page.getByRole('button', { name: /Drop it/ }).click()
  await expect
    .poll(async () => (await forge.call('task.show', { projectId, number: 2 })).status)
    .toBe('cancelled')
})
