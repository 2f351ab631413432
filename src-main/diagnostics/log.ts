import { formatWithOptions, stripVTControlCharacters } from 'node:util'
import log from 'electron-log/node'
import { dataFolder } from '../workspace.ts'
import { withoutSecrets } from './redaction.ts'

/** Room for a message and its stack. An error of a child process can carry all of its output. */
const MAX_ENTRY_CHARS = 8000

export function logFile(): string {
  return dataFolder('logs', 'forge.log')
}

log.transports.console.level = false
log.transports.file.resolvePathFn = logFile

/** Adds to the log, which electron-log rotates at 1 MiB, keeping one older file. Gives what it wrote. */
export async function writeLog(parts: unknown[]): Promise<string> {
  // Cutting a string short before it is redacted could leave half of a secret.
  const whole = stripVTControlCharacters(formatWithOptions({ maxStringLength: null }, ...parts))
  // Further lines are indented, so that none can pass for an entry.
  const entry = (await withoutSecrets(whole)).slice(0, MAX_ENTRY_CHARS).replaceAll('\n', '\n  ')
  log.error(entry)
  return entry
}
