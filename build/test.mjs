import { join } from 'node:path'
import { runnableElectron } from './electron.mjs'
import { build, install } from './prepare.mjs'
import { foreground, root } from './run.mjs'
import { onVirtualDesktop } from './system.mjs'

const files = process.argv.slice(2)
const specs = files.filter((file) => /\.spec\.ts(:\d+)?$/.test(file))
const units = files.filter((file) => !specs.includes(file))

install()
install(join(root, 'e2e', 'agents'))
const electron = runnableElectron()
build()

// Tests run on the Node that ships: better-sqlite3 and execa need a newer one than the system may have.
const asNode = { ELECTRON_RUN_AS_NODE: '1' }
// Side by side, as each spends much of its time waiting.
const runs = []
if (files.length === 0 || units.length > 0) {
  const vitest = [electron, 'node_modules/vitest/vitest.mjs', 'run', ...units]
  runs.push(foreground(vitest, asNode))
}
if (files.length === 0 || specs.length > 0) {
  const playwright = [electron, 'node_modules/@playwright/test/cli.js', 'test', '-c', 'e2e', ...specs]
  runs.push(foreground(onVirtualDesktop(playwright), { ...asNode, FORGE_ELECTRON: electron }))
}
process.exit(Math.max(...(await Promise.all(runs))))
