import { Problem } from '#shared/problem.ts'
import type { SecretState } from '#shared/secret.ts'
import { conceal } from './diagnostics/redaction.ts'
import { loginEnvironment } from './processes/environment.ts'
import { db, first, run } from './store/store.ts'

type SecretName = 'embedding' | 'github'

/** Holds either the name of a variable or the encrypted text. */
export interface SecretRecord {
  name: SecretName
  variable: string | null
  sealed: Buffer | null
}

/** Both throw where the system has no keychain. */
interface Keychain {
  encrypt(text: string): Buffer
  decrypt(sealed: Buffer): string
}

function noKeychain(): never {
  throw new Error('No keychain was given.')
}

let keychain: Keychain = { encrypt: noKeychain, decrypt: noKeychain }

export function setKeychain(given: Keychain): void {
  keychain = given
}

function recordOf(name: SecretName): SecretRecord | undefined {
  return first(db.selectFrom('secrets').selectAll().where('name', '=', name))
}

function seal(text: string): Buffer {
  try {
    return keychain.encrypt(text)
  } catch {
    throw new Problem(
      'This system has no keychain, so Forge will not store a secret. Export it in your shell profile, and enter the name of its variable here, such as $MY_KEY.',
    )
  }
}

/** Keeps what was typed: a secret, or `$VARIABLE` for one in the login environment. Empty text removes it. */
export function saveSecret(name: SecretName, typed: string): void {
  const text = typed.trim()
  if (!text) return void run(db.deleteFrom('secrets').where('name', '=', name))
  const variable = /^\$([A-Za-z_]\w*)$/.exec(text)?.[1] ?? null
  run(db.replaceInto('secrets').values({ name, variable, sealed: variable ? null : seal(text) }))
}

export function secretState(name: SecretName): SecretState {
  const record = recordOf(name)
  if (!record) return { kept: 'nowhere' }
  return record.variable ? { kept: 'variable', variable: record.variable } : { kept: 'keychain' }
}

/** The secret itself, or null if none was saved. It must reach neither the window nor a log. */
export async function readSecret(name: SecretName): Promise<string | null> {
  const { variable, sealed } = recordOf(name) ?? {}
  if (variable) {
    const value = (await loginEnvironment())[variable]
    if (value) return conceal(value)
    throw new Problem(`$${variable} is not set. Export it in your shell profile, then restart Forge.`)
  }
  try {
    return sealed ? conceal(keychain.decrypt(sealed)) : null
  } catch {
    throw new Problem(
      'The saved secret cannot be decrypted. Unlock the keychain, or enter it again in Settings.',
    )
  }
}
