import { clsx } from 'clsx'
import { type ReactElement, type ReactNode, useState } from 'react'
import type { Line } from './rows.ts'
import { CHANGED, SYNTAX } from './styles.ts'

/** Whatever draws nothing, passes for a space, reorders text or was not UTF-8. An emoji's selector is spared. */
const UNSEEN = /((?![\t ]|(?<=\p{Emoji})\uFE0F)[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\uFFFD])/u

const FIRST_CHARS = 600
const MORE_CHARS = 20_000
const LEAD_CHARS = 100

const MARK = 'mx-px rounded-sm px-1 font-sans text-xs whitespace-nowrap select-none'
const WARNING = `${MARK} bg-needs-bg text-needs ring-1 ring-needs/40 ring-inset`

/** Text in which every invisible character is replaced by its code. */
export function Spelled({ text }: { text: string }): ReactNode {
  if (!UNSEEN.test(text)) return text
  return text.split(UNSEEN).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <span key={index} className={WARNING} title="An invisible or undecodable character">
        U+{part.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}
      </span>
    ),
  )
}

/** Where a long line is first shown from: just before it departs from its twin. */
function openingOf({ text, twin }: Line): number {
  if (!twin || text.length <= FIRST_CHARS) return 0
  let at = 0
  while (at < text.length && text[at] === twin.text[at]) at++
  return at < FIRST_CHARS - LEAD_CHARS ? 0 : at - LEAD_CHARS
}

function Omitted({ chars, onShow }: { chars: number; onShow: () => void }): ReactNode {
  return (
    chars > 0 && (
      <button type="button" className={WARNING} onClick={onShow}>
        Show {chars.toLocaleString('en')} more characters
      </button>
    )
  )
}

export function CodeText({ line, spans = [] }: { line: Line; spans?: number[] }): ReactElement {
  const crlf = line.text.endsWith('\r')
  const length = line.text.length - Number(crlf)
  const [[from, to], setShown] = useState<[number, number]>(() => {
    const opening = openingOf(line)
    return [opening, opening + FIRST_CHARS]
  })
  const parts: ReactNode[] = []
  for (let index = 0, at = from; at < Math.min(to, length); index += 2) {
    const end = Math.min(spans[index] ?? length, to, length)
    if (end <= at) continue
    const style = spans[index + 1] ?? 0
    const changed =
      style >= CHANGED && (line.change === 'added' ? 'bg-pass/20 text-text!' : 'bg-fail/20 text-text!')
    parts.push(
      <span key={at} className={clsx(SYNTAX[style % CHANGED]?.className, changed)}>
        <Spelled text={line.text.slice(at, end)} />
      </span>,
    )
    at = end
  }
  const endingChanged = line.twin && line.twin.text.endsWith('\r') !== crlf
  return (
    <code className="min-w-0 flex-1 pr-2 wrap-anywhere whitespace-break-spaces [tab-size:4]">
      <Omitted chars={from} onShow={() => setShown([Math.max(0, from - MORE_CHARS), to])} />
      {parts}
      <Omitted chars={length - to} onShow={() => setShown([from, to + MORE_CHARS])} />
      {endingChanged && !line.unterminated && <span className={WARNING}>{crlf ? 'CRLF' : 'LF'}</span>}
      {crlf && !line.twin && line.change !== 'same' && <span className={`${MARK} text-muted`}>CRLF</span>}
      {line.unterminated && line.change !== 'same' && (
        <span className={WARNING}>No newline at end of file</span>
      )}
    </code>
  )
}
