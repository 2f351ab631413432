import { dataFolder } from '../workspace.ts'

/** Writes to stderr and to `logs/forge.log`, which electron-log rotates at 1 MiB. */
export function logError(error: unknown): void {
  void import('electron-log/node').then(({ default: log }) => {
    log.transports.file.resolvePathFn = () => dataFolder('logs', 'forge.log')
    log.error(error)
  })
}
