import type { ITerminalOptions } from '@xterm/xterm'

/** The window's tokens as they are now, since xterm takes no CSS variables. */
export function terminalLook(): ITerminalOptions {
  const style = getComputedStyle(document.documentElement)
  const colour = (token: string): string => style.getPropertyValue(`--color-${token}`)
  return {
    fontFamily: style.getPropertyValue('--font-mono'),
    fontSize: 12,
    lineHeight: 1.2,
    // Programs choose their colours for a dark background.
    minimumContrastRatio: 4.5,
    theme: {
      background: colour('surface'),
      foreground: colour('text'),
      cursor: colour('text'),
      cursorAccent: colour('surface'),
      selectionBackground: colour('working'),
      red: colour('fail'),
      green: colour('pass'),
      yellow: colour('needs'),
      blue: colour('working'),
      magenta: colour('review'),
    },
  }
}
