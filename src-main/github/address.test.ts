import { expect, test } from 'vitest'
import { parseAddress } from './address.ts'

test.each([
  ['git@github.com:acme/shop.git', 'https://api.github.com'],
  ['https://user:secret@GitHub.com/acme/shop/', 'https://api.github.com'],
  ['ssh://git@ssh.github.com:443/acme/shop.git', 'https://api.github.com'],
  ['acme@acme.ghe.com:acme/shop.git', 'https://api.acme.ghe.com'],
  ['ssh://git@git.example:2222/acme/shop', 'https://git.example/api/v3'],
  ['http://git.example:8443/acme/shop.git', 'https://git.example:8443/api/v3'],
  ['https://github.com.example/acme/shop', 'https://github.com.example/api/v3'],
])('%s has its API at %s', (url, api) => {
  expect(parseAddress(url)).toMatchObject({ api, owner: 'acme', repo: 'shop' })
})

test.each(['/acme/shop.git', '../shop', 'C:/acme/shop', 'file:///acme/shop', 'https://git.example/a/b/c'])(
  '%s is on no GitHub',
  (url) => expect(parseAddress(url)).toBeNull(),
)
