import { createHash } from 'node:crypto'
import { dataFolder } from '../workspace.ts'

/**
 * Where the app listens, relative to the data folder: a Unix socket's address holds only about
 * a hundred bytes, which the folder's own path may exceed.
 */
export function socketAddress(): string {
  if (process.platform !== 'win32') return 'forge.sock'
  return `\\\\.\\pipe\\forge-${createHash('sha256').update(dataFolder().toLowerCase()).digest('hex')}`
}
