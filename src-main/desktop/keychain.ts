import { safeStorage } from 'electron'

/** The synchronous calls throw where there is no keychain. */
export const keychain = {
  encrypt: (text: string): Buffer => safeStorage.encryptString(text),
  decrypt: (sealed: Buffer): string => safeStorage.decryptString(sealed),
}
