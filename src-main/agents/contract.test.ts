import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { fail, hang, plan, read, run, say, write } from '../../e2e/fixtures/model.ts'
import { commands, endless, family, leader, setUp } from '../../e2e/fixtures/rig.ts'

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const COMPLETED = { outcome: 'completed' }
const INTERRUPTED = { outcome: 'interrupted' }
const REFUSED = { allow: false, reason: 'Not that one.' }

describe.each(['claude', 'codex', 'gemini', 'opencode'])('%s', (driver) => {
  test('asks before it acts, obeys the answers, and goes on after an interrupt and a restart', async () => {
    const { model, open, worktree, has, told } = await setUp(driver)
    const agent = await open()

    model.script(write('src/a.txt', 'one\ntwo\n'), run('touch mine.txt'), say('All written.'))
    expect(await agent.prompt('Remember the walrus.')).toEqual(COMPLETED)
    expect(worktree.read('src/a.txt')).toBe('one\ntwo\n')
    expect(has('mine.txt')).toBe(true)
    expect(agent.permissions).toMatchObject([
      { kind: 'edit', paths: [join(worktree.path, 'src/a.txt')], preview: expect.stringContaining('+two') },
      { kind: 'command', command: 'touch mine.txt' },
    ])
    expect(agent.calls()).toMatchObject([
      { kind: 'create', target: 'src/a.txt', state: 'done', added: 2, removed: 0 },
      { kind: 'command', target: 'touch mine.txt', state: 'done' },
    ])
    expect(agent.said()).toBe('All written.')
    expect(agent.all('notice')).toEqual([])

    agent.person.permit = () => REFUSED
    model.script(write('refused.txt', 'no\n'))
    expect(await agent.prompt('Write another.')).toEqual(COMPLETED)
    expect(has('refused.txt')).toBe(false)
    expect(agent.calls().at(-1)).toMatchObject({ target: 'refused.txt', state: 'denied' })
    expect(told()).toContain('Remember the walrus.')
    expect(told()).toContain(REFUSED.reason)

    if (driver !== 'codex') {
      agent.person.permit = () => ({ allow: true })
      model.script(run('touch banned'))
      expect(await agent.prompt('Try what my own rules deny.')).toEqual(COMPLETED)
      expect.soft([has('banned'), agent.permissions.length]).toEqual([false, 3])
    }

    let withdrawn
    agent.person.permit = (_, signal) => {
      withdrawn = signal
      agent.session.interrupt()
      return new Promise(() => {})
    }
    model.script(run('touch unanswered.txt'))
    expect(await agent.prompt('Ask and wait.')).toEqual(INTERRUPTED)
    expect([withdrawn.aborted, has('unanswered.txt')]).toEqual([true, false])

    agent.person.permit = () => ({ allow: true })
    const { step, started } = endless(worktree, agent)
    model.script(step)
    const slow = agent.prompt('Run the slow one.')
    await started
    agent.session.interrupt()
    expect(await slow).toEqual(INTERRUPTED)
    expect(agent.calls().at(-1)).toMatchObject({ target: './slow.sh', state: 'stopped' })

    const thinking = hang()
    model.script(thinking)
    const stuck = agent.prompt('Think hard.')
    await thinking.reached
    agent.session.interrupt()
    expect(await stuck).toEqual(INTERRUPTED)

    const image = {
      name: 'dot.png',
      path: join(agent.attachmentFolder, 'dot.png'),
      mimeType: 'image/png',
      size: 70,
    }
    writeFileSync(image.path, PIXEL, 'base64')
    model.script(run('sh -c "echo broken; exit 3"'), say('The last word is narwhal.'))
    expect(await agent.prompt('Look at this.', [image])).toEqual(COMPLETED)
    expect(told()).toContain(image.path)
    expect(agent.calls().at(-1)).toMatchObject({ output: expect.stringContaining('broken') })
    if (driver !== 'gemini') expect(agent.calls().at(-1)).toMatchObject({ state: 'failed', exitCode: 3 })
    expect(readFileSync(agent.logFile, 'utf8')).toContain(PIXEL)

    await agent.session.close()
    expect(agent.session.alive).toBe(false)
    expect(await family()).toEqual([])

    const priorCostUsd = agent.all('usage').reduce((sum, { usage }) => sum + usage.costUsd, 0)
    const resumed = await open({ conversation: agent.all('conversation').at(-1).id, priorCostUsd })
    model.script(say('Back again.'))
    expect(await resumed.prompt('Go on.')).toEqual(COMPLETED)
    expect(told()).toMatch(/walrus[^]*narwhal/)
    expect([resumed.said(), resumed.calls()]).toEqual(['Back again.', []])
    const costUsd =
      { claude: expect.closeTo(0.00045, 6), opencode: expect.closeTo(0.00012, 6) }[driver] ?? null
    expect(resumed.all('usage')).toEqual([
      { type: 'usage', usage: { inputTokens: 100, outputTokens: 10, costUsd } },
    ])
  })

  test('tells a 401, a 429 and a crash apart, and leaves no process behind', async () => {
    const { model, open, worktree } = await setUp(driver)
    const agent = await open({ access: 'edit' })
    model.script(fail(401), fail(429))
    expect(await agent.prompt('One.')).toMatchObject({ outcome: 'signed_out', detail: expect.any(String) })
    expect(await agent.prompt('Two.')).toMatchObject({ outcome: 'rate_limited' })

    const { step, started } = endless(worktree, agent)
    model.script(write('kept.txt', 'kept\n'), step)
    const turn = agent.prompt('Three.')
    await started
    process.kill(await leader(), 'SIGKILL')
    expect(await turn).toMatchObject({ outcome: 'crashed', detail: expect.stringContaining('SIGKILL') })
    expect(agent.session.alive).toBe(false)
    expect(agent.calls().at(-1)).toMatchObject({ state: 'stopped' })
    expect(worktree.read('kept.txt')).toBe('kept\n')
    expect(await family()).toEqual([])
  })

  test('reviews without writing, reads attachments unasked, and takes a SIGTERM for a crash', async () => {
    const { model, open, has, told } = await setUp(driver)
    const agent = await open({ access: 'read' })
    const notes = {
      name: 'notes.txt',
      path: join(agent.attachmentFolder, 'notes.txt'),
      mimeType: 'text/plain',
      size: 7,
    }
    writeFileSync(notes.path, 'pelican')
    model.script(write('review.txt', 'no\n'), read(notes.path), say('Looks right.'))
    expect(await agent.prompt('Review it.', [notes])).toEqual(COMPLETED)
    expect([has('review.txt'), agent.permissions, agent.said()]).toEqual([false, [], 'Looks right.'])
    expect(told()).toContain('pelican')

    agent.person.permit = ({ command }) => (command.startsWith('tail') ? { allow: true } : REFUSED)
    model.script(run('touch mine'))
    expect(await agent.prompt('Try what my own rules allow.')).toEqual(COMPLETED)
    expect.soft(has('mine')).toBe(false)

    model.script(run('tail -f /dev/null'), hang())
    const turn = agent.prompt('Wait.')
    await vi.waitFor(async () => expect(await commands()).toContain('tail'), { timeout: 60_000 })
    process.kill(await leader(), 'SIGTERM')
    expect(await turn).toMatchObject({ outcome: 'crashed' })
    expect(await family()).toEqual([])
  })

  test('says that a conversation is lost when its id is unknown', async () => {
    const { open } = await setUp(driver)
    const agent = await open({ access: 'edit', conversation: '0199aaaa-bbbb-7ccc-8ddd-eeeeeeeeeeee' })
    expect(await agent.prompt('Go on.')).toMatchObject({ outcome: 'failed', conversationLost: true })
    expect(agent.all('conversation')).toEqual([])
  })

  test('plans without writing, and then carries the plan out', async () => {
    const { model, open, worktree, told } = await setUp(driver)
    const planner = await open({ access: 'plan' })
    planner.person.permit = () => REFUSED
    model.script(write('early.txt', 'no\n'), run('touch mine'), plan('# Plan\n\n1. Add the otter.'))
    expect(await planner.prompt('Plan it.')).toEqual(COMPLETED)
    expect(worktree.git('status', '--porcelain')).toBe('')
    expect(planner.permissions.filter(({ kind }) => kind !== 'command')).toEqual([])
    const markdown = driver === 'opencode' ? planner.said() : planner.all('plan').at(-1).markdown
    expect(markdown.trim()).toBe('# Plan\n\n1. Add the otter.')
    await planner.session.close()

    const builder = await open({ access: 'edit', conversation: planner.all('conversation').at(-1).id })
    const { step, started } = endless(worktree, builder)
    model.script(write('otter.txt', 'otter\n'), step)
    const turn = builder.prompt('Approved.')
    await started
    expect(worktree.read('otter.txt')).toBe('otter\n')
    if (driver === 'claude' || driver === 'gemini') expect(told()).toContain('gone to the person')
    await builder.session.close()
    expect(await turn).toEqual(INTERRUPTED)
    expect(await family()).toEqual([])
  })
})
