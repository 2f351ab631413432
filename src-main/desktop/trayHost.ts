import { execa } from 'execa'
import { createClient } from 'x11/lib/xcore.js'

/** A desktop that takes longer than this to answer is taken to have no tray. */
const ANSWER_LIMIT_MS = 1000

/** The tray of KDE, of GNOME with an extension, and of most Wayland bars. */
async function hasStatusNotifier(): Promise<boolean> {
  const bus = ['--session', '--print-reply', '--dest=org.freedesktop.DBus', '/org/freedesktop/DBus']
  const question = ['org.freedesktop.DBus.NameHasOwner', 'string:org.kde.StatusNotifierWatcher']
  const { stdout } = await execa('dbus-send', [...bus, ...question], { timeout: ANSWER_LIMIT_MS })
  return stdout.includes('boolean true')
}

/** The older tray of X11, whose host owns a selection. */
function hasXEmbedTray(): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const display = process.env['DISPLAY']
    if (!display) return resolve(false)
    setTimeout(resolve, ANSWER_LIMIT_MS, false)
    const client = createClient({ display, shm: false }, (error) => {
      if (error) return reject(error)
      client.InternAtom(false, `_NET_SYSTEM_TRAY_S${client.screenNum}`, (_error, atom) => {
        client.GetSelectionOwner(atom, (_error, owner) => {
          resolve(owner > 0)
          client.terminate()
        })
      })
    })
    client.on('error', reject)
  })
}

/** Whether the desktop shows tray icons right now. On Linux, Electron makes one either way. */
export async function hasTray(): Promise<boolean> {
  if (process.platform !== 'linux') return true
  const answers = await Promise.allSettled([hasStatusNotifier(), hasXEmbedTray()])
  return answers.some((answer) => answer.status === 'fulfilled' && answer.value)
}
