import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { expect, test } from './fixtures/app.ts'
import { audit } from './fixtures/audit.ts'
import { mcp, say, write } from './fixtures/model.ts'

async function openShop(forge, files = {}) {
  const shop = await forge.addProject({ 'session.js': 'export const idle = 10\n', ...files })
  const { page } = forge
  const ask = (method, input) => forge.call(method, { projectId: shop.id, kind: 'feature', ...input })
  return {
    shop,
    page,
    ask,
    go: (name) => page.getByRole('navigation', { name: 'Forge' }).getByRole('button', { name }).click(),
    press: (name, within = page) => within.getByRole('button', { name }).click(),
    item: (name) => page.getByRole('treeitem', { name }),
    region: (name) => page.getByRole('region', { name }),
    dialog: page.getByRole('dialog'),
    entry: async (key) => (await ask('entry.get', { key }))?.entry,
  }
}

test('a large tree is imported, walked, searched, edited and exported', async ({ forge }) => {
  const { shop, page, ask, go, press, item, region, dialog, entry } = await openShop(forge, {
    '.feat-tree/CONTEXT.md': 'A shop.\n',
  })
  const original = new DatabaseSync(join(shop.path, '.feat-tree/features.db'))
  original.exec(`
    create table features (id, name, status, files, uses, description);
    insert into features values
      ('AUTH.login', 'Login', 'active', '["login.js"]', '["AUTH.session"]', 'Sign in with a password.'),
      ('AUTH.session', 'Sessions', 'active', '["session.js"]', null, null),
      ('ORDER.refunds', 'Refunds', 'paused', null, null, 'Give a customer their money back.');
    with n(i) as (select 1000 union all select i + 1 from n where i < 1500)
      insert into features (id, name, status) select 'PART.' || i, 'Part ' || i, 'active' from n;
    create table workflows (id, name, status, depends_on);
    insert into workflows values ('return', 'Return an order', 'planned', '["AUTH.login", "ORDER.refunds"]');`)
  original.close()
  const selected = page.getByRole('treeitem', { selected: true })
  const keys = async (...all) => {
    for (const key of all) await page.getByRole('tree').press(key)
  }

  await go('Features')
  await press('Import .feat-tree')
  await expect(region('What was odd')).toContainText('paused')
  await audit(dialog)
  await press('Import', dialog)
  await press('Close', dialog)

  await test.step('keys walk the tree, of which only a screenful is drawn', async () => {
    await keys('End')
    await expect(selected).toContainText('Part 1500')
    expect(await page.getByRole('treeitem').count()).toBeLessThan(60)
    await keys('ArrowLeft', 'ArrowLeft', 'Home', 'ArrowRight')
    await expect(item(/^PART/)).toHaveAttribute('aria-expanded', 'false')
    await expect(selected).toContainText('1 file gone')
    await press('Return an order')
    await expect(page.getByRole('article')).toContainText('Blocked')
    await press('Refunds', page.getByRole('group', { name: 'Dependencies' }))
    await page.getByLabel('Search', { exact: true }).fill('session.js')
    await expect(page.getByRole('treeitem').first()).toContainText('Sessions')
    await page.keyboard.press('Escape')
  })

  await test.step('an entry is added, moved, deleted and brought back', async () => {
    await keys('a')
    await dialog.getByLabel('Name').fill('Partial refunds')
    await expect(region('Is it one of these?')).toContainText('ORDER.refunds')
    await page.keyboard.press('Enter')
    await item(/Partial refunds/).dragTo(item(/Sessions/))
    await expect(region('Part of')).toContainText('Sessions')
    await keys('m')
    await dialog.getByLabel('Parent').fill('refunds')
    await page.keyboard.press('Enter')
    await press(/^Move/, dialog)
    await expect(region('Part of')).toContainText('Refunds')
    await keys('Delete')
    await expect(item(/Partial refunds/)).toBeHidden()
    await press('Undo', page.getByText('Deleted Partial refunds.').locator('..'))
    await expect(selected).toHaveAttribute('aria-level', '3')
  })

  await test.step('an edit that meets another keeps both until it is settled', async () => {
    await keys('e')
    await dialog.getByLabel('Description').fill('Mine.')
    await dialog.getByLabel('Key').fill('ORDER.partial')
    await ask('entry.update', { key: 'partial_refunds', changes: { description: 'Theirs.' }, basedOn: {} })
    await press('Save', dialog)
    await expect(dialog).toBeHidden()
    await go('Inbox')
    await press('Settle the conflict')
    await expect(region('Conflict')).toContainText(/Theirs.*Mine/)
    await audit(region('Conflict'))
    await press('Use this')
    await expect(region('Conflict')).toBeHidden()
    expect((await entry('ORDER.partial')).description).toBe('Mine.')
  })

  await test.step('typed text outlives its screen, and merges with what was written meanwhile', async () => {
    await go('Memory')
    await press('Edit')
    await page.getByLabel('Markdown').fill('A shop.\nFor tea.\n')
    await go('Board')
    await ask('memory.write', {
      name: 'context',
      text: 'A shop.\nIn Uji.\n',
      basedOn: shop.read('.feat-tree/CONTEXT.md'),
    })
    await go('Memory')
    await press(/^Save/)
    await expect(page.getByText('A shop. In Uji. For tea.')).toBeVisible()
  })

  await go('Features')
  await item(/Sessions/).click()
  await keys('Delete')
  await expect(item(/Sessions/)).toBeHidden()
  await page.getByLabel('Show 1 archived').check()
  await keys('.')
  await page.getByRole('menuitem', { name: 'Unarchive' }).click()
  await expect(page.getByLabel('Show 1 archived')).toBeHidden()

  await press('Tree actions')
  await page.getByRole('menuitem', { name: 'Record a commit' }).click()
  await press('Record', dialog)
  await expect(region('Commits')).toContainText(shop.git('rev-parse', '--short=7', 'HEAD'))

  await press('Tree actions')
  await page.getByRole('menuitem', { name: 'Export' }).click()
  await press('Export', dialog)
  await expect(page.getByText('Wrote 3 files to .feat-tree/.')).toBeVisible()
  expect(shop.read('.feat-tree/FEATURES.md')).toContain('ORDER.partial')
})

test('agents propose, and the tree changes when a person accepts or lands', async ({ forge, model }) => {
  const { page, ask, go, press, item, region, dialog, entry } = await openShop(forge)
  const proposals = page.getByRole('complementary', { name: 'Proposals' })
  const feature = (id, name, more) => mcp('add_feature', { id, name, status: 'active', ...more })

  await test.step('a bootstrap', async () => {
    model.scriptFor(
      'Map this codebase',
      feature('AUTH.session', 'Sessions', {
        description: 'Keeps a customer signed in.',
        files: ['session.js'],
        technical_notes: 'Idle for 10.',
        confidence: 'HIGH',
      }),
      feature('AUTH.guess', 'A guess', { confidence: 'LOW' }),
      mcp('add_workflow', {
        id: 'stay',
        name: 'Stay signed in',
        depends_on: ['AUTH.session'],
        confidence: 'MEDIUM',
      }),
      say('Mapped.'),
    )
    await go('Features')
    await press('Bootstrap from the code')
    await press('Start', dialog)
    await expect(region('Decision')).toBeVisible()
    await press('Back')
    await press('Map the codebase', region('Under way'))
    await audit(proposals.getByRole('article'))
    await press('Accept the 1 with high confidence')
    await press('Drop A guess')
    await page.getByRole('dialog').getByRole('button', { name: 'Drop' }).click()
    await expect(proposals.getByRole('article')).toHaveText([/Stay signed in/])
    await press('Accept all that remain')
    await press('Open the tree')
    await expect(page.getByRole('treeitem')).toHaveText([/AUTH/, /Sessions/])
  })

  await test.step('a task of a feature', async () => {
    model.scriptFor(
      'Expire later',
      write('session.js', 'export const idle = 30\n'),
      mcp('update_feature', { id: 'AUTH.session', technical_notes: 'Idle for 30.' }),
      say('Done.'),
    )
    await item(/Sessions/).click()
    await press('Start a task')
    await dialog.getByLabel('Prompt').fill('Expire later')
    await press('Create and start')
    await expect(region('Tasks')).toContainText('Review')
    await ask('task.create', { title: 'Unrelated' })
    await go('Board')
    await press('By feature')
    await expect(page.getByRole('main').getByRole('heading', { level: 2 })).toHaveText([
      'Sessions 1',
      'No feature 1',
    ])
    await page.getByRole('combobox', { name: 'Feature' }).selectOption('Sessions')
    await expect(page.getByRole('article')).toHaveText([/Expire later/])
    await page.getByRole('heading', { name: 'Expire later' }).click()
    await expect(region('What this touches')).toContainText(/Sessions.*Stay signed in/)
    await expect(region('Proposed changes')).toContainText(/Idle for 10.*Idle for 30/)
    expect((await entry('AUTH.session')).technicalNotes).toBe('Idle for 10.')
    await press('Approve and land')
    await press('Sessions', region('What this touches'))
    await expect(region('Technical notes')).toContainText('Idle for 30.')
    await expect(region('Commits')).toBeVisible()
  })

  await test.step('a brainstorm', async () => {
    model.scriptFor(
      'Passkeys, perhaps',
      feature('AUTH.passkeys', 'Passkeys', { status: 'planned' }),
      mcp('submit_design', { markdown: '# One key per device' }),
      say('Over to you.'),
    )
    await press('Brainstorm')
    await dialog.getByLabel('Prompt').fill('Passkeys, perhaps')
    await press('Start', dialog)
    await press('Read the')
    await expect(page.getByRole('heading', { name: 'One key per device' })).toBeVisible()
    await expect(region('Proposed changes')).toContainText('AUTH.passkeys')
    await audit(region('Proposed changes'))
    await press('Approve revision 1')
    await press('Open the tree')
    await expect(item(/Passkeys/)).toBeVisible()
  })
})
