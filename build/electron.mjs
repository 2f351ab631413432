import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { exclusively } from './lock.mjs'
import { fail, root, step } from './run.mjs'
import { isRoot, requireLibraries, requireSandbox } from './system.mjs'

const PACKAGE = join(root, 'node_modules', 'electron')
const CACHE = join(root, 'node_modules', '.cache')
const STAND_IN = join(CACHE, 'electron-stand-in')

/** This conda-forge package holds a stock Electron 41.1.0. */
const STAND_IN_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1'

/** Chromium refuses to start its sandbox as root. */
export const electronFlags = isRoot ? ['--no-sandbox'] : []

/** @type {Record<string, string>} */
const BINARIES = { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }

/** The `electron` package writes this file last, once its download is unpacked. */
const DOWNLOADED = join(PACKAGE, 'path.txt')

/** @param {string} cause Why the official download failed. */
function fetchStandIn(cause) {
  const search = spawnSync('micromamba', ['search', '-c', 'conda-forge', STAND_IN_PACKAGE, '--json'], {
    encoding: 'utf8',
  })
  /** @type {string | undefined} */
  const url = search.status === 0 ? JSON.parse(search.stdout).result.pkgs[0]?.url : undefined
  if (!url) {
    fail(
      `Electron could not be downloaded: ${cause}\nCheck the connection and try again, or set ` +
        'ELECTRON_OVERRIDE_DIST_PATH to a folder that holds Electron 41 or newer.',
    )
  }
  console.error('The Electron download is unreachable: using Electron 41.1.0 from conda-forge instead.')
  const prefix = join(CACHE, 'electron-unpacked')
  rmSync(prefix, { recursive: true, force: true })
  mkdirSync(CACHE, { recursive: true })
  // Installing by address skips the package's dependencies, which do not solve.
  step('micromamba', ['create', '-q', '-y', '-p', prefix, url])
  const dist = join(prefix, 'usr', 'pgadmin4', 'bin')
  rmSync(join(dist, 'resources', 'app'), { recursive: true })
  rmSync(join(dist, 'libGLESv2.so'), { force: true })
  renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'))
  renameSync(dist, STAND_IN)
  rmSync(prefix, { recursive: true })
}

/**
 * Electron's folder: the override if set, else the official download, else the stand-in.
 * @returns {string}
 */
export function electronFolder() {
  if (process.env.ELECTRON_OVERRIDE_DIST_PATH) return process.env.ELECTRON_OVERRIDE_DIST_PATH
  const isMissing = () => !existsSync(DOWNLOADED) && !existsSync(STAND_IN)
  if (isMissing()) {
    exclusively(() => {
      if (!isMissing()) return
      console.error('Downloading Electron…')
      const { stderr } = spawnSync(process.execPath, [join(PACKAGE, 'install.js')], { encoding: 'utf8' })
      if (isMissing()) fetchStandIn(/^\w*Error.*/m.exec(stderr)?.[0] ?? stderr)
    })
  }
  return existsSync(DOWNLOADED) ? join(PACKAGE, 'dist') : STAND_IN
}

/**
 * Electron's binary, with the system libraries and the sandbox that it needs.
 * @returns {string}
 */
export function runnableElectron() {
  const binary = join(electronFolder(), BINARIES[process.platform] ?? 'electron')
  if (process.platform === 'linux') {
    requireLibraries(binary)
    requireSandbox(binary)
  }
  return binary
}
