/** Room for a tool result that carries a few images in base64. A longer line is dropped unread. */
export const MAX_LINE_BYTES = 16 * 1024 * 1024

/** Returns a function that takes chunks of output. A line over the limit is reported once, as null. */
export function lineReader(onLine: (line: string | null) => void): (chunk: Buffer) => void {
  let parts: Buffer[] = []
  let length = 0
  const add = (part: Buffer): void => {
    const wasOver = length > MAX_LINE_BYTES
    length += part.length
    if (length <= MAX_LINE_BYTES) parts.push(part)
    else if (!wasOver) {
      parts = []
      onLine(null)
    }
  }
  return (chunk) => {
    let start = 0
    for (let end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
      add(chunk.subarray(start, end))
      const line = Buffer.concat(parts).toString().trim()
      parts = []
      length = 0
      start = end + 1
      if (line) onLine(line)
    }
    add(chunk.subarray(start))
  }
}
