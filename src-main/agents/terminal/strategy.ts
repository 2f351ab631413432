import { mkdir, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import type { TurnEnd } from '#shared/agent.ts'
import { messageOf } from '#shared/problem.ts'
import { Terminal } from '../../processes/terminal.ts'
import { textWithPaths } from '../attachments.ts'
import { redact } from '../log.ts'
import type { Host, Launch, Prompt, Session, Strategy } from '../strategy.ts'

const DETAIL_CHARS = 2000

/** One run of a program that the person watches and types into. Only its exit ends the turn. */
class TerminalSession implements Session {
  readonly #launch: Launch
  readonly #host: Host
  #started: Promise<Terminal> | undefined
  #stopped = false
  #ended = false

  constructor(launch: Launch, host: Host) {
    this.#launch = launch
    this.#host = host
  }

  get alive(): boolean {
    return !this.#stopped && !this.#ended
  }

  async prompt(prompt: Prompt): Promise<TurnEnd> {
    if (this.#stopped) return { outcome: 'interrupted' }
    const { command, args, logFile, secrets } = this.#launch
    const crash = (cause: string): TurnEnd => ({
      outcome: 'crashed',
      detail: redact(`${[command, ...args].join(' ')}\n${cause}`, secrets),
    })
    try {
      this.#started = this.#start(textWithPaths(prompt))
      const terminal = await this.#started
      this.#host.show(terminal)
      const code = await terminal.exited
      const output = redact(stripVTControlCharacters(terminal.scrollback), secrets)
      // A full disk costs the log, not the Run.
      await writeFile(logFile, output, { flag: 'a', mode: 0o600 }).catch(() => {})
      if (this.#stopped) return { outcome: 'interrupted' }
      return code === 0
        ? { outcome: 'completed' }
        : crash(`exited with code ${code}\n${output.slice(-DETAIL_CHARS).trim()}`)
    } catch (error) {
      return crash(`could not start: ${messageOf(error)}`)
    } finally {
      this.#ended = true
    }
  }

  interrupt(): void {
    void this.close()
  }

  async close(): Promise<void> {
    this.#stopped = true
    const terminal = await this.#started?.catch(() => undefined)
    await terminal?.stop()
  }

  async #start(prompt: string): Promise<Terminal> {
    const { command, args, cwd, env, logFile } = this.#launch
    const promptFile = `${logFile}.prompt.md`
    await mkdir(dirname(promptFile), { recursive: true })
    await writeFile(promptFile, prompt, { mode: 0o600 })
    // A leading space keeps a prompt that starts with a dash from being taken for an option.
    const argument = prompt.replace(/^-/, ' -')
    return Terminal.start({
      command,
      args: args.map((arg) => arg.replace(/\{prompt(File)?\}/g, (_, file) => (file ? promptFile : argument))),
      cwd,
      env: { ...env, FORGE_PROMPT_FILE: promptFile },
    })
  }
}

export const terminal: Strategy = { open: (launch, host) => new TerminalSession(launch, host) }
