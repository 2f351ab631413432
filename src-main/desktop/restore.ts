import { setImmediate } from 'node:timers/promises'
import { app, dialog } from 'electron'
import { age } from '#shared/format.ts'
import { appImage } from '../cli/appImage.ts'
import { type Damage, onDamage } from '../store/damage.ts'
import { askForRestore, newestGoodBackup } from '../store/recovery.ts'
import { dataFolder } from '../workspace.ts'
import { quit } from './quit.ts'

/** One damaged page can fail many reads in a row. */
const QUIET_AFTER_DECLINING_MS = 60_000

/** Asks the person what to do about the damage. Gives true if Forge is to exit now, and start again restored. */
export async function offerRestore({ detail: finding }: Damage, decline: string): Promise<boolean> {
  const backup = await newestGoodBackup()
  const offer = backup
    ? `The newest good backup is ${age(Date.now() - backup.at)} old, from ${new Date(backup.at).toLocaleString()}. Restoring it restarts Forge without the tasks, messages and settings recorded since.`
    : 'There is no good backup. Forge can start again with no projects or tasks.'
  const { response } = await dialog.showMessageBox({
    type: 'error',
    title: 'Restore Forge',
    message: "Forge's database is damaged",
    detail: [
      offer,
      `Your repositories, branches and worktrees stay as they are. The damaged file is kept in ${dataFolder('damaged')}.`,
      `Found: ${finding}`,
    ].join('\n\n'),
    buttons: [decline, backup ? 'Restore the backup' : 'Start empty'],
    defaultId: 0,
    cancelId: 0,
  })
  // Electron crashes if it exits while the dialog's own callback is still on the stack.
  await setImmediate()
  if (response === 0) return false
  askForRestore(backup)
  const args = process.argv.slice(1).filter((argument) => argument !== '--tray')
  app.relaunch({ args, execPath: appImage ?? process.execPath })
  return true
}

/** The same for damage that is found while Forge runs. */
export function offerRestoreOnDamage(): void {
  let quietUntil = 0
  onDamage((damage) => {
    if (Date.now() < quietUntil) return
    quietUntil = Infinity
    void offerRestore(damage, 'Not now')
      .then((accepted) => accepted && quit())
      .finally(() => (quietUntil = Date.now() + QUIET_AFTER_DECLINING_MS))
  })
}
