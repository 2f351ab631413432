import type { transferMethods } from '#shared/contract/transfer.ts'
import type { Handlers } from '../handlers.ts'
import { cancelClone, clone } from '../projects/clone.ts'

export const transferHandlers: Handlers<keyof typeof transferMethods> = {
  'import.preview': async (input, signal) => (await import('./import.ts')).previewImport(input, signal),
  'import.apply': async (input) => (await import('./import.ts')).applyImport(input),
  'export.tasks': async (input) => (await import('./export.ts')).exportPage(input),
  'clone.start': ({ url, parent }, signal) => clone(url, parent, signal),
  'clone.cancel': cancelClone,
}
