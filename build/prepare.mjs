import { createHash } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root, step } from './run.mjs'

const SOURCE_FOLDERS = ['shared', 'migrations', 'src-main', 'src-preload', 'src-renderer']

/**
 * Does the work unless the stamp file shows that it was done for the same inputs.
 * @param {string} stamp
 * @param {string} inputs
 * @param {() => void} work
 */
function whenChanged(stamp, inputs, work) {
  const digest = createHash('sha256').update(inputs).digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return
  work()
  writeFileSync(stamp, digest)
}

/**
 * Installs a package's locked dependencies.
 * @param {string} [folder]
 */
export function install(folder = root) {
  const lock = readFileSync(join(folder, 'package-lock.json'), 'utf8')
  whenChanged(join(folder, 'node_modules', '.installed'), lock, () => {
    // On Windows npm is a .cmd file, which only a shell can run.
    step('npm ci --include=dev --ignore-scripts --no-audit --no-fund', [], { cwd: folder, shell: true })
  })
}

/** Builds the app into `out/` if any source file has changed. */
export function build() {
  const sources = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)),
  )
  const inputs = [...sources, 'electron.vite.config.ts', 'package-lock.json']
    .filter((path) => /\.\w+$/.test(path) && !path.includes('.test.'))
    .map((path) => `${path} ${statSync(join(root, path)).mtimeMs}`)
  whenChanged(join(root, 'out', '.built'), inputs.join('\n'), () => {
    step(process.execPath, ['node_modules/electron-vite/bin/electron-vite.js', 'build', '--logLevel=warn'])
  })
}
