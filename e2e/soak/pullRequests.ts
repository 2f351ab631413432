import assert from 'node:assert/strict'
import { expect } from '@playwright/test'
import { startGitHub } from '../fixtures/github.ts'
import { createRepository } from '../fixtures/repository.ts'
import { scriptedAgent } from './scripted.ts'
import { Victim } from './victim.ts'

/** `publish` is the `land` that opens a pull request. */
export const PULL_REQUEST_KINDS = ['publish', 'push', 'pull']

const eventually = (look) => expect.poll(look, { timeout: 300_000, intervals: [100] }).toBe(true)

/** Kills the real app while it works with the loopback GitHub. Each wire gets a task and a pull request of its own. */
export async function killAroundPullRequests(sandbox, wires, report) {
  const github = await startGitHub()
  Object.assign(sandbox.env, github.env)
  const repository = createRepository(undefined, { env: sandbox.env })
  const remote = github.host(repository, sandbox.env)
  const base = remote.tip('main')
  const app = new Victim(sandbox)
  await app.launch()
  const settings = { instanceId: await app.call('agent.save', scriptedAgent(100)), landing: 'pull_request' }
  const { id: projectId } = await app.call('project.add', { path: repository.path, settings })

  for (const [at, wire] of wires.entries()) {
    const { id: taskId } = await app.call('task.create', { projectId, title: `Task ${at}`, start: true })
    const call = (method, input = {}) => app.call(method, { taskId, ...input })
    async function inReview() {
      const card = async () => (await app.call('cards', { ids: [taskId] }))[0]
      await eventually(async () => {
        const { facts } = await card()
        return !facts.step && !facts.turnRunning
      })
      const { status, decision } = await card()
      assert.deepEqual({ status, decision }, { status: 'review', decision: null })
      return call('task.get')
    }
    const { candidate: commit, branch } = await inReview()
    let theirs
    if (wire.kind !== 'publish') {
      await call('review.approve', { commit })
      await inReview()
      if (wire.kind === 'push') github.setCi(commit, 'failure', { log: 'expected 2' })
      else theirs = remote.commit(branch, { 'theirs.txt': 'theirs\n' })
    }
    await app.arm({ ...wire, kind: wire.kind === 'publish' ? 'land' : wire.kind })
    await (wire.kind === 'publish' ? call('review.approve', { commit }) : call('github.refresh')).catch(
      () => {},
    )
    await eventually(() => !app.alive)
    await app.kill(wire.everything)
    report(`Killed ${wire.everything ? 'everything' : 'the app'} at ${wire.kind}: ${wire.moment}`)

    await app.launch()
    const { candidate } = await inReview()
    assert.deepEqual(app.sql('pragma integrity_check'), [{ integrity_check: 'ok' }])
    assert.equal(github.pulls.length, at + 1, 'Each task has one pull request')
    assert.equal(github.head(at + 1), candidate)
    if (wire.kind === 'push') assert.notEqual(candidate, commit)
    else assert.equal(candidate, theirs ?? commit)
    assert.deepEqual([remote.tip('main'), repository.git('rev-parse', 'main')], [base, base])
    await call('task.cancel')
  }
  await app.kill(true)
  github.stop()
}
