import { existsSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Readable } from 'node:stream'
import { setImmediate } from 'node:timers/promises'
import PQueue from 'p-queue'
import { simpleGit } from 'simple-git'
import { Problem } from '#shared/problem.ts'
import { type Environment, loginEnvironment } from '../processes/environment.ts'
import { Family } from '../processes/family.ts'
import { failure, hungHook, MISSING_GIT, missingFolder } from './advice.ts'

export interface GitOptions {
  /** The exit codes that are answers rather than failures. Only 0, unless given. */
  expect?: number[] | 'any'
  /** Paths to limit the command to. They are never read as patterns. */
  paths?: string[]
  input?: string
  config?: Record<string, string>
  env?: Environment
  /** Even plumbing runs hooks, so they are off unless asked for. */
  hooks?: boolean
  network?: boolean
  onStderr?: (text: string) => void
  signal?: AbortSignal
  /** Stops git once it has printed more than this, and reports `truncated` instead of a failure. */
  maxBytes?: number
}

export interface GitResult {
  /** `null` if git was killed. */
  code: number | null
  bytes: Buffer
  /** Standard output without its last newline. */
  text: string
  stderr: string
  truncated: boolean
}

const CONFIG = {
  // A collection started by one worktree can race with the writes of the others.
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'core.fsmonitor': 'false',
  'core.longpaths': 'true',
  'submodule.recurse': 'false',
}

const VARIABLES = {
  // Git's messages in English, without taking the user's character set away from hooks.
  LANGUAGE: 'en',
  GIT_TERMINAL_PROMPT: '0',
  GIT_EDITOR: ':',
  SSH_ASKPASS_REQUIRE: 'force',
  // A mere read must not take the index lock from under a person or an agent.
  GIT_OPTIONAL_LOCKS: '0',
}

/** These would change what a command means, or let gpg prompt on a terminal. */
const UNWANTED = /^(GIT_DIFF_OPTS|GIT_\w+_PATHSPECS|GPG_TTY)$/

/** How long output is still read after git has exited, when a hook's child may hold the pipes open. */
const LINGER_MS = 50
/** Other commands are read until their pipes close. Given no limit, simple-git leaks two promises for each. */
const DRAIN_LIMIT_MS = 30_000

/** Longer than a hook that runs a large test suite, and short of a night lost to one that hangs. */
const HOOK_LIMIT_MS = 30 * 60_000

const SPAWN_FOUND_NOTHING = -2

/**
 * Forking Electron holds the main thread for several milliseconds, so one command starts in each turn of the
 * event loop, in the order asked for. Of those that run together, ask for the longest first.
 */
const starts = new PQueue({ concurrency: 1 })

function argumentsOf(command: string, values: string[], paths: string[] | undefined): string[] {
  const option = values.find((value) => value.startsWith('-'))
  if (option) throw new Problem(`Git would read "${option}" as an option. Use a name without a leading dash.`)
  const rest = [...values]
  const words = command.split(' ').filter(Boolean)
  const filled = words.flatMap((word) => (word === '?' ? rest.splice(0, 1) : word))
  return [...filled, ...rest, ...(paths ? ['--', ...paths.map((path) => `:(literal)${path}`)] : [])]
}

async function environmentFor(cwd: string, extra: Environment | undefined): Promise<Environment> {
  const login = Object.entries(await loginEnvironment()).filter(([name]) => !UNWANTED.test(name))
  // Without a ceiling, a folder that has lost its `.git` would stand for the repository around it.
  return { ...Object.fromEntries(login), ...VARIABLES, GIT_CEILING_DIRECTORIES: dirname(cwd), ...extra }
}

/**
 * Runs git at the top of a checkout. `command` holds only Forge's own words. Whatever comes from elsewhere
 * goes in `values`, which replace each `?` in turn and then follow the command, and are never options.
 * A command with hooks, network or a signal runs as a Family, so an abort or the next launch ends it all.
 */
export async function runGit(
  cwd: string,
  command: string,
  values: string[] = [],
  options: GitOptions = {},
): Promise<GitResult> {
  const { expect = [0], input = '', hooks, network, signal, maxBytes = Infinity } = options
  const args = argumentsOf(command, values, options.paths)
  const family = hooks || network || signal ? new Family() : undefined
  const unmarked = await environmentFor(cwd, options.env)
  const env = family?.marked(unmarked) ?? unmarked
  const config = { ...CONFIG, ...(!hooks && { 'core.hooksPath': '/dev/null' }), ...options.config }
  await starts.add(() => setImmediate())
  if (!existsSync(`${cwd}/`)) throw missingFolder(cwd)

  const result: GitResult = { code: null, bytes: Buffer.alloc(0), text: '', stderr: '', truncated: false }
  const overdue = new AbortController()
  const limit = hooks ? setTimeout(() => overdue.abort(), HOOK_LIMIT_MS).unref() : undefined
  const abort = signal ? AbortSignal.any([signal, overdue.signal]) : overdue.signal
  const text = await simpleGit({
    baseDir: cwd,
    config: Object.entries(config).map(([key, value]) => `${key}=${value}`),
    // The environment, and any configuration in it, is the user's own.
    allowEnvironment: Object.keys(env),
    allowConfig: ['*'],
    unsafe: { allowAbbreviatedOptions: true, allowUnsafeConfigEnvCount: true },
    abort,
    completion: { onExit: family ? LINGER_MS : DRAIN_LIMIT_MS },
    input: () => Buffer.from(input),
    // Left to itself, simple-git takes any failure that prints no error for a success.
    errors: (_error, { exitCode, stdOut, stdErr }) => {
      result.code = exitCode
      result.bytes = Buffer.concat(stdOut)
      result.stderr = Buffer.concat(stdErr).toString().trim()
      return undefined
    },
  })
    .env(env)
    .outputHandler((_binary, stdout, stderr) => {
      if (options.onStderr) stderr.on('data', (chunk: Buffer) => options.onStderr?.(chunk.toString()))
      let size = 0
      stdout.on('data', (chunk: Buffer) => {
        size += chunk.length
        result.truncated = size > maxBytes
        if (result.truncated) (stdout as Readable).destroy()
      })
      // simple-git waits 50 ms for late output from a silent command. An empty chunk spares that.
      stdout.once('end', () => stdout.emit('data', Buffer.alloc(0)))
    })
    .raw(args)
  clearTimeout(limit)
  result.text = text.replace(/\n$/, '')

  if (abort.aborted) await family?.end()
  signal?.throwIfAborted()
  if (abort.aborted) throw hungHook(cwd, command, HOOK_LIMIT_MS, result)
  if (result.code === SPAWN_FOUND_NOTHING) throw new Problem(MISSING_GIT)
  if (expect === 'any' || result.truncated || expect.some((code) => code === result.code)) return result
  throw failure(cwd, command, result)
}

/** What a command printed. */
export async function git(...call: Parameters<typeof runGit>): Promise<string> {
  return (await runGit(...call)).text
}

/** The NUL-separated fields that a `-z` command printed. */
export async function gitFields(...call: Parameters<typeof runGit>): Promise<string[]> {
  return (await git(...call)).split('\0').filter(Boolean)
}

/** The lines that a command printed. */
export async function gitLines(...call: Parameters<typeof runGit>): Promise<string[]> {
  return (await git(...call)).split('\n').filter(Boolean)
}

/** Input for a `-z --stdin` command. */
export function nulSeparated(fields: string[]): string {
  return fields.map((field) => `${field}\0`).join('')
}
