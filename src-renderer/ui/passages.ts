/** A part of a Markdown text that can be drawn by itself. Only `markdown` needs the parser. */
export interface Passage {
  kind: 'markdown' | 'code' | 'plain'
  text: string
}

/** A shorter text stays whole, so that its reference links and footnotes find their definitions. */
const CUT_AFTER_CHARS = 1500
/** An unbroken passage beyond this takes the parser longer than a frame. */
const MAX_PARSED_CHARS = 12_000

const FENCE = /^( *)(`{3,}(?!.*`)|~{3,})/
const LIST_ITEM = /^([-*+]|\d+[.)]) /

/** Cuts between top-level blocks. As the text grows, every passage but the last stays the same. */
export function passagesOf(markdown: string): Passage[] {
  const passages: Passage[] = []
  let text = ''
  let fence: { marks: string; nested: boolean } | null = null
  let afterBlank = false
  const cut = (code: boolean): void => {
    const prose = text.length > MAX_PARSED_CHARS ? 'plain' : 'markdown'
    if (text.trim()) passages.push({ kind: code ? 'code' : prose, text })
    text = ''
  }
  for (const line of markdown.split('\n')) {
    const [, indent, marks] = FENCE.exec(line) ?? []
    if (fence) {
      const closes: boolean =
        line.trim() === marks && marks.startsWith(fence.marks) && (fence.nested || !line.startsWith('    '))
      if (closes && !fence.nested) cut(true)
      else text += `${line}\n`
      if (closes) fence = null
    } else if (marks && !indent) {
      cut(false)
      fence = { marks, nested: false }
    } else {
      const startsBlock = LIST_ITEM.test(line) || (afterBlank && /^\S/.test(line))
      if (startsBlock && text.length > CUT_AFTER_CHARS) cut(false)
      if (marks) fence = { marks, nested: true }
      text += `${line}\n`
    }
    afterBlank = line.trim() === ''
  }
  cut(fence?.nested === false)
  return passages
}
