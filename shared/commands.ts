/** One simple command of a shell line. */
interface Part {
  /** Its words without their quotes. */
  words: string[]
  /** The same words as they were typed. */
  spelled: string[]
}

/**
 * A word is made of plain characters, single quotes, and double quotes with nothing to expand. That
 * leaves out every substitution, redirect, subshell, escape, comment and background job.
 */
const TOKEN = /[ \t]*(?:(&&|\|\||[;|\n])|((?:[\p{L}\p{N}_@%+=:,./*?^~-]|'[^']*'|"[^"$`\\!]*")+))/uy

/** The simple commands of a line, or null if the shell could make it do more than they say. */
export function partsOf(line: string): Part[] | null {
  const text = line.trim()
  const parts: Part[] = [{ words: [], spelled: [] }]
  for (let at = 0; at < text.length; at = TOKEN.lastIndex) {
    TOKEN.lastIndex = at
    const match = TOKEN.exec(text)
    if (!match) return null
    const word = match[2]
    if (word === undefined) parts.push({ words: [], spelled: [] })
    else {
      parts.at(-1)?.words.push(word.replaceAll(/'([^']*)'|"([^"]*)"/g, '$1$2'))
      parts.at(-1)?.spelled.push(word)
    }
  }
  const filled = parts.filter(({ words }) => words.length > 0)
  return filled.length > 0 ? filled : null
}

/** Whether each part of the line begins with the words of one of the prefixes. */
export function isAllowed(line: string, prefixes: string[]): boolean {
  const allowed = prefixes.flatMap((prefix) => {
    const parts = partsOf(prefix)
    return parts?.length === 1 ? parts : []
  })
  const begins = ({ words }: Part): boolean =>
    allowed.some((prefix) => prefix.words.every((word, at) => word === words[at]))
  return partsOf(line)?.every(begins) ?? false
}

/** `npm run build` is three words that name a job. What follows them is its arguments. */
const MAX_PREFIX_WORDS = 3

/** What follows one of these is the code that runs or the files that go, so no prefix may end in one. */
const OPEN_ENDED =
  /(^|\/)((ba|z|da|k|fi)?sh|pwsh|node|deno|bunx?|[nu][pv]x|python[\d.]*|ruby|perl|php|awk|xargs|env|sudo|time|timeout|nohup|nice|eval|exec|command|dlx|rm)$/

function isOpenEnded(words: string[]): boolean {
  const last = words.findLast((word) => !word.startsWith('-')) ?? ''
  // `cargo run` and `vitest run` name a job, where `uv run` waits to be given one.
  return (
    OPEN_ENDED.test(last) ||
    (last === 'run' && /^(uv|poetry|pipenv|pipx|docker|podman|deno|bun|go)$/.test(words[0] ?? ''))
  )
}

/** The prefixes that "Always allow" would add for the line: none, if no narrow rule could match it. */
export function prefixesFor(line: string): string[] {
  const prefixes = (partsOf(line) ?? []).map(({ spelled }) => {
    const end = spelled.findIndex((word, at) => at > 0 && !/^[a-z][\w:-]*$/i.test(word))
    const naming = end < 0 ? spelled : spelled.slice(0, end)
    // A program's name alone, such as `rm` or `node`, would allow far more than the person saw.
    const short = naming.slice(0, MAX_PREFIX_WORDS)
    return short.length > 1 && !isOpenEnded(short) ? short : spelled
  })
  return prefixes.some(isOpenEnded) ? [] : [...new Set(prefixes.map((words) => words.join(' ')))]
}
