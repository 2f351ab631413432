import { readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import { whichCommand } from 'which-command'
import type { DriverId } from '#shared/agent.ts'
import { type Environment, loginEnvironment } from '../processes/environment.ts'
import { DRIVERS } from './drivers.ts'

/** Agents written in JavaScript take seconds to print their version on a busy machine. */
const VERSION_LIMIT_MS = 20_000

export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir())
}

/** The absolute path of a program that is given by name or by path. */
export async function findProgram(command: string, env: Environment): Promise<string | null> {
  if (!command) return null
  return (await whichCommand(expandHome(command), { path: env['PATH'], cwd: homedir() })) ?? null
}

/** Windows cannot start the `.cmd` files that npm installs without a shell, so this is what one would run. */
export async function behindShim(path: string, env: Environment): Promise<[string, ...string[]]> {
  if (!/\.cmd$/i.test(path)) return [path]
  const relative = /"%~?dp0%?\\([^"]+)"\s+%\*/.exec(await readFile(path, 'utf8'))?.[1]
  if (!relative) return [path]
  const target = join(dirname(path), ...relative.split('\\'))
  return /\.exe$/i.test(target) ? [target] : [(await findProgram('node', env)) ?? 'node', target]
}

/** Where the Driver's usual program is on the login PATH. Starts nothing. */
async function findDriver(id: DriverId): Promise<string | null> {
  return findProgram(DRIVERS[id].command, await loginEnvironment())
}

export async function detectDriver(id: DriverId): Promise<{ path: string | null; version: string | null }> {
  const path = await findDriver(id)
  if (!path) return { path, version: null }
  const { execa } = await import('execa')
  const { stdout, failed } = await execa(path, ['--version'], {
    cwd: homedir(),
    env: await loginEnvironment(),
    extendEnv: false,
    stdin: 'ignore',
    timeout: VERSION_LIMIT_MS,
    reject: false,
  })
  return { path, version: failed ? null : (/\d+\.\d+[\w.+-]*/.exec(stdout)?.[0] ?? null) }
}
