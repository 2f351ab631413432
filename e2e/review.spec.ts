import { chmodSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './fixtures/app.ts'
import { audit } from './fixtures/audit.ts'
import { button } from './fixtures/controls.ts'
import { hang, say, write } from './fixtures/model.ts'
import { inFolder } from './fixtures/repository.ts'

const steps = (count) =>
  Array.from({ length: count }, (_, line) => `export const step${line + 1} = 'part ${line + 1}'\n`).join('')
const picture = (colour) =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><rect width="40" height="30" fill="${colour}"/></svg>\n`
const fileIn = (page, path) => page.getByRole('region', { name: path, exact: true })
const numberOf = (file, line) => file.locator(`[data-line="${line}"][data-change=added] > div`)

async function reaches(forge, taskId, status) {
  await forge.call('task.wait', { taskId, status })
  return forge.call('task.get', { taskId })
}

async function startByHand(forge, project, title) {
  const { id } = await forge.call('task.create', {
    projectId: project.id,
    title,
    mode: 'manual',
    start: true,
  })
  await expect
    .poll(async () => (await forge.call('cards', { ids: [id] }))[0].facts)
    .toMatchObject({ hasWorktree: true, step: null })
  const work = inFolder((await forge.call('task.get', { taskId: id })).worktree)
  return { id, work }
}

test('a person comments on lines, sees what changed since, hears a second opinion and lands', async ({
  forge,
  model,
}) => {
  const before = steps(80)
  const first = before.replace("'part 40'", "'part forty'\nexport const idle = 30")
  const second = `// Sessions\n${first.replace('step70', 'last')}`
  const revising = hang()
  model.script(write('auth/session.js', first), write('notes.md', 'Notes\n'), say('Done.'))
  const check = {
    name: 'syntax',
    command: 'echo all is well',
    timeLimitSeconds: 60,
    required: true,
    paths: [],
  }
  const project = await forge.addProject({ 'auth/session.js': before }, { checks: [check] })
  const criteria = ['Idle sessions end', 'The limit can be set']
  const { id } = await forge.call('task.create', {
    projectId: project.id,
    title: 'Expire sessions',
    criteria,
    start: true,
  })
  await reaches(forge, id, 'review')
  const { page } = forge
  await page.getByText('Expire sessions', { exact: true }).click()
  const session = fileIn(page, 'auth/session.js')
  const panel = page.getByRole('complementary', { name: 'Review' })

  await test.step('the diff is coloured, and has more context on demand', async () => {
    await expect(session.locator('[data-change=added] .bg-pass\\/20')).toHaveText('forty')
    await expect(session).not.toContainText('step20 ')
    await button(session, 'Show the previous 20 lines').click()
    await expect(session).toContainText('step20 ')
    await button(panel, /^passed syntax/).click()
    await expect(page.getByRole('dialog')).toContainText('all is well')
    await button(page, 'Close').click()
  })

  await test.step('comments by mouse and by keys are saved as typed', async () => {
    await numberOf(session, 40).hover()
    await page.mouse.down()
    await numberOf(session, 41).hover()
    await page.mouse.up()
    await expect(
      session.getByRole('article', { name: 'Comment on lines 40–41' }).getByRole('textbox'),
    ).toBeFocused()
    await page.keyboard.type('Make the limit a setting')
    for (const key of ['Escape', 'p', 'c']) await page.keyboard.press(key)
    await expect(
      session.getByRole('article', { name: 'Comment on removed line 40' }).getByRole('textbox'),
    ).toBeFocused()
    await page.keyboard.type('Keep this name')
    await fileIn(page, 'notes.md').getByRole('checkbox').click()
    await page.reload()
    await expect(session.getByRole('textbox').last()).toHaveValue('Make the limit a setting')
    await expect(fileIn(page, 'notes.md').getByRole('checkbox')).toBeChecked()
  })

  await test.step('they reach the agent in one turn, whose work shows live', async () => {
    model.script(write('auth/session.js', second), revising, say('Revised.'))
    await button(panel, /^Request changes\s*2 comments/).click()
    await page.getByLabel('What should change?').fill('Nearly there')
    await button(page, 'Send').click()
    const { text } = await revising.reached
    expect(text).toContain('Nearly there')
    expect(text).toContain(
      "auth/session.js, lines 40–41:\n> export const step40 = 'part forty'\n> export const idle = 30\n\nMake the limit a setting",
    )
    await expect(page.getByText('not yet a revision')).toBeVisible()
    await expect(session).toContainText('// Sessions')
    await expect(button(page, /^Approve/)).toHaveCount(0)
    revising.release()
  })

  await test.step('the next revision has to be taken up, and comments have followed their lines', async () => {
    await reaches(forge, id, 'review')
    await expect(panel).toContainText('This revision is new')
    await expect(button(page, /^Approve/)).toHaveCount(0)
    await button(page, 'Review it').click()
    await expect(panel).toContainText('STALE')
    const comment = session.getByRole('article', { name: 'Comment on lines 41–42' })
    await button(comment, 'Resolve').click()
    await expect(comment).toContainText('Resolved')
    await button(page, 'Since your review').click()
    await expect(session.locator('[data-change=added] code')).toHaveText([
      '// Sessions',
      "export const last = 'part 70'",
    ])
    await expect(fileIn(page, 'notes.md')).toHaveCount(0)
  })

  await test.step("a second opinion's finding leads to its line", async () => {
    const findings = [{ path: 'auth/session.js', line: 20, body: 'This step is unused.', blocking: false }]
    model.scriptFor(
      'You are reviewing',
      say(JSON.stringify({ verdict: 'approve', summary: 'Sound.', findings })),
    )
    await button(panel, 'Ask an agent…').click()
    await page.getByRole('menuitem').first().click()
    await expect(panel).toContainText('says: no blocking findings')
    await button(panel, 'auth/session.js:20').click()
    await expect(session.locator('[data-cursor]')).toContainText('step19 ')
    await expect(session.locator('[data-cursor]')).toBeInViewport()
  })

  await test.step('an unticked criterion asks once, and the edited message lands', async () => {
    await panel.getByLabel(criteria[0]).click()
    await panel.getByRole('textbox', { name: 'Landing message' }).fill('End idle sessions')
    await audit(panel)
    const { candidate } = await forge.call('task.get', { taskId: id })
    await button(panel, `Approve and land ${candidate.slice(0, 7)}`).click()
    await expect(page.getByRole('dialog').getByRole('listitem')).toHaveText([criteria[1]])
    await button(page.getByRole('dialog'), 'Approve and land').click()
    await expect(panel).toContainText('Landed on main')
    expect(project.read('auth/session.js')).toBe(second)
    expect(project.git('log', '-1', '--format=%s')).toBe('End idle sessions')
  })
})

test('no kind of change hides, and nothing unseen or unreadable can be approved', async ({ forge }) => {
  const long = 'x'.repeat(5000)
  const check = {
    name: 'test',
    command: 'test ! -e package-lock.json',
    timeLimitSeconds: 60,
    required: true,
    paths: [],
  }
  const files = {
    'a/crlf.txt': 'same\n',
    'a/end.txt': 'end\n',
    'a/long.txt': `${long} safe\n`,
    'gone.js': 'bye\n',
    'logo.svg': picture('red'),
    'old.js': steps(9),
    'run.sh': 'true\n',
  }
  const project = await forge.addProject(files, { checks: [check] })
  const { id, work } = await startByHand(forge, project, 'Odd changes')
  const at = (name) => join(work.path, name)
  work.write({
    '.github/workflows/ci.yml': 'on: push\n',
    'a/crlf.txt': 'same\r\n',
    'a/end.txt': 'end',
    'a/long.txt': `${long} risky\n`,
    'a/trojan.js': 'const admin = false /*\u202E*/\n',
    'data.bin': Buffer.from([0, 1, 2]),
    'logo.svg': picture('blue'),
    'package-lock.json': '{ "locked": true }\n',
  })
  rmSync(at('gone.js'))
  renameSync(at('old.js'), at('new.js'))
  chmodSync(at('run.sh'), 0o755)
  symlinkSync('run.sh', at('start'))
  await forge.call('task.ready', { taskId: id })
  const { page } = forge
  const panel = page.getByRole('complementary', { name: 'Review' })
  const passRedCheck = async () => {
    const { decisions } = await reaches(forge, id, 'needs_you')
    await expect(button(panel, 'Answer in Activity')).toBeVisible()
    const options = [decisions[0].options.findIndex(({ label }) => label === 'Review it anyway')]
    await forge.call('decision.answer', { decisionId: decisions[0].id, options })
  }
  await reaches(forge, id, 'needs_you')
  await page.getByText('Odd changes', { exact: true }).click()
  await button(page, 'Changes').click()
  await passRedCheck()

  const shown = {
    '.github/workflows/ci.yml': 'Sensitive',
    'a/crlf.txt': 'sameCRLF',
    'a/end.txt': 'No newline at end of file',
    'a/long.txt': 'x risky',
    'a/trojan.js': 'U+202E',
    'data.bin': 'Binary file',
    'gone.js': 'Deleted',
    'logo.svg': /Before · 40 × 30.*After · 40 × 30/,
    'new.js': 'old.js → new.js',
    'package-lock.json': 'Lockfile',
    'run.sh': 'is now an executable file',
    start: 'symbolic link',
  }
  await button(page, 'Split').click()
  for (const [path, text] of Object.entries(shown)) {
    await page.getByRole('navigation', { name: 'Changed files' }).getByTitle(path, { exact: true }).click()
    await expect(fileIn(page, path)).toContainText(text)
  }
  await expect(fileIn(page, 'package-lock.json')).not.toContainText('locked')

  await test.step('a diff that cannot be read is not offered for approval', async () => {
    const blob = work.git('rev-parse', 'HEAD:package-lock.json')
    const object = join(project.path, '.git/objects', blob.slice(0, 2), blob.slice(2))
    const content = readFileSync(object)
    rmSync(object)
    await button(fileIn(page, 'package-lock.json'), /Lockfile/).click()
    await expect(panel).toContainText('it cannot be approved')
    await expect(button(panel, 'Land anyway…')).toHaveCount(0)
    inFolder('/').write({ [object]: content })
    await button(page, 'Try again').click()
    await expect(fileIn(page, 'package-lock.json')).toContainText('locked')
  })

  await test.step('an edit by hand ends a confirmation that was begun', async () => {
    await expect(button(panel, /^Approve/)).toHaveCount(0)
    await button(panel, 'Land anyway…').click()
    await page.getByLabel('Why is it safe to land?').fill('The check is wrong')
    work.write({ 'late.txt': 'late\n' })
    await page.evaluate(() => window.dispatchEvent(new Event('focus')))
    await expect(page.getByRole('dialog')).toHaveCount(0)
    await passRedCheck()
    await expect(panel).toContainText('This revision is new')
    await button(page, 'Review it').click()
  })

  await button(panel, 'Land anyway…').click()
  await expect(button(page, 'Land anyway')).toBeDisabled()
  await page.getByLabel('Why is it safe to land?').fill('The check is wrong')
  await button(page, 'Land anyway').click()
  await expect(panel).toContainText('Over a failed check: The check is wrong')
  expect(project.read('late.txt')).toBe('late\n')
})

test('in a large diff of wrapped lines, a jump lands on its file and little else is drawn', async ({
  forge,
}) => {
  const names = Array.from({ length: 120 }, (_, index) => `f${String(index).padStart(3, '0')}.js`)
  const version = (word) =>
    Object.fromEntries(
      names.map((name) => [
        name,
        `// ${name}\n${steps(150).replaceAll(/part \d*0'/g, `${word.repeat(40)}'`)}`,
      ]),
    )
  const project = await forge.addProject(version('old '))
  const { id, work } = await startByHand(forge, project, 'Touch everything')
  work.write(version('new '))
  await forge.call('task.ready', { taskId: id })
  await reaches(forge, id, 'review')
  const { page } = forge
  await page.getByText('Touch everything', { exact: true }).click()
  await expect(page.getByText('120 files')).toBeVisible()
  const diff = page.getByRole('region', { name: 'Diff' })
  const landsOn = async (name) => {
    await expect(fileIn(page, name).locator('.text-review').first()).toBeVisible()
    await expect(diff.locator('[aria-busy]')).toHaveCount(0)
    expect((await fileIn(page, name).boundingBox()).y).toBeCloseTo((await diff.boundingBox()).y, -1)
  }
  for (const name of ['f020.js', 'f003.js', 'f021.js', 'f004.js']) {
    await page.getByRole('navigation', { name: 'Changed files' }).getByTitle(name).click()
    await landsOn(name)
  }
  for (const [key, name] of [
    [']', 'f005.js'],
    ['v', 'f006.js'],
    [']', 'f007.js'],
    ['[', 'f006.js'],
  ]) {
    await page.keyboard.press(key)
    await landsOn(name)
  }
  expect(await page.locator('[data-line]').count()).toBeLessThan(200)
})
