import { Menu, type MenuItemConstructorOptions } from 'electron'
import type { AppCommand } from '#shared/change.ts'

/** On Linux and Windows the Alt key shows the bar. */
export function applicationMenu(quit: () => void, run: (command: AppCommand) => void): Menu {
  // The page takes these keys itself, so that they rest in a dialog or a terminal.
  const item = (label: string, command: AppCommand, accelerator?: string): MenuItemConstructorOptions => ({
    id: command,
    label,
    accelerator,
    registerAccelerator: false,
    click: () => run(command),
  })
  const settings = item('Settings', 'settings', 'CmdOrCtrl+,')
  const file = [item('New Task', 'newTask', 'CmdOrCtrl+N'), item('Add Project', 'addProject', 'CmdOrCtrl+O')]
  const go = {
    label: 'Go',
    submenu: [
      item('Search and Commands', 'palette', 'CmdOrCtrl+K'),
      item('Inbox', 'inbox', 'CmdOrCtrl+I'),
      item('Back', 'back', 'CmdOrCtrl+['),
      item('Forward', 'forward', 'CmdOrCtrl+]'),
    ],
  }
  const help = { role: 'help' as const, submenu: [item('Keyboard Shortcuts', 'shortcuts')] }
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
    return Menu.buildFromTemplate([
      { label: 'File', submenu: [...file, settings, separator, { role: 'close' }, quitItem] },
      view,
      go,
      help,
    ])
  }
  return Menu.buildFromTemplate([
    {
      label: 'Forge',
      submenu: [
        { role: 'about' },
        settings,
        separator,
        { role: 'hide' },
        { role: 'hideOthers' },
        separator,
        quitItem,
      ],
    },
    { label: 'File', submenu: [...file, separator, { role: 'close' }] },
    { role: 'editMenu' },
    view,
    go,
    { role: 'windowMenu' },
    help,
  ])
}
