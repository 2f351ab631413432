import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { dataFolder } from '../workspace.ts'

/** MCP clients withhold these from a server, and the app cannot start without them. */
const DESKTOP = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS']

function quoted(word: string): string {
  return /^[\w/.:=,-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

/** Puts `forge` in the data folder's `bin`, a path that stays the same wherever the app is installed. */
export function writeLauncher(): void {
  const script = join(import.meta.dirname, import.meta.filename.endsWith('.ts') ? 'bin.ts' : 'bin.cjs')
  const program = [process.execPath, script]
  const env = { ELECTRON_RUN_AS_NODE: '1', FORGE_HOME: dataFolder() }
  mkdirSync(dataFolder('bin'), { recursive: true })
  const lines = [
    '#!/bin/sh',
    ...DESKTOP.flatMap((name) =>
      process.env[name] ? `[ -n "$${name}" ] || export ${name}=${quoted(process.env[name])}` : [],
    ),
    ...Object.entries(env).map(([name, value]) => `export ${name}=${quoted(value)}`),
    `exec ${program.map(quoted).join(' ')} "$@"\n`,
  ]
  writeFileSync(dataFolder('bin', 'forge'), lines.join('\n'), { mode: 0o700 })
  if (process.platform !== 'win32') return
  const batch = [
    '@echo off',
    'setlocal',
    ...Object.entries(env).map(([name, value]) => `set "${name}=${value}"`),
    `"${program.join('" "')}" %*\r\n`,
  ]
  writeFileSync(dataFolder('bin', 'forge.cmd'), batch.join('\r\n'))
}

/** The program and arguments that run `forge` with these arguments. */
export function launcher(...args: string[]): { command: string; args: string[] } {
  return process.platform === 'win32'
    ? { command: 'cmd', args: ['/c', dataFolder('bin', 'forge.cmd'), ...args] }
    : { command: dataFolder('bin', 'forge'), args }
}

/** The same, to paste into a shell. */
export function launcherLine(...given: string[]): string {
  const { command, args } = launcher(...given)
  return [command, ...args].map(quoted).join(' ')
}
