import { Menu, type MenuItemConstructorOptions } from 'electron'

/** Linux and Windows show no menu bar, so there it only carries the shortcuts. */
export function applicationMenu(quit: () => void): Menu {
  const quitItem = { id: 'quit', label: 'Quit Forge', accelerator: 'CmdOrCtrl+Q', click: quit }
  const separator = { type: 'separator' } as const
  const view: MenuItemConstructorOptions = {
    label: 'View',
    submenu: [
      { role: 'resetZoom' },
      { role: 'zoomIn' },
      // The role's own shortcut needs Shift on most keyboards.
      { role: 'zoomIn', accelerator: 'CmdOrCtrl+=', visible: false },
      { role: 'zoomOut' },
      separator,
      { role: 'togglefullscreen' },
      { role: 'toggleDevTools' },
    ],
  }
  if (process.platform !== 'darwin') {
    return Menu.buildFromTemplate([{ label: 'File', submenu: [{ role: 'close' }, quitItem] }, view])
  }
  return Menu.buildFromTemplate([
    {
      label: 'Forge',
      submenu: [{ role: 'about' }, separator, { role: 'hide' }, { role: 'hideOthers' }, separator, quitItem],
    },
    { role: 'fileMenu' },
    { role: 'editMenu' },
    view,
    { role: 'windowMenu' },
  ])
}
