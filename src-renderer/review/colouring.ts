import { diffWordsWithSpace } from 'diff'
import { common, createLowlight } from 'lowlight'
import { type Gap, keyOf, type Line } from './rows.ts'
import { CHANGED, type Colours, SYNTAX } from './styles.ts'

/** Longer lines are generated, and some grammars take quadratic time over them. */
const MAX_LINE_CHARS = 2000

/** Two lines that differ in more words, or share less text, are a rewrite. Marking words would be noise. */
const MAX_WORD_EDITS = 60
const MIN_SHARED = 0.4

const lowlight = createLowlight(common)
lowlight.registerAlias({ xml: ['vue', 'svelte', 'astro', 'htm'] })

type Node = ReturnType<typeof lowlight.highlight>['children'][number]

/** Writes a style for each character of lines that follow one another in one side of the file. */
function markSyntax(language: string, lines: { text: string; styles: Uint8Array }[]): void {
  const source = lines.map(({ text }) => (text.length > MAX_LINE_CHARS ? '' : text))
  const whole = new Uint8Array(source.join('\n').length)
  let at = 0
  const visit = (node: Node, style: number): void => {
    if (node.type === 'text') whole.fill(style, at, (at += node.value.length))
    if (node.type !== 'element') return
    const scope = String(node.properties['className'])
    const own = SYNTAX.findIndex(({ scopes }) => scopes.test(scope))
    for (const child of node.children) visit(child, own === -1 ? style : own)
  }
  for (const node of lowlight.highlight(language, source.join('\n')).children) visit(node, 0)
  at = 0
  source.forEach(({ length }, index) => {
    lines[index]?.styles.set(whole.subarray(at, at + length))
    at += length + 1
  })
}

function markWords(before: string, after: string, styles: [Uint8Array, Uint8Array]): void {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS }) ?? []
  const shared = parts.reduce((sum, part) => sum + (part.added || part.removed ? 0 : part.value.length), 0)
  if (shared < MIN_SHARED * Math.min(before.length, after.length)) return
  for (const [side, absent] of [
    [0, 'added'],
    [1, 'removed'],
  ] as const) {
    let at = 0
    for (const part of parts.filter((candidate) => !candidate[absent])) {
      const span = styles[side].subarray(at, (at += part.value.length))
      if (part.added || part.removed) span.set(span.map((style) => style | CHANGED))
    }
  }
}

export function colour(path: string, pieces: (Line | Gap)[]): Colours {
  const language = path.slice(path.search(/[^./]*$/)).toLowerCase()
  const styles = new Map<Line, Uint8Array>()
  const stylesOf = (line: Line): Uint8Array => {
    const known = styles.get(line) ?? new Uint8Array(line.text.length)
    styles.set(line, known)
    return known
  }
  const runs: Line[][] = [[]]
  for (const piece of pieces) {
    if ('change' in piece) runs.at(-1)?.push(piece)
    else runs.push([])
  }
  for (const run of lowlight.registered(language) ? runs : []) {
    for (const side of ['old', 'new'] as const) {
      const lines = run.filter((line) => line[side] !== null)
      markSyntax(
        language,
        lines.map((line) => ({ text: line.text, styles: stylesOf(line) })),
      )
    }
  }
  for (const line of runs.flat()) {
    if (line.change === 'removed' && line.twin)
      markWords(line.text, line.twin.text, [stylesOf(line), stylesOf(line.twin)])
  }
  const colours: Colours = new Map()
  for (const [line, each] of styles) {
    const spans: number[] = []
    each.forEach((style, at) => {
      if (style !== each[at + 1]) spans.push(at + 1, style)
    })
    colours.set(keyOf(line), spans)
  }
  return colours
}
