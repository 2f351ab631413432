import { electronFlags, runnableElectron } from './electron.mjs'
import { build, install } from './prepare.mjs'
import { foreground, root } from './run.mjs'

install()
build()
const argv = [runnableElectron(), root, ...electronFlags, ...process.argv.slice(2)]
process.exit(await foreground(argv, { ELECTRON_RUN_AS_NODE: undefined }))
