import { readdir } from 'node:fs/promises'
import { arch, release, type } from 'node:os'
import { basename } from 'node:path'
import { sql } from 'kysely'
import type { Diagnostics, diagnosticsMethods } from '#shared/contract/diagnostics.ts'
import { migrations } from '../../migrations/index.ts'
import manifest from '../../package.json' with { type: 'json' }
import { git } from '../git/run.ts'
import type { Handlers } from '../handlers.ts'
import { backUp, backupFailure, listBackups } from '../store/backups.ts'
import { all, db, one } from '../store/store.ts'
import { dataFolder } from '../workspace.ts'
import { listOperations } from './operations.ts'

async function unknownFolders(): Promise<string[]> {
  const names = await readdir(dataFolder('worktrees')).catch(() => [])
  const known = new Set(all(db.selectFrom('worktrees').select('path')).map(({ path }) => basename(path)))
  return names
    .filter((name) => !known.has(name) && !name.startsWith('.'))
    .map((name) => dataFolder('worktrees', name))
}

async function diagnose(): Promise<Diagnostics> {
  const gitVersion = await git(dataFolder(), 'version').catch(() => 'not found')
  return {
    versions: {
      Forge: manifest.version,
      'Database format': String(migrations.length),
      Electron: process.versions['electron'] ?? 'none',
      Node: process.versions.node,
      SQLite: one(db.selectNoFrom(sql<string>`sqlite_version()`.as('version'))).version,
      Git: gitVersion.replace('git version ', ''),
      System: `${type()} ${release()} ${arch()}`,
    },
    dataFolder: dataFolder(),
    backups: listBackups(),
    backupFailure: backupFailure(),
    unknownFolders: await unknownFolders(),
  }
}

export const diagnosticsHandlers: Handlers<keyof typeof diagnosticsMethods> = {
  'diagnostics.get': diagnose,
  'diagnostics.operations': listOperations,
  'diagnostics.backUp': () => backUp('manual'),
  'diagnostics.report': async () => (await import('./report.ts')).reportOn(await diagnose()),
}
