import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../processes/environment.ts'
import { dataFolder } from '../workspace.ts'

/** MCP clients withhold these from a server, and the app cannot start without them. */
const DESKTOP = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS']

export interface Program {
  command: string
  args: string[]
  env: Environment
}

/** The `forge` command of this very app. It needs no Node besides Electron's. */
export function forgeProgram(): Program {
  const script = join(import.meta.dirname, import.meta.filename.endsWith('.ts') ? 'bin.ts' : 'bin.cjs')
  return {
    command: process.execPath,
    args: [script],
    env: { ELECTRON_RUN_AS_NODE: '1', FORGE_HOME: dataFolder() },
  }
}

function quoted(word: string): string {
  return /^[\w/.:=,-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`
}

/** Puts `forge` in the data folder's `bin`, a path that stays the same wherever the app is installed. */
export function writeLauncher(): void {
  const { command, args, env } = forgeProgram()
  mkdirSync(dataFolder('bin'), { recursive: true })
  const lines = [
    '#!/bin/sh',
    ...DESKTOP.flatMap((name) =>
      process.env[name] ? `[ -n "$${name}" ] || export ${name}=${quoted(process.env[name])}` : [],
    ),
    ...Object.entries(env).map(([name, value]) => `export ${name}=${quoted(value)}`),
    `exec ${[command, ...args].map(quoted).join(' ')} "$@"\n`,
  ]
  writeFileSync(dataFolder('bin', 'forge'), lines.join('\n'), { mode: 0o700 })
  if (process.platform !== 'win32') return
  const batch = [
    '@echo off',
    'setlocal',
    ...Object.entries(env).map(([name, value]) => `set "${name}=${value}"`),
    `"${[command, ...args].join('" "')}" %*\r\n`,
  ]
  writeFileSync(dataFolder('bin', 'forge.cmd'), batch.join('\r\n'))
}

export function launcherCommand(): string {
  return process.platform === 'win32'
    ? `cmd /c "${dataFolder('bin', 'forge.cmd')}"`
    : quoted(dataFolder('bin', 'forge'))
}
