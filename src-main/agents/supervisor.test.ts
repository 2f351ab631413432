import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { ask, fail, hang, plan, run, say, write } from '../../e2e/fixtures/model.ts'
import { family, leader } from '../../e2e/fixtures/rig.ts'
import { verdict } from '../../e2e/fixtures/stages.ts'
import { check, openWorkspace } from '../../e2e/fixtures/workspace.ts'

const instance = { command: '', args: [], model: '', accountFolder: '', variables: {}, unrestricted: false }

async function setUp(settings = {}, options = {}) {
  const workspace = await openWorkspace(options)
  return { ...workspace, shop: await workspace.addProject(undefined, settings) }
}

describe('a turn', () => {
  test('ends in a candidate, with facts apart from claims and the proposed message', async () => {
    const { shop, model } = await setUp()
    const steps = [write('cart.js', 'cart\n'), say('All tests pass.\nCommit message: `Add the cart`')]
    const task = await shop.start('Cart', steps, { goal: 'Hold items', criteria: ['It adds up'] })
    const card = await task.reaches('review')

    expect(model.requests[0].text).toMatch(/# Task 1: Cart\n\nHold items[^]*- It adds up/)
    expect(card).toMatchObject({ size: { files: 1, added: 1 }, facts: { candidate: { proof: 'none' } } })
    expect(shop.git('log', '-1', '--format=%an %s', card.facts.candidate.commit)).toBe(
      'Test User Add the cart',
    )
    const items = await task.act('task.activity')
    expect(items.map(({ seq }) => seq)).toEqual([...items.keys()])
    expect(items.filter(({ source }) => source === 'claim').map(({ body }) => body.text)).toEqual([
      expect.stringContaining('All tests pass.'),
    ])
    expect((await task.activity()).find(({ type }) => type === 'turn')).toMatchObject({
      outcome: 'completed',
      usage: { outputTokens: 20 },
    })
    expect((await task.detail()).runs).toMatchObject([{ outcome: 'completed' }])
    expect(await family()).toEqual([])
  })

  test('takes a queued follow-up in the same process, and an urgent one at once', async () => {
    const { shop, model } = await setUp()
    const [first, second] = [hang(), hang()]
    const task = await shop.start('Cart', [first, say('One.'), second, write('a', 'a\n'), say('Two.')])
    await first.reached
    await task.act('task.send', { text: 'Queued words' })
    expect((await task.detail()).unsent).toMatchObject([{ text: 'Queued words' }])
    first.release()
    expect((await second.reached).text).toContain('Queued words')
    await task.act('task.send', { text: 'Urgent words', interrupt: true })
    await task.reaches('review')

    expect(model.requests.at(-1)?.text).toContain('Urgent words')
    const turns = (await task.activity()).filter(({ type }) => type === 'turn')
    expect(turns.map(({ outcome }) => outcome)).toEqual(['completed', 'interrupted', 'completed'])
    expect(turns.every(({ checkpoint }) => checkpoint)).toBe(true)
    expect((await task.detail()).runs).toHaveLength(1)
  })

  test('that changes nothing is a Decision, and accepting it lands nothing', async () => {
    const { shop } = await setUp()
    const tip = shop.git('rev-parse', 'main')
    const task = await shop.start('Explain', [say('It already works.')])
    expect((await task.decision()).title).toBe('Finished without a change')
    await task.answer('Accept as done')
    expect(await task.reaches('done')).toMatchObject({ landedCommit: null, facts: { hasWorktree: false } })
    expect(shop.git('rev-parse', 'main')).toBe(tip)
  })

  test('shows a move of the target that no landing explains', async () => {
    const { shop } = await setUp({ allowRules: [{ kind: 'command', pattern: 'git' }] })
    const task = await shop.start('Rogue', [
      write('a', 'a\n'),
      run('git add a && git commit -m Sneak && git update-ref refs/heads/main HEAD'),
    ])
    await task.settled()
    expect(await task.notes()).toContain('main moved during this turn, and not by a landing')
  })

  test('gets attachments from the data folder, and commits none', async () => {
    const { shop, model } = await setUp()
    const uploads = [
      { name: '../spec notes.txt', mimeType: 'text/plain', bytes: new TextEncoder().encode('spec') },
    ]
    const task = await shop.start('Cart', [write('a', 'a\n')], { uploads })
    expect((await task.reaches('review')).size.files).toBe(1)
    const [{ path }] = (await task.detail()).attachments
    expect(path.startsWith(join(process.env.FORGE_HOME ?? '', 'attachments'))).toBe(true)
    expect(readFileSync(path, 'utf8')).toBe('spec')
    expect(model.requests[0].text).toContain(path)
  })
})

describe('stopping', () => {
  test('ends a running command, keeps the work, and resumes the same conversation', async () => {
    const { shop, model, until } = await setUp({ allowRules: [{ kind: 'command', pattern: 'tail' }] })
    const task = await shop.start('Cart', [write('a', 'a\n'), run('tail -f /dev/null'), say('Resumed.')])
    await until(async () => (await task.card()).doing?.kind === 'command')
    await task.act('task.stop')
    expect(await family()).toEqual([])
    expect(await task.reaches('working')).toMatchObject({ facts: { intent: 'stop' }, size: { files: 1 } })

    await task.act('task.start')
    await task.reaches('review')
    expect(JSON.stringify(model.requests.at(-1)?.messages)).toContain('tail -f /dev/null')
  })

  test('before the agent has said a word leaves no conversation that cannot be resumed', async () => {
    const { shop, until } = await setUp()
    const task = await shop.start('Cart', [write('a', 'a\n')])
    await until(async () => (await task.card()).facts.turnRunning)
    await task.act('task.stop')
    await task.reaches('working')
    await task.act('task.start')
    await task.reaches('review')
  })

  test('settles open questions, and a late answer is told so', async () => {
    const { shop, call } = await setUp()
    const task = await shop.start('Cart', [ask('Which?', ['A', 'B'])])
    const { id: decisionId } = await task.decision()
    await task.act('task.stop')
    await task.reaches('working')
    await expect(call('decision.answer', { decisionId, options: [0] })).rejects.toThrow('already closed')
  })

  test('an answer given after a restart reaches the resumed Run, which is not asked again', async () => {
    const { shop, restart } = await setUp()
    const task = await shop.start('Cart', [
      run("node -e \"fs.writeFileSync('a', 'a')\""),
      run("node -e \"fs.writeFileSync('a', 'a')\""),
    ])
    await task.decision()
    await restart()
    await task.answer('Allow')
    await task.reaches('review')
    expect((await task.detail()).runs.map(({ outcome }) => outcome)).toEqual(['interrupted', 'completed'])
  })
})

describe('permissions', () => {
  test('Always allow makes a rule that covers the command and nothing chained to it', async () => {
    const { shop, call, model } = await setUp()
    const task = await shop.start('Cart', [
      run('npm pkg get name'),
      run('npm pkg get version'),
      run('npm pkg get name; npm cache verify'),
      write('a', 'a\n'),
    ])
    await task.decision()
    const [now, hour] = [Date.now, 3_600_000]
    const clock = vi.spyOn(Date, 'now').mockImplementation(() => now() + hour)
    onTestFinished(() => clock.mockRestore())
    await task.answer('Always allow')
    expect((await task.decision()).detail).toBe('npm pkg get name; npm cache verify')
    await task.answer('Leave the cache alone')
    await task.reaches('review')

    expect((await call('overview')).projects[0].settings.allowRules).toEqual([
      { kind: 'command', pattern: 'npm pkg get' },
    ])
    expect(model.requests.at(-1)?.text).toContain('Leave the cache alone')
    const decisions = (await task.activity()).filter(({ type }) => type === 'decision')
    expect(decisions.map(({ resolution }) => resolution.by)).toEqual(['person', 'rule', 'person'])
    const command = (await task.activity()).find(({ type }) => type === 'tool')
    expect(command.call.target).toBe('npm pkg get name')
    expect(command.durationMs, 'the wait for the answer is not counted').toBeLessThan(hour)
  })

  test('an edit that leaves the worktree through a link, or changes agent settings, asks', async () => {
    const { shop } = await setUp()
    const gate = hang()
    const task = await shop.start('Cart', [gate, write('out/x', 'x'), write('.claude/settings.json', '{}')])
    await gate.reached
    symlinkSync(shop.path, join((await task.files()).path, 'out'))
    gate.release()
    expect((await task.decision()).why).toContain("outside the task's worktree")
    await task.answer('Deny')
    expect((await task.decision()).title).toBe('Wants to edit .claude/settings.json')
    expect(existsSync(join(shop.path, 'x'))).toBe(false)
  })

  test('a script can neither answer nor approve', async () => {
    const { shop, asScript } = await setUp()
    const task = await shop.start('Cart', [ask('Which?', ['A', 'B'])])
    const { id: decisionId } = await task.decision()
    expect(await asScript('decision.answer', { decisionId, options: [0] })).toMatchObject({ ok: false })
    expect(await asScript('task.tell', { taskId: task.id, text: 'A', interrupt: false })).toMatchObject({
      ok: false,
    })
    expect(await asScript('review.approve', { taskId: task.id, commit: 'a'.repeat(40) })).toEqual({
      ok: false,
      message: 'review.approve can only be done in the Forge window.',
    })
    expect((await task.decision()).id).toBe(decisionId)
  })
})

describe('involvement', () => {
  test('Guided edits nothing until one exact revision of the plan is approved', async () => {
    const { shop, model } = await setUp()
    const task = await shop.start(
      'Cart',
      [plan('1. First idea'), plan('1. Second idea'), write('a', 'a\n')],
      { involvement: 'guided' },
    )
    expect((await task.decision()).kind).toBe('plan')
    const [first] = await task.act('plan.revisions')
    await task.act('plan.comment', { revisionId: first.id, quote: 'First idea', body: 'Too plain' })
    await task.act('plan.requestChanges', { text: '' })
    await task.decision()
    expect(model.requests.at(-1)?.text).toContain('> First idea\nToo plain')
    await expect(task.act('plan.approve', { revisionId: first.id })).rejects.toThrow('newer revision')
    expect((await task.files()).git('status', '--porcelain')).toBe('')

    await task.answer('Approve the plan')
    expect((await task.decision()).title).toBe('Wants to edit a')
    await task.answer('Allow')
    await task.reaches('review')
    expect(await task.act('plan.revisions')).toMatchObject([
      { markdown: '1. First idea', approvedAt: null },
      { markdown: '1. Second idea', approvedAt: expect.any(Number) },
    ])
  })

  test('Autonomous takes recommendations, is denied the rest, and lands on checks and a reviewer', async () => {
    const { shop, model, until } = await setUp({ checks: [check('test', 'test ! -f bug')] })
    model.scriptFor(
      'You are reviewing another agent',
      write('sabotage', 'x'),
      verdict('request_changes', 'Thin.', [{ body: 'Say more' }]),
      verdict('approve'),
    )
    const steps = [
      ask('Which?', ['A', 'B (Recommended)']),
      run('npm cache verify'),
      write('a', 'a\n'),
      say('Done.'),
      write('a', 'more\n'),
    ]
    const task = await shop.start('Cart', steps, { involvement: 'autonomous' })
    await until(async () => ['done', 'needs_you'].includes((await task.card()).status))
    await task.reaches('done')

    expect(shop.git('ls-files')).toBe('README.md\na')
    expect(shop.read('a')).toBe('more\n')
    expect((await task.detail()).authority).toEqual({ by: 'agent', override: null })
    const decisions = (await task.activity()).filter(({ type }) => type === 'decision')
    expect(decisions.map(({ resolution }) => resolution)).toEqual([
      { by: 'default', answer: 'B' },
      { by: 'rule', answer: expect.stringContaining('Denied') },
    ])
  })

  test('leaving Autonomous recalls a landing that no person approved', async () => {
    const { shop, model, until } = await setUp({ checks: [check('test', '! test -f slow || sleep 600')] })
    const reviewing = hang()
    model.scriptFor('You are reviewing another agent', reviewing, verdict('approve'))
    const task = await shop.byHand('Cart', { a: 'a\n' }, { involvement: 'autonomous' })
    await reviewing.reached
    const tip = shop.commit({ slow: '' })
    reviewing.release()
    await until(async () => (await task.card()).doing?.kind === 'check')
    await task.act('task.edit', { involvement: 'standard' })
    expect(await task.notes()).toContain('The landing was called off, as it now needs your review')
    await task.reaches('review')
    expect(shop.git('rev-parse', 'main')).toBe(tip)
  })

  test.each([
    ['no required check', [], 'a', 'No required check'],
    ['a changed check script', [check('test', 'sh ./test.sh')], 'test.sh', 'changes check scripts'],
  ])('Autonomous waits for a person with %s', async (_name, checks, file, reason) => {
    const { shop } = await setUp({ checks })
    const task = await shop.start('Cart', [write(file, 'true\n')], { involvement: 'autonomous' })
    await task.reaches('review')
    expect(await task.act('review.sheet')).toMatchObject({
      reviewing: null,
      heldBecause: expect.stringContaining(reason),
    })
  })

  test('a second opinion without a verdict is a failure that can be retried', async () => {
    const { shop, model, call, until } = await setUp()
    const task = await shop.byHand('Cart', { a: 'a\n' })
    model.script(say('Looks fine to me!'), verdict('approve'))
    const [{ id: instanceId }] = await call('agent.list')
    await task.act('review.secondOpinion', { commit: (await task.detail()).candidate, instanceId })
    const failure = await until(async () => (await task.detail()).failures[0])
    await call('operation.retry', { operationId: failure.id })
    const review = await until(async () => (await task.act('review.sheet')).reviews[0])
    expect(review).toMatchObject({ kind: 'agent', reviewer: 'Claude', verdict: 'approved' })
    await task.reaches('review')
  })
})

describe('a run that fails', () => {
  test('to sign in is a Decision, and Retry sends the whole brief again', async () => {
    const { shop, model } = await setUp()
    const task = await shop.start('Cart', [fail(401), write('a', 'a\n')])
    expect(await task.decision()).toMatchObject({
      title: 'Claude is not signed in',
      why: expect.stringContaining('claude auth login'),
    })
    await task.answer('Retry')
    await task.reaches('review')
    expect(model.requests.at(-1)?.text).toContain('# Task 1: Cart')
  })

  test('to start names the missing program, and another agent can take over', async () => {
    const { shop, call } = await setUp()
    const instanceId = await call('agent.save', {
      ...instance,
      driver: 'claude',
      name: 'Work',
      command: '/nowhere/claude',
    })
    const task = await shop.start('Cart', [write('a', 'a\n')], { instanceId })
    expect((await task.decision()).why).toContain('/nowhere/claude')
    await task.answer('Continue with Claude Code')
    await task.reaches('review')
  })

  test('by a crash goes on with another agent, from a summary', async () => {
    const { shop, model } = await setUp({}, { agents: ['claude', 'codex'] })
    const gate = hang()
    const task = await shop.start('Cart', [
      write('a', 'a\n'),
      say('I wrote the first half.'),
      gate,
      write('b', 'b\n'),
    ])
    await task.act('review.requestChanges', {
      commit: (await task.reaches('review')).facts.candidate.commit,
      text: 'Add the rest',
    })
    await gate.reached
    process.kill(await leader(), 'SIGKILL')
    expect((await task.decision()).title).toBe('Claude crashed')
    await task.answer('Continue with Codex')
    expect(await task.reaches('review')).toMatchObject({ agent: 'Codex', size: { files: 2 } })
    expect(model.requests.at(-1)).toMatchObject({
      agent: 'codex',
      text: expect.stringMatching(/I wrote the first half[^]*Add the rest/),
    })
  })

  test('on a prompt that is too long goes on in a fresh conversation', async () => {
    const { shop, model } = await setUp()
    const tooLong = fail(400, 'prompt is too long: 250000 tokens > 200000 maximum')
    const task = await shop.start('Cart', [tooLong, write('a', 'a\n')])
    await task.reaches('review')
    expect(await task.notes()).toContain(
      'The conversation cannot go on, so a fresh one continues from a summary',
    )
    expect(model.requests.at(-1)?.text.match(/# Task 1: Cart/g)).toHaveLength(1)
  })

  test.each([
    ['claude', '.claude/projects'],
    ['codex', '.codex/sessions'],
  ])('to resume %s starts a fresh conversation by itself', async (agent, conversations) => {
    const { shop, model, call } = await setUp({}, { agents: [agent] })
    const instanceId = (await call('agent.list')).find(({ driver }) => driver === agent).id
    const task = await shop.start('Cart', [write('a', 'a\n'), say('First half.'), write('b', 'b\n')], {
      instanceId,
    })
    await task.reaches('review')
    rmSync(join(process.env.HOME ?? '', conversations), { recursive: true })
    await task.act('task.send', { text: 'Add the rest' })
    expect((await task.reaches('review')).size.files).toBe(2)
    expect(model.requests.at(-1)?.text).toMatch(/## So far[^]*First half[^]*Add the rest/)
  })

  test('on a rate limit is paused, and resumes at the reset after a restart', async () => {
    const { shop, restart } = await setUp()
    const task = await shop.start('Cart', [fail(429), write('a', 'a\n')])
    const { facts } = await task.reaches('working')
    await restart()
    expect((await task.reaches('working')).facts.pausedUntil).toBe(facts.pausedUntil)
    vi.useFakeTimers({ toFake: ['Date'], now: facts.pausedUntil, shouldAdvanceTime: true })
    onTestFinished(() => void vi.useRealTimers())
    await restart()
    await task.reaches('review')
  })

  test('its spending limit asks before the next turn', async () => {
    const { shop } = await setUp()
    const task = await shop.start('Cart', [write('a', 'a\n'), say('One.'), write('b', 'b\n')], {
      spendLimitUsd: 0.0001,
    })
    await task.reaches('review')
    await task.act('task.send', { text: 'More' })
    const { title, options } = await task.decision()
    expect(title).toBe('The spending limit is reached')
    await task.answer(options[0].label)
    expect((await task.reaches('review')).size.files).toBe(2)
  })
})

describe('a terminal', () => {
  test('agent takes typing, and its work is reviewed only when the person says so', async () => {
    const { shop, call, until } = await setUp()
    const args = ['-c', 'read name; cp "$FORGE_PROMPT_FILE" "$name"']
    const instanceId = await call('agent.save', {
      ...instance,
      driver: 'terminal',
      name: 'Shell',
      command: 'sh',
      args,
    })
    const task = await shop.start('Cart', [], { instanceId })
    const { key } = await until(async () => (await task.detail()).terminals[0])
    await call('terminal.write', { key, text: 'told.md\r' })
    expect((await task.decision()).title).toBe('Shell has exited')
    await task.answer('Review the work')
    await task.reaches('review')
    expect((await task.files()).read('told.md')).toContain('# Task 1: Cart')
  })

  test("continues the conversation in the agent's own CLI, and captures the work on return", async () => {
    const { shop, call, until } = await setUp()
    const task = await shop.start('Cart', [write('a', 'a\n'), say('Remember the aubergine.')])
    await task.reaches('review')
    const config = join(process.env.HOME ?? '', '.claude.json')
    writeFileSync(
      config,
      JSON.stringify({
        ...JSON.parse(readFileSync(config, 'utf8')),
        projects: { [shop.path]: { hasTrustDialogAccepted: true } },
      }),
    )
    await task.act('task.continueInTerminal')
    const { key } = await until(async () => (await task.detail()).terminals[0])
    await until(async () => (await call('terminal.attach', { key })).includes('aubergine'))
    ;(await task.files()).write({ b: 'b\n' })
    await call('terminal.write', { key, text: '/exit' })
    await until(async () => (await call('terminal.attach', { key })).includes('/exit'))
    await call('terminal.write', { key, text: '\r' })
    expect((await task.reaches('review')).size.files).toBe(2)
  })
})

test('an Instance is tested with a real answer, and holds no secret itself', async () => {
  const { call, model } = await setUp()
  const [{ id: instanceId }] = await call('agent.list')
  model.script(say('ready'), fail(401))
  expect(await call('agent.test', { instanceId })).toEqual({ ok: true, message: 'It answered: ready' })
  expect(await call('agent.test', { instanceId })).toMatchObject({
    ok: false,
    message: expect.stringContaining('not signed in'),
  })
  await expect(
    call('agent.save', {
      ...instance,
      driver: 'claude',
      name: 'Work',
      variables: { ANTHROPIC_API_KEY: 'sk-1' },
    }),
  ).rejects.toThrow('$MY_ANTHROPIC_API_KEY')
})
