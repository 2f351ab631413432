import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { userInfo } from 'node:os'

export type Environment = Record<string, string>

/** Shell profiles that load nvm or conda take seconds; one that waits for input never ends. */
const LOGIN_SHELL_LIMIT_MS = 10_000

/**
 * Variables that describe how Forge itself was started. In a child they would turn Electron programs
 * into Node, point npm or git at the wrong folder, or make an agent think that it is nested.
 */
const INTERNAL =
  /^(ELECTRON_|FORGE_PROCESS|FORGE_RUN$|npm_|INIT_CWD$|NODE_ENV$|CHROME_DESKTOP$|APP(IMAGE|DIR)$|ARGV0$|NoDefaultCurrentDirectoryInExePath$|CLAUDECODE$|GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX)$|(OLD)?PWD$|SHLVL$|_$)/

function withoutInternal(variables: [string, string | undefined][]): Environment {
  return Object.fromEntries(
    variables.flatMap(([name, value]) => (value === undefined || INTERNAL.test(name) ? [] : [[name, value]])),
  )
}

export function userShell(): string {
  if (process.platform === 'win32') return process.env['ComSpec'] ?? 'cmd.exe'
  return process.env['SHELL'] ?? userInfo().shell ?? '/bin/sh'
}

/** Profiles print banners, and start daemons that hold the pipe open, so the output is read between markers. */
function printVariables(env: Environment): Promise<string> {
  const marker = randomUUID()
  const script = `printf ${marker}; /usr/bin/env -0; printf ${marker}`
  const shell = spawn(userShell(), ['-i', '-l', '-c', script], {
    env,
    timeout: LOGIN_SHELL_LIMIT_MS,
    killSignal: 'SIGKILL',
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  })
  return new Promise((resolve) => {
    const finish = (variables: string): void => {
      clearTimeout(limit)
      shell.stdout.destroy()
      resolve(variables)
    }
    const limit = setTimeout(finish, LOGIN_SHELL_LIMIT_MS, '')
    let output = ''
    shell.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text
      const [, variables = '', rest] = output.split(marker)
      if (rest !== undefined) finish(variables)
    })
    shell.on('error', () => finish('')).on('close', () => finish(''))
  })
}

/**
 * The variables of an interactive login shell, which is where version managers put their PATH.
 * If the shell gives none in time, these are Forge's own.
 */
async function readLoginEnvironment(): Promise<Environment> {
  const inherited = withoutInternal(Object.entries(process.env))
  if (process.platform === 'win32') {
    // Windows ignores the case of names, and a plain object does not: its `Path` is everyone's `PATH`.
    return Object.fromEntries(Object.entries(inherited).map(([name, value]) => [name.toUpperCase(), value]))
  }
  const lines = (await printVariables(inherited)).split('\0').filter(Boolean)
  const login = withoutInternal(
    lines.map((line) => [line.split('=', 1).join(), line.slice(line.indexOf('=') + 1)]),
  )
  // A profile may replace PATH. What the caller had is still wanted, in the caller's order if nothing is new.
  const [own = [], found = []] = [inherited, login].map(({ PATH }) => PATH?.split(':'))
  const path = own.length > 0 && found.every((folder) => own.includes(folder)) ? own : [...found, ...own]
  return { ...inherited, ...login, PATH: [...new Set(path)].join(':') }
}

let cached: Promise<Environment> | undefined

/** The environment that git, scripts and agents all get. It is read once, or again on `refresh`. */
export function loginEnvironment({ refresh = false } = {}): Promise<Environment> {
  if (refresh || !cached) cached = readLoginEnvironment()
  return cached
}
