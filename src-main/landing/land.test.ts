import { rmSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { hang, say, write } from '../../e2e/fixtures/model.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'

async function setUp(settings = {}) {
  const workspace = await openWorkspace()
  return {
    ...workspace,
    shop: await workspace.addProject({ cart: 'one\n', notes: 'notes\n', '.gitignore': '.env\n' }, settings),
  }
}

describe('landing', () => {
  test("squashes onto the base with the person's message, and leaves their files alone", async () => {
    const { shop } = await setUp()
    const task = await shop.byHand('Cart', { cart: 'two\n' })
    shop.write({ notes: 'mine\n', untracked: 'u', '.env': 'secret' })
    await task.act('review.setMessage', { message: '#12 Mend the cart\n\nIt was off by one.' })
    await task.approve()
    const { landedCommit } = await task.reaches('done')

    expect(shop.git('log', '--format=%H %s', '-1')).toBe(`${landedCommit} #12 Mend the cart`)
    expect(['cart', 'notes', 'untracked', '.env'].map(shop.read)).toEqual(['two\n', 'mine\n', 'u', 'secret'])
    expect(shop.git('branch', '--format=%(refname:short)')).toBe('main')
    expect(shop.git('worktree', 'list')).not.toContain('forge/')
    await expect(task.act('task.start')).rejects.toThrow('It is done')
  })

  test('says which local file is in the way, changes nothing, and lands on Retry', async () => {
    const { shop } = await setUp()
    const task = await shop.byHand('Cart', { cart: 'two\n' })
    shop.write({ cart: 'mine\n' })
    await task.approve()
    expect(await task.decision()).toMatchObject({ title: 'The work could not land', detail: 'cart' })
    expect(shop.read('cart')).toBe('mine\n')
    shop.git('restore', 'cart')
    await task.answer('Retry')
    await task.reaches('done')
    expect(shop.git('rev-list', '--count', 'main')).toBe('2')
  })

  test('an approval names one commit, and edits by hand make it stale', async () => {
    const { shop } = await setUp()
    const task = await shop.byHand('Cart', { cart: 'two\n' })
    const commit = (await task.detail()).candidate
    shop.write({ cart: 'mine\n' })
    await task.approve()
    await task.decision()
    shop.git('restore', 'cart')
    ;(await task.files()).write({ cart: 'three\n' })
    await task.answer('Retry')

    expect(await task.reaches('review')).toMatchObject({ changedSinceReview: true })
    expect(shop.read('cart')).toBe('one\n')
    expect(await task.act('review.sheet')).toMatchObject({
      reviews: [{ commit, stale: true }],
      lastReviewed: { commit },
    })
    await expect(task.act('review.approve', { commit })).rejects.toThrow('newer revision')
    ;(await task.files()).write({ cart: 'four\n' })
    await expect(task.approve()).rejects.toThrow('edited after this revision')
  })

  test('two tasks that pass alone and fail together never both land', async () => {
    const { shop } = await setUp({ checks: [check('test', '! { test -f a && test -f b; }')] })
    const [first, second] = await Promise.all([shop.byHand('A', { a: 'a' }), shop.byHand('B', { b: 'b' })])
    await first.approve()
    await second.approve()
    await first.reaches('done')
    expect((await second.decision()).title).toContain('Check failed: test')
    expect(shop.git('ls-tree', '--name-only', 'main')).not.toMatch(/^b$/m)
  })

  test('a conflict is foreseen, goes to the agent, and comes back for review', async () => {
    const { shop, until } = await setUp()
    const agent = await shop.start('Agent', [write('cart', 'agent\n'), say('Done.'), write('cart', 'both\n')])
    await agent.reaches('review')
    const person = await shop.byHand('Person', { cart: 'person\n' })
    const apart = await shop.byHand('Apart', { notes: 'other\n' })
    await until(async () => (await agent.card()).conflicts.tasks.length > 0)
    expect((await person.card()).conflicts).toEqual({ tasks: [agent.number], target: false })
    await person.approve()
    await until(async () => (await agent.card()).conflicts.target)
    expect((await apart.card()).conflicts).toEqual({ tasks: [], target: false })

    await agent.approve()
    expect(await agent.reaches('review')).toMatchObject({ changedSinceReview: true })
    expect(shop.read('cart')).toBe('person\n')
    await agent.approve()
    await agent.reaches('done')
    expect(shop.read('cart')).toBe('both\n')
  })

  test('conflict markers are not committed, and an open merge outlives a cancel and a restore', async () => {
    const { shop } = await setUp()
    const task = await shop.byHand('Cart', { cart: 'task\n' })
    const tip = shop.commit({ cart: 'main\n', notes: 'newer\n' })
    await task.act('task.updateFromBase')
    await task.answer('Fix it by hand')
    await task.act('task.ready')
    expect((await task.decision()).detail).toContain('Conflict markers remain in cart')

    ;(await task.files()).write({ cart: 'both\n' })
    await task.act('task.cancel')
    await task.reaches('cancelled')
    await task.act('task.restore')
    await task.act('task.start')
    await task.reaches('working')
    await task.act('task.ready')
    await task.reaches('review')
    expect((await task.act('review.sheet')).candidate).toMatchObject({ base: tip, files: 1 })
    expect((await task.files()).read('cart')).toBe('both\n')
  })

  test("a checkpoint that is restored into an open merge does not undo the target's work", async () => {
    const { shop } = await setUp()
    const task = await shop.byHand('Cart', { more: 'more\n' })
    const checkpoint = shop.git('for-each-ref', '--format=%(objectname)', 'refs/forge/checkpoints')
    ;(await task.files()).write({ cart: 'task\n' })
    shop.commit({ cart: 'main\n', notes: 'newer\n' })
    await task.act('task.updateFromBase')
    await task.decision()
    await task.act('task.restoreCheckpoint', { checkpoint })
    await task.settled()
    expect(['cart', 'notes', 'more'].map((await task.files()).read)).toEqual(['main\n', 'newer\n', 'more\n'])
  })

  test('as a merge commit keeps the history, and a revert goes through the same queue', async () => {
    const { shop, taskNamed } = await setUp({ landAs: 'merge', branchPattern: 'work/{slug}' })
    const task = await shop.byHand('Grüße & Cart!', { cart: 'two\n' })
    const { candidate, branch } = await task.detail()
    expect(branch).toBe('work/grusse-cart')
    await task.approve()
    await task.reaches('done')
    expect(shop.git('rev-parse', 'main^2')).toBe(candidate)

    const revert = taskNamed(await task.act('task.revert'))
    await revert.approve()
    await revert.reaches('done')
    expect(shop.read('cart')).toBe('one\n')
    expect(shop.git('log', '-1', '--format=%s')).toBe('Revert "Grüße & Cart!"')
  })

  test('does not bring back what was dropped from a rewound target', async () => {
    const { shop } = await setUp({ landAs: 'merge' })
    const dropped = shop.commit({ secret: 'x' })
    const task = await shop.byHand('Cart', { cart: 'two\n' })
    shop.git('reset', '--hard', 'HEAD~')
    await task.approve()
    await task.reaches('done')
    expect(shop.git('ls-files')).not.toContain('secret')
    expect(shop.git('rev-list', 'main')).not.toContain(dropped)
  })

  test('a task can start from an existing branch, which stays as it is', async () => {
    const { shop } = await setUp()
    shop.git('switch', '-c', 'spike')
    const spike = shop.commit({ spike: 's' })
    shop.git('switch', 'main')
    const task = await shop.byHand('Finish', { cart: 'two\n' }, { fromBranch: 'spike' })
    expect((await task.card()).size.files).toBe(2)
    expect(shop.git('rev-parse', 'spike')).toBe(spike)
  })

  test('work that a hook refused is refused again after an update, and outlives its folder', async () => {
    const { shop } = await setUp()
    shop.script('.git/hooks/pre-commit', '! git diff --cached | grep SECRET')
    const task = await shop.byHand('Cart', { cart: 'SECRET\n' })
    shop.commit({ notes: 'newer\n' })
    await task.act('task.updateFromBase')
    await task.settled()
    rmSync((await task.files()).path, { recursive: true })
    await task.answer('Try again')
    expect(await task.decision()).toMatchObject({ title: 'A git hook refused the commit', detail: '+SECRET' })
  })

  test('Update from base works in the middle of a turn', async () => {
    const { shop } = await setUp()
    const gate = hang()
    const task = await shop.start('Cart', [write('cart', 'two\n'), gate, write('more', 'm\n')])
    await gate.reached
    const tip = shop.commit({ notes: 'newer\n' })
    await task.act('task.updateFromBase')
    await task.reaches('review')
    expect((await task.act('review.sheet')).candidate).toMatchObject({ base: tip, files: 2 })
  })
})

describe('the queue', () => {
  test('starts a task once all its dependencies have landed, from a base that holds them', async () => {
    const { shop } = await setUp()
    const [a, b] = [await shop.byHand('A', { a: 'a' }), await shop.byHand('B', { b: 'b' })]
    const last = await shop.start('Last', [], { mode: 'manual', after: [1, 2] })
    await expect(a.act('task.edit', { after: [last.number] })).rejects.toThrow('already waits for')
    await a.approve()
    await a.reaches('done')
    expect((await last.reaches('queued')).facts.waitsFor).toEqual([2])
    await b.approve()
    await b.reaches('done')
    await last.reaches('working')
    expect(['a', 'b'].map((await last.files()).read)).toEqual(['a', 'b'])
  })

  test('asks about a cancelled dependency, until it is restored or dropped', async () => {
    const { shop } = await setUp()
    const first = await shop.start('First', [], { start: false })
    const second = await shop.start('Second', [], { mode: 'manual', after: [1] })
    await first.act('task.cancel')
    expect((await second.decision()).title).toBe('#1 was cancelled')
    await first.act('task.restore')
    await second.reaches('queued')
    await first.act('task.cancel')
    await second.answer('Go on without #1')
    await second.reaches('working')
  })

  test('keeps to the limits on running agents and on tasks in review', async () => {
    const { shop, call } = await setUp({ maxInReview: 2 })
    await call('settings.update', { maxAgents: 1 })
    await shop.byHand('Zero', { z: 'z' })
    const gate = hang()
    const first = await shop.start('First', [gate, write('a', 'a\n')])
    const second = await shop.start('Second', [write('b', 'b\n')])
    await gate.reached
    await second.reaches('queued')
    gate.release()
    await first.reaches('review')
    await second.reaches('review')
    const third = await shop.start('Third', [write('c', 'c\n')])
    await third.reaches('queued')
    await first.approve()
    await second.approve()
    await third.reaches('review')
  })
})

test('a checkpoint is restored without undoing the base, and the restore can be undone', async () => {
  const { shop } = await setUp()
  const task = await shop.start('Cart', [write('a', 'first\n'), say('One.'), write('b', 'second\n')])
  await task.reaches('review')
  await task.act('task.send', { text: 'More' })
  await task.reaches('review')
  shop.commit({ notes: 'newer\n' })
  await task.act('task.updateFromBase')
  await task.reaches('review')
  const files = await task.files()

  await task.act('task.restoreCheckpoint', {
    checkpoint: (await task.activity()).find(({ type }) => type === 'turn').checkpoint,
  })
  expect((await task.reaches('working')).size.files).toBe(1)
  expect(() => files.read('b')).toThrow()
  expect(files.read('notes')).toBe('newer\n')
  await task.act('task.restoreCheckpoint', { checkpoint: (await task.activity()).at(-1).undo })
  await task.reaches('working')
  expect(files.read('b')).toBe('second\n')

  rmSync(files.path, { recursive: true })
  await task.act('task.ready')
  expect((await task.reaches('review')).size.files).toBe(2)
})
