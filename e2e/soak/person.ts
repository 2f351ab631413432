import { rmSync } from 'node:fs'
import { setTimeout as pause } from 'node:timers/promises'
import { DEFAULT_NIGHT } from '#shared/autopilot.ts'
import { createRepository } from '../fixtures/repository.ts'
import { scriptedAgent } from './scripted.ts'
import type { Victim } from './victim.ts'

const OPEN_TASKS = 3
const TURN_MS = 400
const LOOK_EVERY_MS = 100
/** What is done with a task in review, when no kind of Operation is asked for. */
const CHORES = ['land', 'land', 'land', 'land', 'run', 'opinion', 'update', 'restore']
/** A kill can leave a lock among the person's own files, which Forge names and leaves to them. */
const LOCK = /Git is locked by (.+\/\.git\/(index|HEAD|ORIG_HEAD|packed-refs|refs\/heads\/main)\.lock)\./

export const DIRTY = { staged: 'mine\n', edited: 'mine\n', untracked: 'mine\n', '.env': 'SECRET=1\n' }

/** Someone who keeps Forge busy through its window, and remembers what it acknowledged. */
export class Person {
  readonly told = { titles: [], messages: [], approvals: [] }
  /** Also those that got no answer, since they may have arrived. */
  readonly approved = new Set<string>()
  /** The numbers of the tasks whose work was rewound. */
  readonly rewound = new Set<number>()
  locksDeleted = 0
  repository
  #project
  #instanceId
  #count = 0
  readonly #app: Victim
  readonly #random: () => number

  constructor(app: Victim, random: () => number) {
    this.#app = app
    this.#random = random
  }

  /** Adds a project whose checkout has work of every kind that is not committed. */
  async settleIn() {
    const { call, sandbox } = this.#app
    const files = { staged: '', edited: '', '.gitignore': '.env\n.feat-tree\nbuilt\n' }
    this.repository = createRepository(files, { env: sandbox.env })
    this.repository.write(DIRTY)
    this.repository.git('add', 'staged')
    this.repository.script('.git/hooks/pre-commit', 'sleep 0.05')
    this.#instanceId = await call('agent.save', scriptedAgent(TURN_MS))
    const checks = [
      { name: 'test', command: 'test -f built', timeLimitSeconds: 600, required: true, paths: [] },
    ]
    const settings = {
      instanceId: this.#instanceId,
      checks,
      setupCommand: 'touch built',
      copyFiles: ['.env'],
    }
    this.#project = { projectId: (await call('project.add', { path: this.repository.path, settings })).id }
    await call('tree.keepExported', { ...this.#project, on: true })
  }

  openTasks() {
    return this.#app.sql("select id, parentId from tasks where status != 'done'")
  }

  /**
   * Works until `enough` or until the app dies, so as to bring about an Operation of the `wanted` kind.
   * With `finish` it starts nothing new. Gives up on a workload that does not get there.
   */
  async work(enough: () => boolean, wanted?: string) {
    const deadline = Date.now() + 300_000
    while (this.#app.alive && !enough()) {
      if (Date.now() > deadline)
        throw new Error(`Stuck on the way to ${wanted}: ${JSON.stringify(await this.#cards())}`)
      await this.#act(wanted).catch(async (error) => {
        // The window goes a moment before the process is seen to have ended.
        for (let looks = 0; looks < 20 && this.#app.alive; looks++) await pause(LOOK_EVERY_MS)
        if (this.#app.alive) throw error
      })
      await pause(LOOK_EVERY_MS)
    }
  }

  #cards() {
    return this.#app.call('cards', { ids: this.openTasks().map(({ id }) => id) })
  }

  async #act(wanted) {
    const { call } = this.#app
    const open = this.openTasks()
    const cards = await this.#cards()
    for (const card of cards) {
      const child = open.some(({ id, parentId }) => id === card.id && parentId !== null)
      if (card.decision) await this.#decide(card.decision)
      else if (!child && !card.facts.step) await this.#attend(card, wanted)
    }
    if (wanted === 'examine' || wanted === 'walk') {
      if (!cards.some(({ kind }) => kind === 'autopilot')) await this.#startNight()
    } else if (wanted === 'trial') await call('project.try', this.#project)
    else if (wanted === 'audit' || wanted === 'export') await this.#addFeature()
    else if (wanted !== 'finish' && cards.length < OPEN_TASKS) {
      const { id: featureId } = await this.#addFeature()
      const title = `Task ${++this.#count}`
      await call('task.create', { ...this.#project, title, featureId, start: true })
      this.told.titles.push(title)
    }
  }

  async #decide({ id: decisionId, title, why, detail }) {
    const lock = LOCK.exec(why)?.[1]
    if (!lock) throw new Error(`A person was needed: ${title}. ${why} ${detail ?? ''}`)
    rmSync(lock, { force: true })
    this.locksDeleted++
    await this.#app.call('decision.answer', { decisionId, options: [0] })
  }

  async #attend({ id: taskId, number, kind, status, facts }, wanted) {
    const call = (method, input = {}) => this.#app.call(method, { taskId, ...input })
    if (facts.intent === 'stop' && !facts.turnRunning && status !== 'review') return call('task.start')
    if (status !== 'review') return
    const { commit } = facts.candidate
    const aimed = CHORES.includes(wanted) ? wanted : 'land'
    const chore = wanted ? aimed : CHORES[Math.floor(this.#random() * CHORES.length)]
    if (chore === 'land' || kind === 'autopilot') {
      this.approved.add(commit)
      await call('review.approve', { commit })
      this.told.approvals.push(commit)
    } else if (chore === 'opinion') {
      if (!(await call('review.sheet')).reviewing)
        await call('review.secondOpinion', { commit, instanceId: this.#instanceId })
    } else if (chore === 'update') await call('task.updateFromBase')
    else if (chore === 'restore') {
      const [{ checkpoint }] = this.#app.sql(
        'select checkpoint from turns where taskId = ? and checkpoint is not null',
        taskId,
      )
      this.rewound.add(number)
      await call('task.restoreCheckpoint', { checkpoint })
    } else {
      const text = `Message ${++this.#count}`
      await call('task.send', { text })
      this.told.messages.push(text)
    }
  }

  async #addFeature() {
    const key = `F${++this.#count}`
    const fields = { name: key, files: ['edited'] }
    return { ...(await this.#app.call('entry.add', { ...this.#project, kind: 'feature', key, fields })), key }
  }

  async #startNight() {
    const { call } = this.#app
    const { id, key } = await this.#addFeature()
    await call('entry.add', {
      ...this.#project,
      kind: 'workflow',
      key: `W${key}`,
      fields: { name: key, uses: [key] },
    })
    const role = { instanceId: this.#instanceId, model: '' }
    const settings = {
      ...DEFAULT_NIGHT,
      parallel: 1,
      roles: { implementer: role, tester: role, reviewer: role },
    }
    const night = { ...this.#project, featureIds: [id], taskIds: [], settings }
    await call('autopilot.preflight', night)
    await call('autopilot.start', night)
  }
}
