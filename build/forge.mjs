#!/usr/bin/env node
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { electronFlags, runnableElectron } from './electron.mjs'
import { build, copyInstalled, install } from './prepare.mjs'
import { root } from './run.mjs'

copyInstalled()
install()
build()
// npm runs scripts in the checkout, but the CLI acts on the folder that it was called from.
if (process.env.npm_lifecycle_event === 'forge') process.chdir(process.env.INIT_CWD ?? '.')
const { main } = createRequire(import.meta.url)(join(root, 'out', 'main', 'cli.cjs'))
await main(process.argv.slice(2), () => [runnableElectron(), root, ...electronFlags])
