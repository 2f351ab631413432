import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './fixtures/app.ts'
import { audit } from './fixtures/audit.ts'
import { button } from './fixtures/controls.ts'
import { ask, fail, hang, mcp, say, write } from './fixtures/model.ts'
import { verdict } from './fixtures/stages.ts'

/** In the order in which a night takes them, with the tries that fail before each lands. */
const FEATURES = [
  { key: 'AUTH.login', name: 'Login' },
  { key: 'AUTH.session', name: 'Sessions', uses: ['AUTH.login'] },
  { key: 'CART.add', name: 'Cart', failures: 1 },
  { key: 'CART.currency', name: 'Currency' },
  { key: 'CATALOG.list', name: 'Catalogue' },
  { key: 'CATALOG.search', name: 'Search', failures: 1 },
  { key: 'ORDER.payment', name: 'Payment', failures: 3, state: 'blocked' },
  { key: 'ORDER.refund', name: 'Refunds', uses: ['ORDER.payment'], state: 'skipped' },
  { key: 'SHIP.address', name: 'Addresses' },
  { key: 'SHIP.label', name: 'Labels' },
  { key: 'SHIP.rates', name: 'Rates' },
  { key: 'USER.profile', name: 'Profile' },
].map((feature) => ({ uses: [], failures: 0, state: 'landed', ...feature }))
const BUILT = FEATURES.filter(({ state }) => state === 'landed')

const check = (command) => ({ name: 'test', command, timeLimitSeconds: 60, required: true, paths: [] })
const specOf = (name) => `Open ${name} with no account, and then with a very long name.`
const good = (name) => `${name} works in every case that its description names.\n`

/** Gives the places, one in each role, at which the night twice stands still. */
function scriptTheNight(model) {
  const build = (name, content = good(name), claim = 'Built.') => [write(`${name}.txt`, content), say(claim)]
  // Only a tester is shown the spec, and only a reviewer the diff.
  const tester = (name, ...steps) => model.scriptFor(specOf(name), ...steps)
  const reviewer = (content, ...steps) => model.scriptFor(`+${content}`, ...steps)
  const rejection = (body) => verdict('request_changes', 'Not yet.', [{ body }])
  const unsafe = "Search pastes the visitor's words into its SQL.\n"
  const logged = 'Payment writes the whole card number to the log.\n'
  const holds = [0, 1].map(() => ({ implementer: hang(), tester: hang(), reviewer: hang() }))
  const held = (role) => holds.map((hold) => hold[role])

  const stories = {
    Cart: [...build('Cart', 'BROKEN\n', 'All tests pass.'), ...build('Cart')],
    Currency: [ask('Which currency is the default?', ['EUR (Recommended)', 'USD']), ...build('Currency')],
    Catalogue: [fail(429, 'Rate limit reached. Please try again in 1s.'), ...build('Catalogue')],
    Search: [...build('Search', unsafe), ...build('Search')],
    Payment: ['BROKEN\n', 'Charges twice.\n', logged].flatMap((content) => build('Payment', content)),
    Addresses: [write('Addresses.txt', good('Addresses')), ...held('implementer'), say('Built.')],
    Profile: [mcp('hand_off', { markdown: 'The form remains.' }), say('Over.'), ...build('Profile')],
  }
  for (const { key, name } of FEATURES) {
    const spec = mcp('submit_test_spec', { markdown: specOf(name) })
    const files = name === 'Login' ? [mcp('update_feature', { id: key, files: ['Login.txt'] })] : []
    model.scriptFor(`: ${name}\n`, spec, ...files, ...(stories[name] ?? build(name)))
  }
  reviewer(unsafe, rejection('The query can be injected.'))
  tester('Payment', rejection('One order was charged twice.'))
  reviewer(logged, rejection('The card number is logged.'))
  tester('Labels', ...held('tester'))
  reviewer(good('Rates'), ...held('reviewer'))
  const passes = (summary) => [...FEATURES, ...FEATURES].map(() => verdict('approve', summary))
  model.scriptFor("You are testing another agent's work", ...passes('Ran it, and it works.'))
  model.scriptFor("You are reviewing another agent's work", ...passes('It is sound.'))
  return holds.map((hold) => Promise.all(Object.values(hold).map(({ reached }) => reached)))
}

test('a night over twelve features survives a kill, and its report agrees with the repository', async ({
  forge,
  model,
}) => {
  test.setTimeout(600_000)
  const slowly = expect.configure({ timeout: 300_000 })
  const group = (name) => forge.page.getByRole('region', { name, exact: true })
  const row = (title, name) => group(title).getByRole('article', { name })
  const status = async () => JSON.parse((await forge.cli('autopilot', 'status', '--json')).stdout)

  const shop = await forge.addProject(undefined, { checks: [check('echo 2 tests failed; false')] })
  const projectId = shop.id
  const add = (kind, key, fields) => forge.call('entry.add', { projectId, kind, key, fields })
  for (const { key, name, uses } of FEATURES) await add('feature', key, { name, uses })
  await add('workflow', 'Shopping', { name: 'Shopping', uses: ['AUTH.login', 'CART.add'] })
  await add('workflow', 'Returning', { name: 'Returning', uses: ['AUTH.login', 'ORDER.refund'] })
  const [firstHold, secondHold] = scriptTheNight(model)
  const base = shop.git('rev-parse', 'main')

  await test.step('the pre-flight lists every failure, and must pass', async () => {
    await button(forge.page, 'Autopilot').click()
    await button(forge.page, 'Pick all 12').click()
    await forge.page.getByLabel('Tasks at once').fill('3')
    await forge.page.getByLabel('Variables').fill('STRIPE_KEY')
    await button(forge.page, 'Run the pre-flight').click()
    await expect(forge.page.getByText('Mend 2 failures')).toBeVisible()
    await expect(group('Pre-flight')).toContainText(/2 tests failed.*Export STRIPE_KEY/s)
    await audit(group('Pre-flight'))
    await group('Pre-flight').getByRole('button', { name: 'Project settings' }).click()
    await expect(forge.page.getByRole('region', { name: 'Commands' })).toBeVisible()
    const settings = { ...shop.settings, checks: [check('! grep -r BROKEN --include=*.txt .')] }
    await forge.call('project.update', { projectId, settings })
    await button(forge.page, 'Autopilot').click()
    await forge.page.getByLabel('Variables').clear()
    await button(forge.page, 'Run the pre-flight').click()
    await button(forge.page, 'Start the night').click()
  })

  await test.step('each role shows live, and goes on after Pause and after a kill', async () => {
    await firstHold
    const stages = group('At work').locator('[aria-current=step]')
    await expect(stages).toHaveText(['Implementer', 'Tester', 'Reviewer'])
    await audit(stages)
    await button(forge.page, 'Open task #8').click()
    await button(forge.page, /#1 Autopilot/).click()
    await button(forge.page, 'Pause').click()
    await expect(group('Stopped').getByRole('article')).toHaveCount(3)
    expect((await status()).state).toBe('paused')
    await button(forge.page, 'Resume').click()
    await secondHold
    await forge.kill()
    await forge.relaunch()
    await button(forge.page, 'Autopilot').click()
    await slowly(group('Morning')).toContainText('waits for your review')
  })

  const night = await status()
  const landed = night.items.filter(({ state }) => state === 'landed')

  await test.step('the report, the command and the repository say the same', async () => {
    const outline = ({ key, state, failures }) => ({ key, state, failures })
    expect(night.items.map(outline)).toEqual(FEATURES.map(outline))
    expect(shop.git('rev-parse', 'main')).toBe(base)
    const commits = shop.git('rev-list', `main..${night.branch}`).split('\n')
    expect(commits.toSorted()).toEqual(landed.map(({ landedCommit }) => landedCommit).toSorted())
    const sheet = (await forge.cli('autopilot', 'status')).stdout
    await expect(group('Landed').getByRole('article')).toHaveCount(BUILT.length)
    for (const { task, landedCommit, checksPassed } of landed) {
      const short = landedCommit.slice(0, 7)
      expect(shop.git('show', '--format=', '--name-only', landedCommit)).toBe(`${task.title}.txt`)
      expect(checksPassed).toEqual(['test'])
      expect(sheet).toMatch(new RegExp(`landed +${task.title} ${short}`))
      await expect(row('Landed', task.title)).toContainText(short)
    }

    await expect(row('Blocked', 'Payment')).toContainText(/3 of 3.*Check failed.*tester.*reviewer/s)
    await expect(row('Skipped', 'Refunds')).toContainText('needs #8')
    expect(model.requests.some(({ text }) => text.includes(': Refunds\n'))).toBe(false)
    await expect(group('Defaults taken')).toContainText(/Which currency is the default\?.*EUR/)
    await expect(group('Workflows').getByRole('article')).toHaveText([/Shopping.*passed/])
    await row('Blocked', 'Payment').getByRole('button', { expanded: false, name: 'Payment' }).click()
    await expect(row('Blocked', 'Payment')).toContainText(/charged twice.*card number is logged/s)
    for (const name of ['Cart', 'Search']) await row('Landed', name).getByRole('button').click()
    await expect(row('Landed', 'Cart').getByRole('group', { name: 'Forge observed' })).toContainText(
      /failed.*test passed/s,
    )
    await expect(row('Landed', 'Search').getByRole('group', { name: 'The agents say' })).toContainText(
      /can be injected.*It is sound/s,
    )
    await audit(group('Morning'))
    expect((await forge.cli('task', 'log', '4')).stdout).toContain('All tests pass.')
    expect((await forge.cli('task', 'log', '6')).stdout).toContain('reached a rate limit')
  })

  await test.step('the export holds every record', async () => {
    await button(forge.page, 'Export').click()
    await expect(forge.page.getByText(/Wrote \d+ files/)).toBeVisible()
    const exported = (kind) => readdirSync(join(shop.path, '.feat-tree/ralph', kind)).toSorted()
    const tried = FEATURES.filter(({ state }) => state !== 'skipped').map(({ key }) => `${key}.md`)
    for (const kind of ['test-spec', 'test-results', 'review']) expect(exported(kind)).toEqual(tried)
    expect(['blockers', 'handoff', 'workflows'].map(exported)).toEqual([
      ['ORDER.payment.md'],
      ['USER.profile.md'],
      ['Shopping.md'],
    ])
    for (const { kind, key, markdown } of night.records)
      expect(shop.read(`.feat-tree/ralph/${kind}/${key}.md`)).toContain(markdown)
  })

  await test.step('one review brings it to the base, and the features become active', async () => {
    await button(forge.page, 'Review').click()
    await button(forge.page, /Approve and land/).click()
    await expect(forge.page.getByText('Landed on main').first()).toBeVisible()
    await button(forge.page, 'Back').click()
    await expect(group('Morning')).toContainText(`landed as ${shop.git('rev-parse', 'main').slice(0, 7)}`)
    const files = ['README.md', ...BUILT.map(({ name }) => `${name}.txt`)]
    expect(shop.git('ls-files').split('\n')).toEqual(files.toSorted())
    for (const { name } of BUILT) expect(shop.read(`${name}.txt`)).toBe(good(name))
    for (const { key, state } of FEATURES) {
      const { entry } = await forge.call('entry.get', { projectId, kind: 'feature', key })
      expect([key, entry.status]).toEqual([key, state === 'landed' ? 'active' : 'planned'])
      if (key === 'AUTH.login') expect(entry.files).toEqual(['Login.txt'])
    }
  })
})
