import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs'
import { type IncomingMessage, request } from 'node:http'
import { connect, type Socket } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout as pause } from 'node:timers/promises'
import type { Input, MethodName, Reply, Result } from '#shared/contract/index.ts'
import { messageOf, Problem } from '#shared/problem.ts'
import { dataFolder } from '../workspace.ts'
import { atSocket, CREDENTIAL } from './socket.ts'

/** Long enough for a first start that migrates a large database on a busy machine. */
const WAIT_LIMIT_MS = 60_000
const LOOK_INTERVAL_MS = 25
/** An app that left at once found another one, which is starting or, if this time passes, was quitting. */
const RESTART_DELAY_MS = 2000

/** Set inside a Run, which every call then acts as. */
export const credential = process.env[CREDENTIAL]

export type Call = <M extends MethodName>(
  method: M,
  input: Input<M>,
  signal?: AbortSignal,
) => Promise<Result<M>>

function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException).code ?? '')
}

/** Null if the app is not running. */
async function connection(): Promise<Socket | null> {
  try {
    const socket = atSocket((address) => connect(address))
    await once(socket, 'connect')
    return socket
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ECONNREFUSED')) return null
    throw new Problem(
      `The data folder ${dataFolder()} cannot be used: ${messageOf(error)}. Set FORGE_HOME to another.`,
    )
  }
}

async function post(
  socket: Socket,
  method: MethodName,
  input: unknown,
  signal?: AbortSignal,
): Promise<unknown> {
  const headers = credential ? { authorization: credential } : {}
  const sent = request({
    createConnection: () => socket,
    method: 'POST',
    path: `/${method}`,
    headers,
    signal,
  })
  const [response] = (await once(sent.end(JSON.stringify(input)), 'response')) as [IncomingMessage]
  const reply = (await json(response)) as Reply
  if (!reply.ok) throw new Problem(reply.message)
  return reply.value
}

/** Starts the app. Resolves if it leaves because another is running, and rejects if it fails. */
async function runApp([command = '', ...args]: string[]): Promise<void> {
  mkdirSync(dataFolder('logs'), { recursive: true, mode: 0o700 })
  const logFile = dataFolder('logs', 'start.log')
  const log = openSync(logFile, 'w')
  const app = spawn(command, args, {
    detached: true,
    stdio: ['ignore', log, log],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  })
  closeSync(log)
  app.unref()
  const [code] = await once(app, 'exit')
  if (code === 0) return
  const output = readFileSync(logFile, 'utf8').trim()
  const cause = /Missing X server|platform failed to initialize/.test(output)
    ? 'It needs a display: run it from a desktop, or under xvfb-run.'
    : output.split('\n').slice(-5).join('\n')
  throw new Problem(`Forge could not start. ${cause}\nIts output is in ${logFile}`)
}

async function startApp(argv: string[]): Promise<Socket> {
  if (credential) throw new Problem('Forge has quit, so this Run has ended.')
  const deadline = Date.now() + WAIT_LIMIT_MS
  let running: Promise<void> | undefined
  while (Date.now() < deadline) {
    running ??= runApp(argv).then(async () => {
      await pause(RESTART_DELAY_MS, null, { ref: false })
      running = undefined
    })
    await Promise.race([running, pause(LOOK_INTERVAL_MS)])
    const socket = await connection()
    if (socket) return socket
  }
  throw new Problem(`Forge did not answer within a minute. Look in ${dataFolder('logs')} for the cause.`)
}

/** Calls the app, and starts it with `appCommand` if it is not running. */
export function caller(appCommand: () => string[]): Call {
  return async <M extends MethodName>(method: M, input: Input<M>, signal?: AbortSignal) => {
    // A person who asks for the window can answer what it asks as it starts, such as whether to restore.
    const flags = method === 'desktop.open' && process.stdout.isTTY ? [] : ['--tray']
    const socket = (await connection()) ?? (await startApp([...appCommand(), ...flags]))
    return (await post(socket, method, input, signal).catch((error: unknown) => {
      if (!hasCode(error, 'ECONNRESET', 'EPIPE')) throw error
      throw new Problem('Forge quit before it answered. Run the command again to start it.')
    })) as Result<M>
  }
}

function isAlive(pid: number): boolean {
  try {
    process.kill(pid, 0)
    // In a container nobody may reap the app, which then stays a zombie.
    return process.platform !== 'linux' || !readFileSync(`/proc/${pid}/stat`, 'utf8').includes(') Z ')
  } catch {
    return false
  }
}

/** Resolves when the app has gone. */
export async function quitApp(): Promise<void> {
  const socket = await connection()
  if (!socket) return
  const pid = (await post(socket, 'desktop.quit', {})) as number
  const deadline = Date.now() + WAIT_LIMIT_MS
  while (isAlive(pid)) {
    if (Date.now() > deadline) throw new Problem(`Forge has not quit within a minute. Its process is ${pid}.`)
    await pause(LOOK_INTERVAL_MS)
  }
}
