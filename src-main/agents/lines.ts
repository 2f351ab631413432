import type { Readable } from 'node:stream'

/** Room for a tool result that carries a few images in base64. A longer line is dropped unread. */
const MAX_LINE_BYTES = 16 * 1024 * 1024

/** Reports each line that is not blank. A line over the limit is reported once, as null. */
export function readLines(stream: Readable, onLine: (line: string | null) => void): void {
  let parts: Buffer[] = []
  let length = 0

  function add(part: Buffer): void {
    if (length > MAX_LINE_BYTES) return
    length += part.length
    parts.push(part)
    if (length <= MAX_LINE_BYTES) return
    parts = []
    onLine(null)
  }

  function finish(): void {
    const line = Buffer.concat(parts).toString().trim()
    parts = []
    length = 0
    if (line) onLine(line)
  }

  stream.on('end', finish).on('data', (chunk: Buffer) => {
    let start = 0
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      add(chunk.subarray(start, end))
      finish()
      start = end + 1
    }
    add(chunk.subarray(start))
  })
}
