import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { _electron, type ElectronApplication, type Page } from '@playwright/test'
import Database from 'better-sqlite3'
import { execa } from 'execa'
import { killProcessesIn, processesIn } from '../fixtures/app.ts'
import { appCommand, callThrough, endApp } from '../fixtures/launch.ts'

const TRIPWIRE = ['-r', join(import.meta.dirname, 'tripwire.cjs')]

/** The real app, which is killed again and again, and what can be seen of it from outside. */
export class Victim {
  sandbox
  launchedAt = 0
  /** The processes that the last kill left. */
  leftovers: number[] = []
  #app: ElectronApplication
  #child: ChildProcess
  #page: Page
  /** Rejects when the app has gone. Playwright may otherwise wait for its answer for ever. */
  #gone: Promise<never>

  constructor(sandbox) {
    this.sandbox = sandbox
  }

  get alive() {
    return this.#child.exitCode === null && this.#child.signalCode === null
  }

  async launch() {
    const [executablePath, ...args] = appCommand()
    this.leftovers = processesIn(this.sandbox)
    this.launchedAt = Date.now()
    this.#app = await _electron.launch({
      executablePath,
      args: [...TRIPWIRE, ...args],
      env: this.sandbox.env,
    })
    this.#child = this.#app.process()
    this.#gone = once(this.#child, 'exit').then(() => Promise.reject(new Error('The app has gone.')))
    this.#gone.catch(() => {})
    this.#page = await this.#app.firstWindow()
    await this.#page.waitForLoadState()
    await this.call('overview')
  }

  /** For an Operation that starts with the app. Resolves once the wire has killed it. */
  async launchArmed(wire) {
    const [electron, ...args] = appCommand()
    const env = { ...this.sandbox.env, TRIPWIRE: JSON.stringify(wire) }
    const options = { env, extendEnv: false, reject: false, stdio: 'ignore', timeout: 120_000 } as const
    const { signal } = await execa(electron, [...TRIPWIRE, ...args], options)
    if (signal !== 'SIGKILL') throw new Error(`The launch ran no "${wire.kind}".`)
  }

  /** The wire may fire before the answer is sent. */
  arm = (wire) =>
    Promise.race([
      this.#app.evaluate((_, value) => void (globalThis.tripwire = value), wire),
      this.#gone,
    ]).catch(() => {})

  call = (method, input = {}) => Promise.race([callThrough(this.#page, method, input), this.#gone])

  /** With `everything` its agents, checks and git die too, as they do with the machine. */
  async kill(everything: boolean) {
    const gone = endApp(this.#child, 'SIGKILL')
    if (everything) killProcessesIn(this.sandbox)
    await gone
  }

  /** Gives the rows, if the statement has any. */
  sql(text, ...values) {
    const reads = !text.startsWith('update')
    // A writer that closes last would repair the database before Forge has to.
    const database = new Database(join(this.sandbox.env.FORGE_HOME, 'forge.db'), { readonly: reads })
    try {
      return database.prepare(text)[reads ? 'all' : 'run'](...values)
    } finally {
      database.close()
    }
  }
}
