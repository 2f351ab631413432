import { mkdirSync } from 'node:fs'
import { enableCompileCache, flushCompileCache } from 'node:module'
import { setTimeout } from 'node:timers/promises'
import { app, dialog, Menu } from 'electron'
import type { DesktopMethod } from '#shared/contract/index.ts'
import { messageOf } from '#shared/problem.ts'
import type { Forge } from '../forge.ts'
import type { Handlers } from '../handlers.ts'
import { damageIn } from '../store/damage.ts'
import { dataFolder } from '../workspace.ts'
import { keepAwakeForNights } from './awake.ts'
import { keychain } from './keychain.ts'
import { logError, writeError } from './log.ts'
import { applicationMenu } from './menu.ts'
import { askThenQuit, closeBeforeQuit, isQuitting, quit } from './quit.ts'
import { MainWindow } from './window.ts'

const TRAY_ONLY = '--tray'
/** The window makes its first reads and is painted in this time. */
const WINDOW_FIRST_MS = 500

function desktopHandlers(window: MainWindow): Handlers<DesktopMethod> {
  return {
    'desktop.pickFolder': () => window.pickFolder(),
    'desktop.saveText': ({ name, pieces }) => window.saveText(name, pieces),
    'desktop.showing': (showing) => window.setShowing(showing),
    async 'desktop.open'({ folder }) {
      const { repositoryAt } = await import('../projects/projects.ts')
      window.open(folder ? await repositoryAt(folder) : null)
    },
    'desktop.quit': () => {
      quit()
      return process.pid
    },
  }
}

async function start(): Promise<void> {
  await app.whenReady()
  const opening = Promise.withResolvers<Forge>()
  const window = new MainWindow(opening.promise)
  // Set later, the menu would bring its bar back into the window.
  Menu.setApplicationMenu(
    applicationMenu(
      () => void opening.promise.then(askThenQuit),
      (command) => window.tell({ topic: 'command', command }),
    ),
  )
  // The renderer boots in its own process while this one loads the core.
  if (!process.argv.includes(TRAY_ONLY)) window.show()
  app.on('second-instance', (_event, argv) => {
    if (!argv.includes(TRAY_ONLY)) window.show()
  })
  app.on('activate', () => window.show())
  app.on('window-all-closed', () => {})
  closeBeforeQuit(opening.promise)

  enableCompileCache(dataFolder('electron', 'compiled'))
  const [{ openForge }, { setKeychain }, { prepareStore }, { offerRestoreOnDamage }] = await Promise.all([
    import('../forge.ts'),
    import('../secrets.ts'),
    import('../store/recovery.ts'),
    import('./restore.ts'),
  ])
  setKeychain(keychain)
  await prepareStore()
  offerRestoreOnDamage()
  const forge = openForge(desktopHandlers(window))
  opening.resolve(forge)
  forge.subscribe((changes) => window.send(changes))

  const [{ notifyOfAttention }] = await Promise.all([import('./notifications.ts'), forge.listening])
  notifyOfAttention(forge, window)

  if (!process.argv.includes(TRAY_ONLY)) await setTimeout(WINDOW_FIRST_MS)
  const { showTray } = await import('./tray.ts')
  if (isQuitting()) return
  showTray(forge, window)
  keepAwakeForNights(forge)
  app.on('browser-window-focus', () => void forge.call('project.look', {}, { caller: 'window' }))
  flushCompileCache()
}

async function failToStart(error: unknown): Promise<void> {
  const damage = damageIn(error)
  const message = messageOf(damage ?? error)
  await writeError([message], true)
  // The CLI that asked for the tray prints the message, and must not wait for a click.
  if (process.argv.includes(TRAY_ONLY)) return app.exit(1)
  if (damage) {
    const { offerRestore } = await import('./restore.ts')
    return offerRestore(damage, 'Quit').then((accepted) => app.exit(accepted ? 0 : 1), failToStart)
  }
  dialog.showErrorBox('Forge cannot start', message)
  app.exit(1)
}

export function runDesktop(): void {
  try {
    mkdirSync(dataFolder(), { recursive: true, mode: 0o700 })
    // The socket is named from here, so that no data folder is too deep for it.
    if (process.env['FORGE_HOME']) process.env['FORGE_HOME'] = dataFolder()
    process.chdir(dataFolder())
  } catch (error) {
    return void failToStart(`The data folder cannot be used: ${messageOf(error)}. Set FORGE_HOME to another.`)
  }
  if (process.platform === 'win32') {
    // The installer's `appId`. Without it, no notification is shown.
    app.setAppUserModelId(app.isPackaged ? 'app.forge.desktop' : process.execPath)
    // Or else a `git.exe` in a repository would run in place of the one on PATH, before any trust.
    process.env['NoDefaultCurrentDirectoryInExePath'] = '1'
  }
  // Electron's lock lives in userData, so one instance runs for each data folder.
  app.setPath('userData', dataFolder('electron'))
  if (!app.requestSingleInstanceLock()) return app.exit()
  // The core knows no log, and reports to the console.
  console.error = logError
  process.on('uncaughtException', (error) => logError(error))
  process.on('unhandledRejection', (error) => logError(error))
  // Spares building the default menu.
  Menu.setApplicationMenu(null)
  start().catch(failToStart)
}
