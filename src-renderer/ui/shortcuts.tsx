import { type ReactElement, useEffect, useEffectEvent } from 'react'

const IS_MAC = navigator.userAgent.includes('Mac OS')

type KeyPress = Pick<KeyboardEvent, 'key' | 'ctrlKey' | 'metaKey' | 'altKey'>

/** `keys` is a `KeyboardEvent.key`, after `Mod+` for Ctrl or ⌘. */
export function isPress(event: KeyPress, keys: string): boolean {
  const modifier = event.ctrlKey || event.metaKey ? 'Mod+' : ''
  return !event.altKey && modifier + event.key === keys
}

/** A window-wide shortcut. It rests while a dialog, menu or terminal has focus, and a bare key while typing. */
export function useShortcut(keys: string, run: (event: KeyboardEvent) => void, enabled = true): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    if (event.defaultPrevented || !isPress(event, keys) || !(event.target instanceof Element)) return
    if (event.target.closest('[role=dialog], [role=menu], .xterm')) return
    if (!keys.startsWith('Mod+') && event.target.matches('textarea, select, input:not([type=checkbox])'))
      return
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
