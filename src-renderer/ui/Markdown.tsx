import { memo, type ReactElement, type ReactNode } from 'react'
import Parsed, { type Components } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { type Passage, passagesOf } from './passages.ts'

/** Only a web address is a link. The window hands it to the browser. */
function Link({ href = '', children }: { href?: string; children?: ReactNode }): ReactElement {
  if (!/^https?:\/\//i.test(href)) return <span title={href}>{children}</span>
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  )
}

const PLUGINS = [remarkGfm]
const COMPONENTS: Components = {
  a: Link,
  input: ({ checked }) => <input type="checkbox" aria-label="Done" disabled checked={checked} />,
  th: ({ children, style }) => (children ? <th style={style}>{children}</th> : <td />),
  img: ({ src, alt }) => <Link href={src}>{alt ? `Image: ${alt}` : 'Image'}</Link>,
}

// The parser's first run compiles it, which would hold up the first screen that has an agent's words.
requestIdleCallback(() => Parsed({ children: '# A\n\n- **b** `c` [d](e)\n\nf *g*.', remarkPlugins: PLUGINS }))

const Drawn = memo(function Drawn({ kind, text }: Passage): ReactElement {
  if (kind === 'code') return <pre>{text}</pre>
  if (kind === 'plain') return <p className="whitespace-pre-wrap">{text}</p>
  return (
    <Parsed remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </Parsed>
  )
})

/** HTML stays text and no image is loaded. While a text streams, only its last passage is parsed again. */
export function Markdown({ children }: { children: string }): ReactElement {
  return (
    <div className="markdown">
      {passagesOf(children).map((passage, index) => (
        <Drawn key={index} {...passage} />
      ))}
    </div>
  )
}
