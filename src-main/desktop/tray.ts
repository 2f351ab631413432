import { readFileSync } from 'node:fs'
import { app, Menu, type MenuItemConstructorOptions, nativeImage, Tray } from 'electron'
import { counted } from '#shared/format.ts'
import type { InboxItem } from '#shared/task.ts'
import idle from '../../build/icons/tray-idle.png?asset'
import needsYou from '../../build/icons/tray-needs-you.png?asset'
import working from '../../build/icons/tray-working.png?asset'
import { plain } from '../cli/output.ts'
import type { Forge } from '../forge.ts'
import { askThenQuit, isQuitting } from './quit.ts'
import type { MainWindow } from './window.ts'

const MAX_LISTED = 10
const MAX_LABEL_CHARS = 60

/** Busy agents change their tasks many times a second, and each new menu is a trip to the desktop. */
const REFRESH_DELAY_MS = 250

function iconOf(path: string): Electron.NativeImage {
  // The 44 pixels are 22 points in the menu bar of macOS. Other desktops scale to fit.
  return nativeImage.createFromBuffer(readFileSync(path), {
    scaleFactor: process.platform === 'darwin' ? 2 : 1,
  })
}

function labelOf({ card, decision }: InboxItem): string {
  const title = plain(card.title).replaceAll('\t', ' ')
  const short = title.length > MAX_LABEL_CHARS ? `${title.slice(0, MAX_LABEL_CHARS).toWellFormed()}…` : title
  // A single ampersand would mark a mnemonic.
  return `${decision ? 'Needs you' : 'Review'}: #${card.number} ${short.replaceAll('&', '&&')}`
}

/** Shows whether Forge is idle, working or waiting for a person, and lists what waits. */
export function showTray(forge: Forge, window: MainWindow): void {
  const tray = new Tray(iconOf(idle))
  tray.on('click', () => window.show())
  let shown = ''
  let timer: NodeJS.Timeout | undefined

  async function refresh(): Promise<void> {
    timer = undefined
    if (isQuitting()) return
    const { workingAgents, waiting } = await forge.read('overview', {})
    const inbox = waiting > 0 ? (await forge.read('inbox', {})).slice(0, MAX_LISTED) : []
    const summary = [
      workingAgents > 0 ? `${counted(workingAgents, 'agent')} working` : 'No agent working',
      ...(waiting > 0 ? [`${waiting} waiting for you`] : []),
    ].join(', ')
    const state = JSON.stringify([summary, inbox.map((item) => [item.card.id, labelOf(item)])])
    if (state === shown) return
    shown = state

    const more = { label: `${waiting - inbox.length} more in the inbox`, click: () => window.reveal(null) }
    const items: MenuItemConstructorOptions[] = [
      { label: summary, enabled: false },
      ...inbox.map((item) => ({ label: labelOf(item), click: () => window.reveal(item.card) })),
      ...(waiting > inbox.length ? [more] : []),
      { type: 'separator' },
      { label: 'Open Forge', click: () => window.show() },
      { label: 'Quit Forge', click: () => void askThenQuit(forge) },
    ]
    const calm = workingAgents > 0 ? working : idle
    tray.setImage(iconOf(waiting > 0 ? needsYou : calm))
    tray.setToolTip(`Forge: ${summary}`)
    tray.setContextMenu(Menu.buildFromTemplate(items))
    app.setBadgeCount(waiting)
  }

  const refreshSoon = (): void => void (timer ??= setTimeout(() => void refresh(), REFRESH_DELAY_MS))
  forge.subscribe((changes) => {
    if (changes.some(({ topic }) => ['task', 'projects', 'tree'].includes(topic))) refreshSoon()
  })
  refreshSoon()
}
