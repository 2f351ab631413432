import type { Readable } from 'node:stream'
import { StringDecoder } from 'node:string_decoder'

/** Room for a tool result that carries a few images in base64. A longer line is dropped unread. */
const MAX_LINE_BYTES = 16 * 1024 * 1024

/** Reports each line that is not blank. A line over the limit is reported once, as null. */
export function readLines(stream: Readable, onLine: (line: string | null) => void): void {
  // Decoding as the parts arrive spreads a long line's cost over many turns of the event loop.
  const decoder = new StringDecoder()
  let text = ''
  let length = 0

  function add(part: Buffer): void {
    if (length > MAX_LINE_BYTES) return
    length += part.length
    text += decoder.write(part)
    if (length <= MAX_LINE_BYTES) return
    text = ''
    decoder.end()
    onLine(null)
  }

  function finish(): void {
    const line = (text + decoder.end()).trim()
    text = ''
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
