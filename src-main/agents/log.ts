import { createWriteStream, mkdirSync, type WriteStream } from 'node:fs'
import { readdir, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'

const MAX_LOG_CHARS = 20 * 1024 * 1024
/** Enough to see what a message was, without the whole of each file and image. */
const MAX_ENTRY_CHARS = 32 * 1024
/** Searching a longer line for secrets would hold up the main process. */
const MAX_SEARCHED_CHARS = 2 ** 20
const MAX_ALL_LOGS_BYTES = 256 * 1024 * 1024

/** Deletes the raw logs that were written to longest ago, until the rest fit. The activity is kept elsewhere. */
export async function trimLogs(folder: string, room = MAX_ALL_LOGS_BYTES): Promise<void> {
  const logs: { path: string; size: number; mtimeMs: number }[] = []
  for (const name of await readdir(folder, { recursive: true }).catch(() => [])) {
    const path = join(folder, name)
    const stats = dirname(name) !== '.' && (await stat(path).catch(() => null))
    if (stats) logs.push({ path, size: stats.size, mtimeMs: stats.mtimeMs })
  }
  let total = 0
  for (const { path, size } of logs.toSorted((a, b) => b.mtimeMs - a.mtimeMs)) {
    total += size
    if (total > room) await rm(path, { force: true })
  }
}

export function redact(text: string, secrets: string[]): string {
  // Inside a protocol message a secret appears with JSON's escapes.
  const forms = secrets.filter(Boolean).flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
  return forms
    .toSorted((a, b) => b.length - a.length)
    .reduce((result, form) => result.replaceAll(form, '[redacted]'), text)
}

/** The raw record of one process, without its secrets. */
export class RawLog {
  readonly #file: WriteStream
  readonly #secrets: string[]
  #room = MAX_LOG_CHARS

  constructor(path: string, secrets: string[]) {
    mkdirSync(dirname(path), { recursive: true })
    this.#secrets = secrets
    // A full disk costs the log, not the Run.
    this.#file = createWriteStream(path, { flags: 'a', mode: 0o600 }).on('error', () => {})
  }

  write(line: string): void {
    if (this.#room <= 0 || !this.#file.writable) return
    const shown = line.length > MAX_SEARCHED_CHARS ? `(a line of ${line.length} characters)` : line
    const entry = redact(shown, this.#secrets).slice(0, MAX_ENTRY_CHARS)
    this.#room -= entry.length + 1
    this.#file.write(this.#room > 0 ? `${entry}\n` : 'The log is full.\n')
  }

  close(): Promise<void> {
    return new Promise((resolve) => this.#file.end(() => resolve()))
  }
}
