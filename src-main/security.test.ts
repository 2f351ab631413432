import { existsSync, readdirSync, symlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { contract } from '#shared/contract/index.ts'
import { hang, write } from '../e2e/fixtures/model.ts'
import { check, openWorkspace } from '../e2e/fixtures/workspace.ts'
import { TOOLS } from './mcp/catalog.ts'
import { dataFolder } from './workspace.ts'

test('titles and file names that look like options or shell code land as they are', async () => {
  const { addProject, call } = await openWorkspace({ agents: [] })
  const marker = join(process.env.HOME, 'marker')
  const shop = await addProject(undefined, {
    branchPattern: '{slug}',
    checks: [check('unit', 'true', { paths: ['**'] })],
  })
  const title = `--output=${marker} $(touch ${marker}) \`touch ${marker}\`; -x`
  const names = [
    '-rf',
    '--all',
    '--',
    ':(top)*',
    '$(touch ~marker)',
    '<b>bold',
    '\u001b[2Jclear',
    'two\nlines',
  ]
  const task = await shop.byHand(title, Object.fromEntries(names.map((name) => [name, 'text\n'])))
  const { commit } = (await task.reaches('review')).facts.candidate
  const files = await task.act('diff.files', await task.act('diff.work'))
  expect(files.map(({ path }) => path).toSorted()).toEqual(names.toSorted())
  for (const path of names) {
    const place = { commit, path, side: 'new', startLine: 1, endLine: 1 }
    expect((await task.act('comment.add', place)).quote).toBe('text')
  }
  for (const { id: commentId } of await task.act('comment.list')) await call('comment.delete', { commentId })
  await task.approve()
  await task.reaches('done')
  expect(shop.git('log', '-1', '--format=%s', 'main')).toContain(title)
  expect(readdirSync(shop.path).toSorted()).toEqual(['.git', 'README.md', ...names].toSorted())

  const { projectId } = shop
  const option = `--output=${marker}`
  await expect(call('project.update', { projectId, baseBranch: option })).rejects.toThrow(option)
  await expect(call('tree.recordCommit', { projectId, commit: option })).rejects.toThrow(option)
  expect(existsSync(marker)).toBe(false)
})

test('no path leads out of its place, and a request hides no character', async () => {
  const { addProject, call } = await openWorkspace()
  const shop = await addProject()
  shop.write({ '../outside.txt': 'private\n' })
  const uploads = [{ name: '../../../escaped.txt', mimeType: 'text/plain', bytes: new Uint8Array(1) }]
  const writer = await shop.start('Climb', [write('../climbed\u202e.txt', 'x\n'), hang()], { uploads })
  expect((await writer.decision()).title).toMatch(/^Wants to edit \/.*climbed<U\+202E>\.txt$/)
  const { attachments } = await writer.detail()
  expect(dirname(dirname(attachments[0].path))).toBe(dataFolder('attachments'))

  const task = await shop.start('Link', [], { mode: 'manual' })
  const outside = join(dirname(shop.path), 'outside.txt')
  symlinkSync(outside, join((await task.files()).path, 'link'))
  await task.reaches('working')
  await task.act('task.ready')
  const { commit } = (await task.reaches('review')).facts.candidate
  const comment = (path) => task.act('comment.add', { commit, path, side: 'new', startLine: 1, endLine: 1 })
  expect((await comment('link')).quote).toBe(outside)
  for (const path of [outside, `../${basename(outside)}`]) await expect(comment(path)).rejects.toThrow(/./)

  await call('project.update', { projectId: shop.projectId, settings: { copyFiles: ['../outside.txt'] } })
  expect((await (await shop.start('Copy', [], { mode: 'manual' })).decision()).why).toContain('outside')
  expect(readdirSync(dataFolder('worktrees')).filter((name) => name.endsWith('.txt'))).toEqual([])
})

test('scripts and MCP clients have these ways in, and none approves, answers or changes a setting', async () => {
  const { asScript } = await openWorkspace({ agents: [] })
  const open = []
  for (const method of Object.keys(contract)) {
    // No method takes null, so one that lets a script in fails on its input instead.
    if (!(await asScript(method, null)).message.includes('only be done in the Forge window'))
      open.push(method)
  }
  expect(open.toSorted().join(' ')).toMatchInlineSnapshot(
    `"autopilot.report desktop.open desktop.quit export.tasks feature.new import.apply import.preview mcp.message project.find project.register task.activity task.add task.amend task.cancel task.diff task.list task.ready task.restore task.show task.start task.stop task.tell task.updateFromBase task.wait tree.search"`,
  )
  expect(
    TOOLS.map(({ name }) => name)
      .toSorted()
      .join(' '),
  ).toMatchInlineSnapshot(
    `"add_artifact add_feature add_workflow ask_person ask_user delete_feature delete_workflow get_feature get_task get_workflow hand_off list_memories propose_task read_artifact read_memory reply_to_comment search_features search_workflows submit_analysis submit_design submit_plan submit_requirements submit_research submit_test_spec update_feature update_workflow write_memory"`,
  )
})
