import { electronFlags, runnableElectron } from './electron.mjs'
import { install } from './prepare.mjs'
import { foreground } from './run.mjs'

install()
const vite = [process.execPath, 'node_modules/electron-vite/bin/electron-vite.js', 'dev', '--watch']
const argv = [...vite, '--', ...electronFlags, ...process.argv.slice(2)]
process.exit(
  await foreground(argv, { ELECTRON_EXEC_PATH: runnableElectron(), ELECTRON_RUN_AS_NODE: undefined }),
)
