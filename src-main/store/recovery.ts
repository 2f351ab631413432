import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { copyFile, mkdir, rename } from 'node:fs/promises'
import { basename, join } from 'node:path'
import Database from 'better-sqlite3'
import type { Backup } from '#shared/contract/diagnostics.ts'
import { migrations } from '../../migrations/index.ts'
import { dataFolder } from '../workspace.ts'
import { backUp, checkAndCopy, listBackups } from './backups.ts'
import { Damage } from './damage.ts'
import { afterCommit, refuseNewer } from './store.ts'

/** Files that carry a restore across a restart or a crash: first it is asked for, and then it is done. */
const ASKED = 'restore-asked'
const DONE = 'restore-done'

/** A connection that can write would fold the write-ahead log into the file as it closes. */
function versionOf(file: string): number {
  if (!existsSync(file)) return 0
  const database = new Database(file, { readonly: true })
  try {
    return database.pragma('user_version', { simple: true }) as number
  } finally {
    database.close()
  }
}

export async function newestGoodBackup(): Promise<Backup | undefined> {
  for (const backup of listBackups()) {
    try {
      await checkAndCopy([backup.path])
      if (versionOf(backup.path) <= migrations.length) return backup
    } catch (error) {
      if (!(error instanceof Damage)) throw error
    }
  }
  return undefined
}

/** Has the next launch set the database aside, and go on from the backup or else from nothing. */
export function askForRestore(backup: Backup | undefined): void {
  writeFileSync(dataFolder(ASKED), backup ? basename(backup.path) : '', { flush: true })
}

async function restore(name: string): Promise<void> {
  const aside = dataFolder('damaged', String(Date.now()))
  const ready = dataFolder('restoring.db')
  await mkdir(aside, { recursive: true })
  if (name) await copyFile(dataFolder('backups', name), ready)
  for (const file of ['forge.db-wal', 'forge.db-shm', 'forge.db'])
    if (existsSync(dataFolder(file))) await rename(dataFolder(file), join(aside, file))
  if (name) await rename(ready, dataFolder('forge.db'))
  // None of them is any good, and left in place they would make the new database look like a lost one.
  else if (listBackups().length > 0) await rename(dataFolder('backups'), join(aside, 'backups'))
  await rename(dataFolder(ASKED), dataFolder(DONE))
}

/** What comes before the store is opened: a restore that was asked for, and the backup before a migration. */
export async function prepareStore(): Promise<void> {
  if (existsSync(dataFolder(ASKED))) await restore(readFileSync(dataFolder(ASKED), 'utf8'))
  const version = versionOf(dataFolder('forge.db'))
  refuseNewer(version)
  // SQLite would take it for a new database, whose backups would then push out the good ones.
  if (version === 0 && listBackups().length > 0) throw new Damage('it is missing or empty')
  if (version > 0 && version < migrations.length) await backUp('upgrade')
}

/** Does the work, as part of the open transaction, if this database has just been restored. */
export function ifRestored(work: () => void): void {
  if (!existsSync(dataFolder(DONE))) return
  work()
  afterCommit(() => rmSync(dataFolder(DONE)))
}
