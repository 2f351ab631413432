import { runnableElectron } from './electron.mjs'
import { build, install } from './prepare.mjs'
import { foreground } from './run.mjs'
import { onVirtualDesktop } from './system.mjs'

install()
build()
const electron = runnableElectron()
const argv = onVirtualDesktop([electron, 'e2e/soak/index.ts', ...process.argv.slice(2)])
process.exit(await foreground(argv, { ELECTRON_RUN_AS_NODE: '1', FORGE_ELECTRON: electron }))
