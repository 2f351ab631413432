import { randomUUID } from 'node:crypto'
import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dataFolder } from '../workspace.ts'

/** The variable that holds a Run's credential. Agents withhold names with KEY or TOKEN from what they start. */
export const CREDENTIAL = 'FORGE_RUN'

/**
 * Where the app listens, relative to the data folder: a Unix socket's address holds only about
 * a hundred bytes, which the folder's own path may exceed.
 */
const SOCKET = 'forge.sock'

/**
 * Makes way for a new listener. On Windows the file holds the name of a pipe, to which other users cannot
 * write. The name is new each time, because any of them could take a known one first.
 */
export function renewSocket(): void {
  rmSync(dataFolder(SOCKET), { force: true })
  if (process.platform === 'win32') writeFileSync(dataFolder(SOCKET), `\\\\.\\pipe\\forge-${randomUUID()}`)
}

/** Gives `open` the address, which holds only until it returns. */
export function atSocket<Result>(open: (address: string) => Result): Result {
  const here = process.cwd()
  process.chdir(dataFolder())
  try {
    return open(process.platform === 'win32' ? readFileSync(SOCKET, 'utf8') : SOCKET)
  } finally {
    process.chdir(here)
  }
}
