import { readFileSync, writeFileSync } from 'node:fs'
import { type BrowserWindow, type Rectangle, screen } from 'electron'
import { dataFolder } from '../workspace.ts'

const FIRST_SIZE = { width: 1440, height: 900 }

const file = (): string => dataFolder('electron', 'window.json')

/** Where the window was, fitted into a display that is still there. */
export function rememberedBounds(): Partial<Rectangle> & { maximized?: boolean } {
  try {
    const saved = JSON.parse(readFileSync(file(), 'utf8')) as Rectangle & { maximized: boolean }
    const area = screen.getDisplayMatching(saved).workArea
    const [width, height] = [Math.min(saved.width, area.width), Math.min(saved.height, area.height)]
    const x = Math.max(area.x, Math.min(saved.x, area.x + area.width - width))
    const y = Math.max(area.y, Math.min(saved.y, area.y + area.height - height))
    return { x, y, width, height, maximized: saved.maximized }
  } catch {
    const { width, height } = screen.getPrimaryDisplay().workAreaSize
    return { width: Math.min(FIRST_SIZE.width, width), height: Math.min(FIRST_SIZE.height, height) }
  }
}

export function rememberBounds(window: BrowserWindow): void {
  writeFileSync(file(), JSON.stringify({ ...window.getNormalBounds(), maximized: window.isMaximized() }))
}
