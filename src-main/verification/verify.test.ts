import { mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { say, write } from '../../e2e/fixtures/model.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'

async function setUp(checks, files = { 'README.md': 'Shop\n' }, settings = {}) {
  const workspace = await openWorkspace()
  return { ...workspace, shop: await workspace.addProject(files, { checks, ...settings }) }
}

const NO_BUG = check('test', 'if grep -s bug cart; then echo "the cart has a bug"; exit 1; fi')
const states = async (task) =>
  (await task.act('review.sheet')).checks.map(({ name, state }) => `${name} ${state}`)

test('a failure goes back to the agent with its output, whatever the agent claimed', async () => {
  const { shop, model } = await setUp([NO_BUG])
  const task = await shop.start('Cart', [
    write('cart', 'bug\n'),
    say('All tests pass.'),
    write('cart', 'fine\n'),
  ])
  expect((await task.reaches('review')).facts.candidate.proof).toBe('passed')
  expect(model.requests.at(-1)?.text).toContain('the cart has a bug')
  expect(await task.notes()).toContainEqual(
    expect.stringMatching(/Check failed: test on \w{7}, sent back to Claude \(1 of 3\)/),
  )
})

test('after three tries it goes to the person, who needs a recorded reason to land it', async () => {
  const { shop } = await setUp([NO_BUG])
  const task = await shop.start(
    'Cart',
    [1, 2, 3, 4].flatMap((turn) => [write('cart', `bug ${turn}\n`), say('Fixed.')]),
  )
  expect((await task.decision()).why).toContain('failed 4 times')
  await task.answer('Review it anyway')
  await expect(task.approve()).rejects.toThrow('give a reason')
  await task.approve({ override: 'Known flake' })
  await task.reaches('done')
  expect((await task.detail()).authority).toEqual({ by: 'person', override: 'Known flake' })
  expect(shop.read('cart')).toBe('bug 4\n')
})

test('an override holds for the reviewed tree only', async () => {
  const { shop } = await setUp([NO_BUG])
  const task = await shop.byHand('Cart', { cart: 'bug\n' })
  expect((await task.decision()).why, 'a person gets words meant for them').toContain(
    'choose Ready for review',
  )
  await task.answer('Review it anyway')
  const tip = shop.commit({ other: 'x' })
  await task.approve({ override: 'Known flake' })
  expect((await task.decision()).title).toContain('Check failed')
  expect(shop.git('rev-parse', 'main')).toBe(tip)
})

test('a failure that the base has too is not sent to the agent', async () => {
  const { shop, model } = await setUp([NO_BUG], { cart: 'bug\n' })
  const task = await shop.start('Other', [write('other', 'x\n')])
  expect((await task.decision()).why).toBe("test fails on main too, without this task's changes.")
  expect(model.requests.some(({ text }) => text.includes('Check failed'))).toBe(false)
})

test('checks run on a pty with the base commit, by path, and an optional one holds nothing up', async () => {
  const { shop } = await setUp([
    check('tty', 'test -t 1 && echo "base $FORGE_BASE_SHA"'),
    check('docs', 'false', { paths: ['docs/'] }),
    check('source', 'true', { paths: ['./src'] }),
    check('style', 'false', { required: false }),
  ])
  const task = await shop.byHand('Cart', { 'src/.hidden/cart.js': 'x' })
  expect(await states(task)).toEqual(['tty passed', 'docs skipped', 'source passed', 'style failed'])
  expect((await task.act('review.sheet')).checks[0].output).toBe(`base ${shop.git('rev-parse', 'main')}`)
  await task.approve()
  await task.reaches('done')
})

test('a check that outlives its limit fails', async () => {
  const { shop } = await setUp([
    check('slow', 'test ! -f cart || tail -f /dev/null', { timeLimitSeconds: 1 }),
  ])
  const task = await shop.byHand('Cart', { cart: 'x' })
  expect((await task.decision()).detail).toContain('Stopped at its time limit of 1 s.')
})

test('a result is void if the files changed while the check ran', async () => {
  const { shop } = await setUp([check('format', 'echo tidy > cart'), check('test', 'true')])
  const task = await shop.byHand('Cart', { cart: 'messy\n' })
  expect((await task.decision()).detail).toContain('cart')
  expect(await states(task)).toEqual(['format void', 'test stopped'])
  await task.answer('Take the changes and check again')
  await task.reaches('review')
  expect(await states(task)).toEqual(['format passed', 'test passed'])
})

test('a check can be run again, and one that is added later runs before landing', async () => {
  const flag = join(mkdtempSync(join(tmpdir(), 'flag-')), 'on')
  const flaky = check('flaky', `test -f '${flag}'`)
  const { shop, call } = await setUp([flaky])
  const task = await shop.byHand('Cart', { cart: 'bug\n' })
  await task.answer('Review it anyway')
  writeFileSync(flag, '')
  await task.act('review.rerun', { commit: (await task.detail()).candidate, check: 'flaky' })
  expect((await task.reaches('review')).facts.candidate.proof).toBe('passed')

  await call('project.update', { projectId: shop.projectId, settings: { checks: [flaky, NO_BUG] } })
  expect((await task.card()).facts.candidate.proof).toBe('unchecked')
  await task.approve()
  expect((await task.decision()).title).toBe('Check failed: test on a clean checkout')
})

test('no more checks run at once than the limit allows', async () => {
  const lock = join(mkdtempSync(join(tmpdir(), 'lock-')), 'held')
  const { shop, call } = await setUp([
    check('alone', `mkdir '${lock}' && node -e "setTimeout(() => {}, 200)" && rmdir '${lock}'`),
  ])
  await call('settings.update', { maxChecks: 1 })
  const tasks = await Promise.all(['a', 'b', 'c'].map((name) => shop.byHand(name, { [name]: 'x' })))
  expect(await Promise.all(tasks.map(states))).toEqual([['alone passed'], ['alone passed'], ['alone passed']])
})

test('a refusing hook goes back to the agent, and a changed one runs only when allowed', async () => {
  const { shop } = await setUp([])
  shop.script('.githooks/pre-commit', '! grep -s bug cart')
  shop.commit({})
  shop.git('config', 'core.hooksPath', '.githooks')
  const task = await shop.start('Cart', [write('cart', 'bug\n'), say('Done.'), write('cart', 'fine\n')])
  await task.reaches('review')
  expect(await task.notes()).toContain('A git hook refused the commit, sent back to Claude (1 of 3)')

  const ran = join(shop.path, '.git', 'ran')
  const hooked = await shop.byHand('Hook', { '.githooks/pre-commit': `#!/bin/sh\necho yes > '${ran}'\n` })
  expect((await hooked.decision()).detail).toBe('.githooks/pre-commit')
  expect(() => shop.read('.git/ran')).toThrow()
  await hooked.answer('Run them')
  await hooked.reaches('review')
  expect(shop.read('.git/ran')).toBe('yes\n')
  expect((await hooked.act('review.sheet')).candidate.sensitive).toEqual(['.githooks/pre-commit'])
})

test("review points out a changed test script, and not a new dependency or the program's own code", async () => {
  const manifest = (more) =>
    JSON.stringify({ scripts: { test: 'node check.js', start: 'node app.js' }, ...more })
  const { shop } = await setUp([check('test', 'npm test')], {
    'package.json': manifest({}),
    'check.js': '',
    'app.js': '',
  })
  const sensitive = async (files) =>
    (await (await shop.byHand('Change', files)).act('review.sheet')).candidate.sensitive
  expect(await sensitive({ 'package.json': manifest({ dependencies: {} }), 'app.js': '1' })).toEqual([])
  expect(
    await sensitive({ 'package.json': manifest({ scripts: { test: 'true' } }), 'check.js': '1' }),
  ).toEqual(['check.js', 'package.json'])
})
