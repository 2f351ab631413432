import { createHash } from 'node:crypto'
import { dataFolder } from '../workspace.ts'

/** The variable that holds a Run's credential. Agents withhold names with KEY or TOKEN from what they start. */
export const CREDENTIAL = 'FORGE_RUN'

/**
 * Where the app listens, relative to the data folder: a Unix socket's address holds only about
 * a hundred bytes, which the folder's own path may exceed.
 */
function socketAddress(): string {
  if (process.platform !== 'win32') return 'forge.sock'
  return `\\\\.\\pipe\\forge-${createHash('sha256').update(dataFolder().toLowerCase()).digest('hex')}`
}

/** Gives `open` the address, which holds only until it returns. */
export function atSocket<Result>(open: (address: string) => Result): Result {
  const [here, address] = [process.cwd(), socketAddress()]
  process.chdir(dataFolder())
  try {
    return open(address)
  } finally {
    process.chdir(here)
  }
}
