import { spawnSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fail, step } from './run.mjs'

export const isRoot = process.getuid?.() === 0

const SETUID = 0o4000

/** The Debian packages that Electron links against. */
const LIBRARIES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libnotify4']

/** The programs of the tests' virtual desktop, each with its Debian package. */
const DESKTOP = {
  'xvfb-run': 'xvfb',
  xauth: 'xauth',
  'dbus-run-session': 'dbus-x11',
  dunst: 'dunst',
  trayer: 'trayer',
  xdotool: 'xdotool',
}

/** @param {string} program */
function pathOf(program) {
  return spawnSync('sh', ['-c', 'command -v "$0"', program], { encoding: 'utf8' }).stdout.trim()
}

/**
 * Installs the packages as root, and prints the command for anyone else.
 * @param {string[]} wanted
 */
function installPackages(wanted) {
  const hasApt = pathOf('apt-get') !== ''
  if (hasApt && isRoot) step('apt-get', ['update', '-qq'])
  // Debian 13 and Ubuntu 24.04 renamed some libraries for 64-bit time.
  const renamed = spawnSync('apt-cache', ['show', ...wanted.map((name) => `${name}t64`)], {
    encoding: 'utf8',
  })
  const packages = wanted.map((name) =>
    renamed.stdout?.includes(`Package: ${name}t64`) ? `${name}t64` : name,
  )
  if (!hasApt || !isRoot) {
    const advice = hasApt ? 'Install them with:' : "Install your system's equivalents of:"
    fail(`Some system packages are missing. ${advice}\n  sudo apt-get install ${packages.join(' ')}`)
  }
  step('apt-get', ['install', '-y', '-qq', ...packages], {
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  })
}

/**
 * Makes sure that the binary finds its shared libraries.
 * @param {string} binary
 */
export function requireLibraries(binary) {
  const { stdout } = spawnSync('ldd', [binary], { encoding: 'utf8', env: { ...process.env, LC_ALL: 'C' } })
  if (stdout?.includes('not found')) installPackages(LIBRARIES)
}

/**
 * Chromium's sandbox needs user namespaces, which Ubuntu 24.04 and many containers withhold, or else a
 * helper that belongs to root.
 * @param {string} binary
 */
export function requireSandbox(binary) {
  if (isRoot || !spawnSync('unshare', ['-Ur', 'true']).status) return
  const helper = join(dirname(binary), 'chrome-sandbox')
  const { uid, mode } = statSync(helper)
  if (uid === 0 && mode & SETUID) return
  const quoted = `'${helper.replaceAll("'", `'\\''`)}'`
  fail(
    "This system allows no user namespaces, so Chromium's sandbox needs its helper. Enable it with:\n" +
      `  sudo chown root ${quoted} && sudo chmod 4755 ${quoted}`,
  )
}

/** The system's 7-Zip, which spares electron-builder the download of its own. Debian 12 calls it `7zz`. */
export function sevenZip() {
  const find = () => pathOf('7zz') || pathOf('7z')
  if (!find()) installPackages(['7zip'])
  return find()
}

/**
 * The command wrapped so that, on Linux, it runs on a display and a session bus of its own.
 * @param {string[]} argv
 * @returns {string[]}
 */
export function onVirtualDesktop(argv) {
  if (process.platform !== 'linux') return argv
  const missing = Object.entries(DESKTOP).filter(([program]) => !pathOf(program))
  // Electron loads libnotify on first use, so ldd does not report it.
  if (missing.length > 0) installPackages([...missing.map(([, name]) => name), 'libnotify4'])
  return ['xvfb-run', '-a', '-s', '-screen 0 1600x1000x24', 'dbus-run-session', '--', ...argv]
}
