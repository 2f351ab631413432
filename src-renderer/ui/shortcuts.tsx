import { type KeyboardEvent as ReactKeyboardEvent, type ReactElement, useEffect, useEffectEvent } from 'react'

const IS_MAC = navigator.userAgent.includes('Mac OS')

type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey' | 'shiftKey'>

/** `keys` is a `KeyboardEvent.key`, after `Mod+` for Ctrl or ⌘. After `Mod+Shift+` it is a small letter. */
export function isPress(event: KeyPress, keys: string): boolean {
  const modifier = event.ctrlKey || event.metaKey ? 'Mod+' : ''
  // Caps Lock and macOS both change the case of a chord's letter.
  const key = event.shiftKey && keys.includes('Shift+') ? `Shift+${event.key.toLowerCase()}` : event.key
  return !event.altKey && modifier + key === keys
}

export function isTyping({ target }: KeyboardEvent): boolean {
  return target instanceof Element && target.matches('textarea, select, input:not([type=checkbox])')
}

/** A window-wide shortcut. It rests while a dialog, menu or terminal has focus, and a bare key while typing. */
export function useShortcut(keys: string, run: (event: KeyboardEvent) => void, enabled = true): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || !isPress(event, keys) || !(event.target instanceof Element)) return
    if (event.target.closest('[role=dialog], [role=menu], .xterm')) return
    if (!keys.startsWith('Mod+') && isTyping(event)) return
    if (keys === 'Enter' && event.target.matches('button, a')) return
    event.preventDefault()
    run(event)
  })
  useEffect(() => {
    if (!enabled) return undefined
    window.addEventListener('keydown', onKeyDown)
    return () => window.removeEventListener('keydown', onKeyDown)
  }, [enabled])
}

export function Shortcut({ keys, run }: { keys: string; run: () => void }): null {
  useShortcut(keys, run)
  return null
}

/** The keys of a box that sends its text: Mod+Enter sends, and Escape leaves the box. */
export function onSendingKey(event: ReactKeyboardEvent<HTMLElement>, send: () => void): void {
  if (isPress(event, 'Mod+Enter')) send()
  else if (event.key === 'Escape') event.currentTarget.blur()
  else return
  event.preventDefault()
}

export function keysText(keys: string): string {
  return keys
    .replace('Mod+', IS_MAC ? '⌘ ' : 'Ctrl ')
    .replace('Shift+', 'Shift ')
    .replace(/\b[a-z]$/, (letter) => letter.toUpperCase())
}

export function Keys({ keys }: { keys: string }): ReactElement {
  return (
    <kbd aria-hidden className="font-sans text-xs font-normal">
      {keysText(keys)}
    </kbd>
  )
}
