import { stripVTControlCharacters } from 'node:util'
import PQueue from 'p-queue'
import { duration } from '#shared/format.ts'
import { type Environment, loginEnvironment, userShell } from '../processes/environment.ts'
import { Terminal } from '../processes/terminal.ts'
import { appSettings } from '../projects/settings.ts'

/** The end of the output, where tools say what went wrong. It also goes into an agent's prompt. */
const OUTPUT_CHARS = 12_000

/** On a pty, test runners would watch for changes and git would wait in a pager. */
const UNATTENDED = { CI: 'true', PAGER: 'cat', GIT_PAGER: 'cat', GIT_TERMINAL_PROMPT: '0' }

const machine = new PQueue()

/** Starts a command line that the person wrote in the project's settings. */
export async function startScript(line: string, cwd: string, variables: Environment): Promise<Terminal> {
  // cmd does not understand the backslashes that would be put before the quotes in an argument.
  const shell =
    process.platform === 'win32'
      ? { command: userShell(), args: `/d /s /c "${line}"` }
      : { command: '/bin/sh', args: ['-c', line] }
  return Terminal.start({ ...shell, cwd, env: { ...(await loginEnvironment()), ...variables } })
}

function plainText(scrollback: string): string {
  const lines = stripVTControlCharacters(scrollback).replaceAll('\0', '').split(/\r*\n/)
  // A progress bar redraws its line after a carriage return, and only the last drawing counts.
  return lines
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n')
    .trim()
    .slice(-OUTPUT_CHARS)
}

interface Script {
  line: string
  cwd: string
  variables?: Environment
  timeLimitMs: number
  signal: AbortSignal
  onStart: (terminal: Terminal) => void
}

interface ScriptResult {
  passed: boolean
  output: string
  durationMs: number
}

async function runNow({ line, cwd, variables, timeLimitMs, signal, onStart }: Script): Promise<ScriptResult> {
  const started = Date.now()
  const terminal = await startScript(line, cwd, { ...UNATTENDED, ...variables })
  let late = false
  const stop = (): void => void terminal.stop()
  const timer = setTimeout(() => {
    late = true
    stop()
  }, timeLimitMs)
  signal.addEventListener('abort', stop)
  if (signal.aborted) stop()
  else onStart(terminal)
  const code = await terminal.exited
  clearTimeout(timer)
  signal.removeEventListener('abort', stop)
  signal.throwIfAborted()
  const ending = late ? `Stopped at its time limit of ${duration(timeLimitMs)}.` : `Exit code ${code}.`
  const passed = code === 0 && !late
  const output = [plainText(terminal.scrollback), passed ? '' : ending].filter(Boolean).join('\n')
  return { passed, output, durationMs: Date.now() - started }
}

/** Runs a check or a setup command to its end, once the limit on how many run at once allows. */
export function runScript(script: Script): Promise<ScriptResult> {
  // The queue gives up on an aborted job at once, but a running one must be waited for.
  const waiting = new AbortController()
  const leave = (): void => waiting.abort(script.signal.reason)
  script.signal.throwIfAborted()
  script.signal.addEventListener('abort', leave)
  machine.concurrency = appSettings().maxChecks
  const job = (): Promise<ScriptResult> => {
    script.signal.removeEventListener('abort', leave)
    return runNow(script)
  }
  return machine.add(job, { signal: waiting.signal })
}
