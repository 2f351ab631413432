import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { electronFolder } from './electron.mjs'
import { build, install } from './prepare.mjs'
import { foreground } from './run.mjs'
import { sevenZip } from './system.mjs'

install()
build()
// The package gets the Electron that the tests ran on.
const electron = electronFolder()
const version = readFileSync(join(electron, 'version'), 'utf8').trim()
const argv = [
  process.execPath,
  'node_modules/electron-builder/cli.js',
  '--publish=never',
  '--config=build/electron-builder.yml',
  `--config.electronDist=${electron}`,
  `--config.electronVersion=${version}`,
  ...process.argv.slice(2),
]
const tools = process.platform === 'linux' ? { ELECTRON_BUILDER_7ZIP_PATH: sevenZip() } : {}
process.exit(await foreground(argv, { ...tools, ELECTRON_RUN_AS_NODE: undefined }))
