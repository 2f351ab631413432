import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { once } from 'node:events'
import { setTimeout } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { messageOf } from '#shared/problem.ts'
import { Family } from '../processes/family.ts'
import { readLines } from './lines.ts'
import { RawLog, redact } from './log.ts'
import type { Launch } from './strategy.ts'

const STDERR_TAIL_CHARS = 4000
/** The last output is read by then, unless a process that escaped its family holds the pipes open. */
const DRAIN_LIMIT_MS = 1000

/** An agent's process, which speaks in lines on its pipes. When it exits, whatever it started is ended too. */
export class AgentProcess {
  /** Resolves when no process of the family is left, to the command, how it ended, and its last stderr. */
  readonly ended: Promise<string>
  readonly #family = new Family()
  readonly #log: RawLog
  #child: ChildProcessWithoutNullStreams | undefined
  #stderr = ''

  /** `onLine` gets null in place of a line that is too long to read. */
  constructor(launch: Launch, onLine: (line: string | null) => void) {
    const commandLine = [launch.command, ...launch.args].join(' ')
    this.#log = new RawLog(launch.logFile, launch.secrets)
    this.#log.write(`$ ${commandLine}`)
    this.ended = this.#run(launch, onLine)
      .catch((error) => `could not start in ${launch.cwd}: ${messageOf(error)}`)
      .then(async (how) => {
        this.#log.write(`$ ${how}`)
        await this.#log.close()
        return `${commandLine}\n${how}${stripVTControlCharacters(this.#stderr)}`
      })
  }

  get running(): boolean {
    return this.#child !== undefined
  }

  send(message: object): void {
    if (!this.#child?.stdin.writable) return
    const line = JSON.stringify(message)
    this.#log.write(`> ${line}`)
    this.#child.stdin.write(`${line}\n`)
  }

  /** Stops in steps. The survey comes first, because each later step may orphan a shell. */
  async stop(interrupt: () => Promise<void>): Promise<void> {
    await this.#family.survey()
    await interrupt()
    this.#child?.stdin.end()
    await this.#family.end()
    await this.ended
  }

  async #run(
    { command, args, cwd, env, secrets }: Launch,
    onLine: (line: string | null) => void,
  ): Promise<string> {
    const detached = process.platform !== 'win32'
    const child = spawn(command, args, { cwd, env: this.#family.marked(env), detached, windowsHide: true })
    // Without a pid it has not started, and the reason follows as an error.
    if (child.pid === undefined) await once(child, 'spawn')
    this.#child = child
    this.#family.setLeader(child.pid)
    readLines(child.stdout, (line) => {
      this.#log.write(`< ${line ?? '(too long)'}`)
      onLine(line)
    })
    readLines(child.stderr, (line) => {
      this.#log.write(`! ${line ?? '(too long)'}`)
      this.#stderr = `${this.#stderr}\n${redact(line ?? '', secrets)}`.slice(-STDERR_TAIL_CHARS)
    })
    // Writing to a process that has died fails, and its exit says why.
    child.stdin.on('error', () => {})

    const drained = once(child, 'close')
    const [code, signal] = await once(child, 'exit')
    this.#child = undefined
    this.#family.setLeader(undefined)
    await this.#family.end()
    await Promise.race([drained, setTimeout(DRAIN_LIMIT_MS)])
    child.stdout.destroy()
    child.stderr.destroy()
    return signal ? `was ended by ${signal}` : `exited with code ${code}`
  }
}
