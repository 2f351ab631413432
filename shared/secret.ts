/** All that the window is told of a secret. */
export type SecretState = { kept: 'nowhere' | 'keychain' } | { kept: 'variable'; variable: string }
