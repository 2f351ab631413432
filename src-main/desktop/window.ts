import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { app, BrowserWindow, dialog, ipcMain, nativeTheme } from 'electron'
import type { Change } from '#shared/change.ts'
import type { Parsed, Reply } from '#shared/contract/index.ts'
import type { Card } from '#shared/task.ts'
import icon from '../../build/icons/window.png?asset'
import type { Forge } from '../forge.ts'
import { rememberBounds, rememberedBounds } from './bounds.ts'
import { confine } from './confine.ts'
import { logError } from './log.ts'
import { askThenQuit, isQuitting, onWindowClose } from './quit.ts'

/** `--color-canvas`, so that nothing flashes before the first paint. */
const CANVAS = { light: '#f6f6f4', dark: '#121213' }

/** A page that crashes as it loads must not keep a core busy. */
const RELOAD_DELAY_MS = 500

type Reveal = Extract<Change, { topic: 'reveal' }>
type Open = Extract<Change, { topic: 'open' }>
type Order = Extract<Change, { topic: 'reveal' | 'open' | 'command' }>
type Showing = Parsed<'desktop.showing'>

/** Forge's one window. It is destroyed when closed, and made again when it is wanted. */
export class MainWindow {
  readonly #forge: Promise<Forge>
  #window: BrowserWindow | undefined
  /** Aborted when the page closes, reloads or crashes. */
  #page = new AbortController()
  /** Unset until the page has drawn a screen. */
  #showing: Showing | undefined
  #unrevealed: Order | undefined

  constructor(forge: Promise<Forge>) {
    this.#forge = forge
    ipcMain.handle('call', async ({ senderFrame }, method: string, input: unknown): Promise<Reply> => {
      if (!senderFrame || senderFrame !== this.#window?.webContents.mainFrame) {
        return { ok: false, message: "Only Forge's own window may call it." }
      }
      const { signal } = this.#page
      if (method !== 'desktop.quit') return (await forge).call(method, input, { caller: 'window', signal })
      await askThenQuit(await forge)
      return { ok: true, value: process.pid }
    })
  }

  show(): void {
    if (isQuitting()) return
    if (!this.#window) return this.#create()
    if (this.#window.isMinimized()) this.#window.restore()
    this.#window.show()
    this.#window.focus()
  }

  /** Shows the task, or with null the inbox. */
  reveal(task: Reveal['task']): void {
    this.tell({ topic: 'reveal', task })
  }

  /** Comes forward for the `forge` command, on its repository if it was run in one. */
  open(repository: Omit<Open, 'topic'> | null): void {
    this.show()
    // macOS would keep the terminal in front.
    if (process.platform === 'darwin') app.focus({ steal: true })
    if (repository) this.tell({ topic: 'open', ...repository })
  }

  /** Comes forward, and gives the page the order once it can hear it. */
  tell(change: Order): void {
    this.show()
    if (this.#showing) this.send([change])
    else this.#unrevealed = change
  }

  send(changes: Change[]): void {
    const contents = this.#window?.webContents
    if (contents && !contents.isDestroyed() && !contents.isCrashed()) contents.send('changes', changes)
  }

  setShowing(showing: Showing): void {
    this.#showing = showing
    if (this.#unrevealed) this.send([this.#unrevealed])
    this.#unrevealed = undefined
  }

  /** Whether the person is looking at this task, its board or the inbox. */
  displays({ id, projectId }: Card): boolean {
    if (!this.#showing || !this.#window?.isFocused()) return false
    const { screen, taskId, projectId: shown } = this.#showing
    return screen === 'inbox' || taskId === id || (screen === 'board' && shown === projectId)
  }

  async pickFolder(): Promise<string | null> {
    if (!this.#window) return null
    const { filePaths } = await dialog.showOpenDialog(this.#window, {
      title: 'Choose a repository',
      defaultPath: app.getPath('home'),
      properties: ['openDirectory', 'createDirectory'],
    })
    return filePaths[0] ?? null
  }

  async saveText(name: string, pieces: string[]): Promise<string | null> {
    if (!this.#window) return null
    const defaultPath = join(app.getPath('downloads'), name.replaceAll(/[\\/:]/g, ' '))
    const { filePath } = await dialog.showSaveDialog(this.#window, { defaultPath })
    if (filePath) await writeFile(filePath, pieces)
    return filePath || null
  }

  #create(): void {
    const { maximized, ...bounds } = rememberedBounds()
    const window = new BrowserWindow({
      ...bounds,
      minWidth: 1024,
      minHeight: 700,
      title: 'Forge',
      autoHideMenuBar: true,
      icon,
      backgroundColor: nativeTheme.shouldUseDarkColors ? CANVAS.dark : CANVAS.light,
      webPreferences: {
        preload: join(app.getAppPath(), 'out/preload/index.cjs'),
        sandbox: true,
        contextIsolation: true,
        spellcheck: false,
      },
    })
    this.#window = window
    if (maximized) window.maximize()
    confine(window.webContents)
    const devServer = app.isPackaged ? undefined : process.env['ELECTRON_RENDERER_URL']
    void (devServer ? window.loadURL(devServer) : window.loadFile('out/renderer/index.html'))
    this.#watch(window)
  }

  #watch(window: BrowserWindow): void {
    let mayClose = false
    window.on('close', (event) => {
      if (mayClose || isQuitting()) return rememberBounds(window)
      event.preventDefault()
      void onWindowClose(this.#forge).then((action) => {
        if (window.isDestroyed()) return
        mayClose = action === 'close'
        window[action]()
      })
    })
    window.on('closed', () => {
      this.#window = undefined
      this.#leavePage()
    })
    window.webContents.on('did-navigate', () => this.#leavePage())
    window.webContents.on('render-process-gone', (_event, { reason }) => {
      if (isQuitting()) return
      logError(`The window's process ended: ${reason}`)
      this.#leavePage()
      setTimeout(() => window.isDestroyed() || window.reload(), RELOAD_DELAY_MS)
    })
  }

  #leavePage(): void {
    this.#page.abort()
    this.#page = new AbortController()
    this.#showing = undefined
    void this.#forge.then((forge) => forge.detachWindow())
  }
}
