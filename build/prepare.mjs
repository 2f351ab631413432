import { createHash } from 'node:crypto'
import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { exclusively } from './lock.mjs'
import { root, source, step } from './run.mjs'

const SOURCE_FOLDERS = ['shared', 'migrations', 'src-main', 'src-preload', 'src-renderer']

/**
 * Does the work unless the stamp file shows that it was done for the same inputs.
 * @param {string} stamp
 * @param {string} inputs
 * @param {() => void} work
 */
function whenChanged(stamp, inputs, work) {
  const digest = createHash('sha256').update(inputs).digest('hex')
  const isDone = () => existsSync(stamp) && readFileSync(stamp, 'utf8') === digest
  if (isDone()) return
  exclusively(() => {
    if (isDone()) return
    rmSync(stamp, { force: true })
    work()
    writeFileSync(stamp, digest)
  })
}

/**
 * @param {string} command
 * @param {string} cwd
 */
function npm(command, cwd) {
  const flags = '--include=dev --ignore-scripts --no-audit --no-fund --loglevel=error'
  // On Windows npm is a .cmd file, which only a shell can run.
  step(`npm ${command} ${flags}`, [], { cwd, shell: true })
}

/** Makes a checkout of a global install, again whenever npm has replaced that. */
export function copyInstalled() {
  if (root === source) return
  whenChanged(join(root, '.copied'), `${source} ${statSync(join(source, 'package.json')).ctimeMs}`, () => {
    console.error(`Setting Forge up in ${root}. This happens once after each install.`)
    for (const name of readdirSync(source).filter((entry) => entry !== 'node_modules')) {
      rmSync(join(root, name), { recursive: true, force: true })
      cpSync(join(source, name), join(root, name), { recursive: true })
    }
    npm('install --package-lock-only', root)
  })
}

/**
 * Installs a package's locked dependencies.
 * @param {string} [folder]
 */
export function install(folder = root) {
  const lock = readFileSync(join(folder, 'package-lock.json'), 'utf8')
  whenChanged(join(folder, 'node_modules', '.installed'), lock, () => {
    console.error('Installing dependencies…')
    npm('ci', folder)
  })
}

/** Builds the app into `out/` if any source file has changed. */
export function build() {
  const sources = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  )
  const inputs = [...sources, 'electron.vite.config.ts', 'package.json', 'package-lock.json']
    .filter((path) => /\.\w+$/.test(path) && !path.includes('.test.'))
    .map((path) => `${path} ${statSync(join(root, path)).mtimeMs}`)
  whenChanged(join(root, 'out', '.built'), inputs.join('\n'), () => {
    console.error('Building…')
    step(process.execPath, ['node_modules/electron-vite/bin/electron-vite.js', 'build', '--logLevel=warn'])
  })
}
