import { FitAddon } from '@xterm/addon-fit'
import { Terminal } from '@xterm/xterm'
import '@xterm/xterm/css/xterm.css'
import { type ReactElement, useEffect, useRef } from 'react'
import { act } from '../data/client.ts'
import { terminalLook } from './theme.ts'

/** Shows what the program has printed and follows it. Gives the function that lets go of it. */
function attach(terminal: Terminal, key: string): () => void {
  let early: string[] | null = []
  let attached = true
  const draw = (text: string): void =>
    terminal.write(text, () => act('terminal.drawn', { key, chars: text.length }))
  const unsubscribe = window.forge.subscribe((changes) => {
    for (const change of changes) {
      if (change.topic !== 'terminal' || change.key !== key) continue
      if (early) early.push(change.text)
      else draw(change.text)
    }
  })
  act('terminal.attach', { key }, (past) => {
    if (!attached) return
    // Past output may hold queries, and xterm's answers to those would reach the program as typing.
    terminal.write(past, () => {
      terminal.onData((text) => act('terminal.write', { key, text }))
      // Any sooner, the first keys would be lost.
      if (!terminal.options.disableStdin) terminal.focus()
    })
    early?.forEach(draw)
    early = null
  })
  return () => {
    attached = false
    unsubscribe()
    act('terminal.detach', { key })
  }
}

/** Whether the key goes to the program. Tab and Escape do, so Shift+Escape is the way out. */
function isForProgram(terminal: Terminal, event: KeyboardEvent): boolean {
  if (!event.shiftKey) return true
  if (event.key === 'Escape') terminal.blur()
  else if (event.ctrlKey && event.code === 'KeyC') void navigator.clipboard.writeText(terminal.getSelection())
  else return true
  return false
}

function show(element: HTMLElement, key: string, readOnly: boolean): () => void {
  const terminal = new Terminal({
    ...terminalLook(),
    scrollback: 5000,
    disableStdin: readOnly,
    cursorInactiveStyle: readOnly ? 'none' : 'outline',
    linkHandler: { activate: (_event, url) => void window.open(url) },
  })
  const fit = new FitAddon()
  terminal.loadAddon(fit)
  terminal.attachCustomKeyEventHandler((event) => isForProgram(terminal, event) && !readOnly)
  terminal.open(element)
  fit.fit()
  const tellSize = (): void => act('terminal.resize', { key, columns: terminal.cols, rows: terminal.rows })
  tellSize()
  terminal.onResize(tellSize)
  const detach = attach(terminal, key)
  const sizes = new ResizeObserver(() => fit.fit())
  sizes.observe(element)
  const scheme = matchMedia('(prefers-color-scheme: dark)')
  const recolour = (): void => void (terminal.options = terminalLook())
  scheme.addEventListener('change', recolour)
  return () => {
    scheme.removeEventListener('change', recolour)
    sizes.disconnect()
    detach()
    terminal.dispose()
  }
}

// xterm measures its cells once, so the font has to be there first.
await document.fonts.load(`12px ${terminalLook().fontFamily}`)

/** Fills its parent. Load it lazily: xterm is large. */
export function TerminalView({
  terminalKey,
  readOnly = false,
}: {
  terminalKey: string
  readOnly?: boolean
}): ReactElement {
  const element = useRef<HTMLDivElement>(null)
  useEffect(
    () => (element.current ? show(element.current, terminalKey, readOnly) : undefined),
    [terminalKey, readOnly],
  )
  return (
    <div className="size-full min-h-0 min-w-0 overflow-hidden bg-surface py-2 pl-3">
      <div ref={element} className="size-full [&_.xterm-viewport]:bg-surface!" />
    </div>
  )
}
