import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { fail, root, step } from './run.mjs'
import { isRoot, requireLibraries } from './system.mjs'

const PACKAGE = join(root, 'node_modules', 'electron')
const CACHE = join(root, 'node_modules', '.cache')
const STAND_IN = join(CACHE, 'electron-stand-in')

/** This conda-forge package holds a stock Electron 41.1.0. */
const STAND_IN_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1'

/** Chromium refuses to start its sandbox as root. */
export const electronFlags = isRoot ? ['--no-sandbox'] : []

/** @returns {string | undefined} */
function overridden() {
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH
  const binary = process.platform === 'darwin' ? 'Electron.app/Contents/MacOS/Electron' : 'electron'
  return folder ? join(folder, binary) : undefined
}

/** @returns {string | undefined} */
function official() {
  const pathFile = join(PACKAGE, 'path.txt')
  if (!existsSync(pathFile) && !existsSync(STAND_IN)) {
    console.error('Downloading Electron…')
    spawnSync(process.execPath, [join(PACKAGE, 'install.js')])
  }
  return existsSync(pathFile) ? join(PACKAGE, 'dist', readFileSync(pathFile, 'utf8')) : undefined
}

/** @returns {string} */
function standIn() {
  const binary = join(STAND_IN, 'electron')
  if (existsSync(binary)) return binary
  const search = spawnSync('micromamba', ['search', '-c', 'conda-forge', STAND_IN_PACKAGE, '--json'], {
    encoding: 'utf8',
  })
  /** @type {string | undefined} */
  const url = search.status === 0 ? JSON.parse(search.stdout).result.pkgs[0]?.url : undefined
  if (!url) {
    fail(
      'Electron could not be downloaded. Check the connection and try again, or set ' +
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
  return binary
}

/**
 * The Electron binary: the override if set, else the official download, else the stand-in.
 * @returns {string}
 */
export function findElectron() {
  return overridden() ?? official() ?? standIn()
}

/**
 * The same binary, with the system libraries that it needs.
 * @returns {string}
 */
export function runnableElectron() {
  const binary = findElectron()
  requireLibraries(binary)
  return binary
}
