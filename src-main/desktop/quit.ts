import { app, BrowserWindow, dialog, type MessageBoxOptions, powerMonitor } from 'electron'
import { counted } from '#shared/format.ts'
import type { Forge } from '../forge.ts'
import { writeError } from './log.ts'

let state: 'running' | 'asking' | 'quitting' = 'running'

/** Quits cleanly and asks nothing. */
export function quit(): void {
  state = 'quitting'
  app.quit()
}

/** Quits for a person, who is asked first if agents are at work or a night is under way. */
export async function askThenQuit(forge: Forge): Promise<void> {
  const { runningAgents, nightRunning } = await forge.read('overview', {})
  if (state !== 'running') return
  if (runningAgents === 0 && !nightRunning) return quit()
  state = 'asking'
  const question: MessageBoxOptions = {
    type: 'question',
    title: 'Quit Forge',
    message: `Stop ${runningAgents > 0 ? counted(runningAgents, 'running agent') : 'the autopilot'} and quit?`,
    detail: 'Their work is kept, and each task can be resumed when you open Forge again.',
    buttons: ['Keep running', 'Stop and quit'],
    defaultId: 0,
    cancelId: 0,
  }
  const parent = BrowserWindow.getFocusedWindow()
  const { response } = await (parent
    ? dialog.showMessageBox(parent, question)
    : dialog.showMessageBox(question))
  if (response === 1) quit()
  else if (state === 'asking') state = 'running'
}

/** What the window does when it is closed. It goes away only if a tray can bring it back. */
export async function onWindowClose(opening: Promise<Forge>): Promise<'close' | 'minimize'> {
  if (state === 'quitting') return 'close'
  const { hasTray } = await import('./trayHost.ts')
  if (await hasTray()) return 'close'
  const { runningAgents, nightRunning } = await (await opening).read('overview', {})
  if (runningAgents > 0 || nightRunning) return 'minimize'
  quit()
  return 'close'
}

/** Makes every way of quitting stop the agents and close the database first. */
export function closeBeforeQuit(opening: Promise<Forge>): void {
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, quit)
  powerMonitor.on('shutdown', quit)
  app.on('before-quit', (event) => {
    // The Dock is the one place where a person can quit without Forge's own menu item.
    if (process.platform === 'darwin' && state !== 'quitting') {
      event.preventDefault()
      void opening.then(askThenQuit)
    } else state = 'quitting'
  })
  let closing: Promise<void> | undefined
  app.on('will-quit', (event) => {
    event.preventDefault()
    closing ??= opening
      .then((forge) => forge.close())
      .catch((error: unknown) => writeError([error], true))
      .then(() => app.exit())
  })
}

export function isQuitting(): boolean {
  return state === 'quitting'
}
