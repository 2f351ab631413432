import { shell, type WebContents } from 'electron'

function openOutside(url: string): void {
  if (/^https?:$/.test(URL.parse(url)?.protocol ?? '')) void shell.openExternal(url)
}

/** Keeps a renderer on its own page, with no permission but to write to the clipboard. */
export function confine(contents: WebContents): void {
  contents.on('will-navigate', (event) => {
    if (event.url === contents.getURL()) return
    event.preventDefault()
    openOutside(event.url)
  })
  contents.setWindowOpenHandler(({ url }) => {
    openOutside(url)
    return { action: 'deny' }
  })
  const allowed = (permission: string): boolean => permission === 'clipboard-sanitized-write'
  contents.session.setPermissionCheckHandler((_contents, permission) => allowed(permission))
  contents.session.setPermissionRequestHandler((_contents, permission, reply) => reply(allowed(permission)))
  // With any language set, Chromium downloads its dictionary from Google.
  contents.session.setSpellCheckerLanguages([])
}
