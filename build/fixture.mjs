import { join } from 'node:path'
import { runnableElectron } from './electron.mjs'
import { install } from './prepare.mjs'
import { foreground, root } from './run.mjs'

install()
install(join(root, 'e2e', 'agents'))
const vitest = [runnableElectron(), 'node_modules/vitest/vitest.mjs', 'run', '--mode', 'fixture']
process.exit(await foreground(vitest, { ELECTRON_RUN_AS_NODE: '1' }))
