import { mkdirSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { dataFolder } from '../workspace.ts'
import { appImage } from './appImage.ts'

/** MCP clients withhold these from a server, and the app cannot start without them. */
const DESKTOP = ['DISPLAY', 'WAYLAND_DISPLAY', 'XAUTHORITY', 'XDG_RUNTIME_DIR', 'DBUS_SESSION_BUS_ADDRESS']

/** The word as the system's shell takes it. */
export function quoted(word: string): string {
  if (/^[\w/.:=,-]+$/.test(word)) return word
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`
}

/** What Electron, as Node, runs to be `forge`. */
function program(): string[] {
  const script = join(import.meta.dirname, import.meta.filename.endsWith('.ts') ? 'bin.ts' : 'bin.cjs')
  if (!appImage) return [process.execPath, script]
  // The image's start script may put --no-sandbox first, which Node refuses, unless it sees it among the
  // arguments. Here it only holds the place of the script's name.
  const load = "require(process.env.APPDIR + '/resources/app.asar/out/main/bin.cjs')"
  return [appImage, '-e', load, '--', '--no-sandbox']
}

function shellScript(): string[] {
  return [
    '#!/bin/sh',
    ...DESKTOP.flatMap((name) =>
      process.env[name] ? [`[ -n "$${name}" ] || export ${name}=${quoted(process.env[name])}`] : [],
    ),
    // An agent must reach the app that started it. A person, who comes by the link on PATH, may choose another.
    `[ -L "$0" ] && [ -n "$FORGE_HOME" ] || export FORGE_HOME=${quoted(dataFolder())}`,
    'export ELECTRON_RUN_AS_NODE=1',
    `exec ${program().map(quoted).join(' ')} "$@"\n`,
  ]
}

function batchFile(): string[] {
  // cmd reads the file in the console's code page, which would garble a user's name that is not ASCII.
  const words = program().map((word) => quoted(word.replace(`${homedir()}\\`, '%USERPROFILE%\\')))
  return [
    '@echo off',
    'setlocal',
    'set "FORGE_HOME=%~dp0.."',
    'set ELECTRON_RUN_AS_NODE=1',
    `${words.join(' ')} %*\r\n`,
  ]
}

/** Puts `forge` in the data folder's `bin`, a path that stays the same wherever the app is installed. */
export function writeLauncher(): void {
  mkdirSync(dataFolder('bin'), { recursive: true })
  if (process.platform === 'win32') writeFileSync(dataFolder('bin', 'forge.cmd'), batchFile().join('\r\n'))
  else writeFileSync(dataFolder('bin', 'forge'), shellScript().join('\n'), { mode: 0o700 })
}

/** The program and arguments that run `forge` with these arguments. */
export function launcher(...args: string[]): { command: string; args: string[] } {
  // Without `call`, cmd may strip the quotes from a path that needs them.
  return process.platform === 'win32'
    ? { command: 'cmd', args: ['/d', '/c', 'call', dataFolder('bin', 'forge.cmd'), ...args] }
    : { command: dataFolder('bin', 'forge'), args }
}

/** The same, to paste into a shell. */
export function launcherLine(...given: string[]): string {
  const { command, args } = launcher(...given)
  return [command, ...args].map(quoted).join(' ')
}
