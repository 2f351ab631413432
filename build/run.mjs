import { spawn, spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { constants, homedir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

/** A checkout, or the folder that `npm install -g` made. npm never packs the lock file. */
export const source = fileURLToPath(new URL('..', import.meta.url))

/** Where Forge is built. A global folder may be read-only, so it is copied to the user's cache. */
export const root = existsSync(join(source, 'package-lock.json'))
  ? source
  : join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'forge')

/**
 * Prints the message and ends the script.
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message)
  process.exit(1)
}

/**
 * Runs one preparation step. Its output goes to stderr, which keeps stdout clean for `--json`.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function step(command, args, options) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2], ...options })
  if (status !== 0) fail(`Failed: ${[command, ...args].join(' ')}${error ? `\n${error.message}` : ''}`)
}

/**
 * Runs a program in the foreground, passing signals on, and resolves to its exit code.
 * @param {string[]} argv
 * @param {NodeJS.ProcessEnv} [env] Added to this process's variables; `undefined` removes one.
 * @returns {Promise<number>}
 */
export function foreground([command = '', ...args], env) {
  const child = spawn(command, args, { cwd: root, stdio: 'inherit', env: { ...process.env, ...env } })
  for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM'])) {
    process.on(signal, () => child.kill(signal))
  }
  return new Promise((resolve) => {
    child.on('error', (error) => fail(`Could not run ${command}: ${error.message}`))
    child.on('exit', (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)))
  })
}
