import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** The Workspace: the folder of the database, worktrees, attachments, logs and socket. */
export function dataFolder(...parts: string[]): string {
  return resolve(process.env['FORGE_HOME'] || join(homedir(), '.forge'), ...parts)
}
