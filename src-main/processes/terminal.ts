import { EventEmitter } from 'node:events'
import { readSync } from 'node:fs'
import type { Readable } from 'node:stream'
import type { IPty } from 'node-pty'
import type { Environment } from './environment.ts'
import { Family } from './family.ts'

/** A few thousand lines: enough to read a failure, and little enough to replay at once. */
const SCROLLBACK_CHARS = 256 * 1024

export interface Command {
  command: string
  args: string[]
  cwd: string
  env: Environment
}

/** On Windows, `args` may be the rest of the command line, to which no quoting is added. */
type PtyCommand = Omit<Command, 'args'> & { args: string[] | string }

/** More than a pty can hold, so that only a child that is still printing reaches it. */
const MAX_LAST_OUTPUT_BYTES = 256 * 1024

/**
 * On Unix, node-pty closes the pty when its program exits, although output may be unread: libuv takes a short
 * read after a hang-up for the end. That output is where a check prints its verdict, so it is read first.
 */
function onLastOutput(pty: IPty, listener: (text: string) => void): void {
  const { fd, _socket: socket } = pty as IPty & { fd: number; _socket: Readable }
  const destroy = socket.destroy.bind(socket)
  socket.destroy = (error) => {
    socket.destroy = destroy
    while (socket.read() !== null);
    const rest = Buffer.alloc(MAX_LAST_OUTPUT_BYTES)
    let length = 0
    try {
      for (let count = 1; count > 0; length += count) count = readSync(fd, rest.subarray(length))
    } catch {
      // An empty pty answers with an error.
    }
    if (length > 0) listener(rest.toString('utf8', 0, length))
    return destroy(error)
  }
}

/** A program under a pty, with its recent output. When it exits, whatever it started is ended too. */
export class Terminal extends EventEmitter<{ output: [text: string] }> {
  /** The exit code, or 128 plus the signal, once no process of the family is left. */
  readonly exited: Promise<number>
  readonly #pty: IPty
  readonly #family: Family
  #scrollback = ''
  #running = true

  static async start({ command, args, cwd, env }: PtyCommand): Promise<Terminal> {
    const { spawn } = await import('node-pty')
    const family = new Family()
    const options = { name: 'xterm-256color', cols: 120, rows: 30, cwd, env: family.marked(env) }
    return new Terminal(spawn(command, args, options), family)
  }

  private constructor(pty: IPty, family: Family) {
    super()
    this.#pty = pty
    this.#family = family
    family.setLeader(pty.pid)
    const print = (text: string): void => {
      this.#scrollback += text
      if (this.#scrollback.length > 2 * SCROLLBACK_CHARS) this.#scrollback = this.scrollback
      this.emit('output', text)
    }
    pty.onData(print)
    if (process.platform !== 'win32') onLastOutput(pty, print)
    this.exited = new Promise((resolve) => {
      pty.onExit(({ exitCode, signal }) => {
        this.#running = false
        family.setLeader(undefined)
        resolve(family.end().then(() => (signal ? 128 + signal : exitCode)))
      })
    })
  }

  get scrollback(): string {
    return this.#scrollback.slice(-SCROLLBACK_CHARS)
  }

  get running(): boolean {
    return this.#running
  }

  write(text: string): void {
    if (this.#running) this.#pty.write(text)
  }

  resize(columns: number, rows: number): void {
    if (this.#running) this.#pty.resize(columns, rows)
  }

  /** Holds the program back while a reader catches up. */
  setPaused(paused: boolean): void {
    if (paused) this.#pty.pause()
    else this.#pty.resume()
  }

  async stop(): Promise<void> {
    // On Windows the pid is not known until the pty has connected.
    if (this.#running) this.#family.setLeader(this.#pty.pid)
    await this.#family.survey()
    // An interactive shell ignores SIGTERM, but leaves on the hang-up that this sends.
    if (this.#running) this.#pty.kill()
    this.#pty.resume()
    await this.#family.end()
    await this.exited
  }
}
