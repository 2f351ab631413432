import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { setTimeout } from 'node:timers/promises'
import { stripVTControlCharacters } from 'node:util'
import { Family } from '../processes/family.ts'
import { lineReader } from './lines.ts'
import { RawLog, redact } from './log.ts'
import type { Launch } from './strategy.ts'

const STDERR_TAIL_CHARS = 4000
/** The last output is read by then, unless a process that escaped its family holds the pipes open. */
const DRAIN_LIMIT_MS = 1000

/** An agent's process, which speaks in lines on its pipes. When it exits, whatever it started is ended too. */
export class AgentProcess {
  /** Resolves when no process of the family is left, to the command, how it ended, and its last stderr. */
  readonly ended: Promise<string>
  readonly #child: ChildProcessWithoutNullStreams
  readonly #family = new Family()
  readonly #log: RawLog
  #running = true

  /** `onLine` gets null in place of a line that is too long to read. */
  constructor({ command, args, cwd, env, logFile, secrets }: Launch, onLine: (line: string | null) => void) {
    const log = (this.#log = new RawLog(logFile, secrets))
    const options = {
      cwd,
      env: this.#family.marked(env),
      detached: process.platform !== 'win32',
      windowsHide: true,
    }
    const child = (this.#child = spawn(command, args, options))
    this.#family.setLeader(child.pid)
    const commandLine = [command, ...args].join(' ')
    log.write(`$ ${commandLine}`)

    let stderr = ''
    const readOutput = lineReader((line) => {
      log.write(`< ${line ?? '(too long)'}`)
      onLine(line)
    })
    const readErrors = lineReader((line) => {
      log.write(`! ${line ?? '(too long)'}`)
      stderr = `${stderr}\n${redact(line ?? '', secrets)}`.slice(-STDERR_TAIL_CHARS)
    })
    // The last line may lack its line break.
    child.stdout.on('data', readOutput).on('end', () => readOutput(Buffer.from('\n')))
    child.stderr.on('data', readErrors).on('end', () => readErrors(Buffer.from('\n')))
    // Writing to a process that has died fails, and its exit says why.
    child.stdin.on('error', () => {})

    const drained = new Promise((resolve) => child.once('close', resolve))
    this.ended = new Promise<string>((resolve) => {
      child.on('error', (error) => resolve(`could not start in ${cwd}: ${error.message}`))
      child.once('exit', (code, signal) =>
        resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`),
      )
    }).then(async (how) => {
      this.#running = false
      this.#family.setLeader(undefined)
      await this.#family.end()
      await Promise.race([drained, setTimeout(DRAIN_LIMIT_MS)])
      child.stdout.destroy()
      child.stderr.destroy()
      log.write(`$ ${how}`)
      await log.close()
      return `${redact(commandLine, secrets)}\n${how}${stripVTControlCharacters(stderr)}`
    })
  }

  get running(): boolean {
    return this.#running
  }

  send(message: object): void {
    if (!this.#child.stdin.writable) return
    const line = JSON.stringify(message)
    this.#log.write(`> ${line}`)
    this.#child.stdin.write(`${line}\n`)
  }

  /** Stops in steps. The survey comes first, because each later step may orphan a shell. */
  async stop(interrupt: () => Promise<void>): Promise<void> {
    await this.#family.survey()
    await interrupt()
    this.#child.stdin.end()
    await this.#family.end()
    await this.ended
  }
}
