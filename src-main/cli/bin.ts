import { join } from 'node:path'
import { appImage } from './appImage.ts'
import { main } from './index.ts'

// Chromium refuses to start its sandbox as root.
const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : []

// Electron runs this as Node. The app is the same program, given the folder of package.json.
const app = appImage ? [appImage] : [process.execPath, join(import.meta.dirname, '..', '..')]

void main(process.argv.slice(2), () => [...app, ...flags])
