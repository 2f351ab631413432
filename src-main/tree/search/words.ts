/** Scripts that put no space between words, or that join particles to them. */
const UNSPACED =
  /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]+/gu
const WORD = /[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu
const HUMP = /(?<=[\p{Ll}\p{N}])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu

const STOP_WORDS = new Set(
  `a about after all an and any are as at be been before but by can could did do does for from get had has have
  how i if in into is it its me my no not of on or our s should so some t than that the their them then there these
  they this to up us was we were what when where which who why will with would you your`.split(/\s+/),
)

/** The built-in model ignores what comes after about this many characters, and still spends time on it. */
const MAX_EMBEDDED_CHARS = 900

/** Abbreviations of the software trade. The built-in model knows few of them. */
const ABBREVIATIONS = new Map(
  `2fa two-factor authentication, a11y accessibility, acl access control permissions, admin administrator,
  ai artificial intelligence, api programming interface, auth authentication login, authn authentication login,
  authz authorization permissions, cd continuous deployment, cdn content delivery network,
  ci continuous integration, cli command line, cms content management, config configuration settings,
  crm customer relationship management, cron scheduled job, crud create read update delete, csv spreadsheet file,
  db database, deps dependencies, dm direct message, docs documentation, e2e end-to-end test, env environment,
  etl data pipeline, faq frequently asked questions, fts full-text search, gdpr data privacy law, geo location,
  gps location, gui user interface, i18n internationalization translation language, img image,
  infra infrastructure, jwt authentication token, kpi performance metric, l10n localization translation language,
  llm language model, mfa multi-factor authentication, ml machine learning, msg message, nav navigation,
  notif notification, oauth third-party login authorization, ocr text recognition, oidc single sign-on login,
  otp one-time password, perf performance speed, pii personal data, prefs preferences settings, pwd password,
  qa quality testing, rbac role access permissions, repo repository, saml single sign-on login, sdk developer kit,
  seo search engine optimization, signin sign in login, signout sign out logout, signup sign up registration,
  sku product code, sla service level agreement, sms text message, sql database query, ssl encryption certificate,
  sso single sign-on login, stats statistics, sync synchronization, tls encryption certificate,
  totp one-time password, tz time zone, ui user interface, url link address, ux user experience,
  vat sales tax, ws websocket`
    .split(/,\s+/)
    .map((item) => [item.slice(0, item.indexOf(' ')), item.slice(item.indexOf(' ') + 1)]),
)

export function folded(text: string): string {
  return text.normalize('NFKC').toLowerCase()
}

function pairsOf(run: string): string[] {
  const characters = Array.from(run)
  return characters.slice(1).map((character, at) => characters[at] + character)
}

/** `verifyPassword` counts whole and in its parts. Unspaced text is cut up by `cut`. */
function wordsOf(text: string, cut: (run: string) => string[]): string[] {
  const spaced = text.normalize('NFKC').replace(UNSPACED, (run) => ` ${cut(run).join(' ')} `)
  return (spaced.match(WORD) ?? []).flatMap((word) => {
    const parts = word.split(HUMP)
    return parts.length > 1 ? [word, ...parts] : parts
  })
}

export function indexedWords(texts: string[]): string {
  return wordsOf(texts.join(' '), (run) => [...Array.from(run), ...pairsOf(run)]).join(' ')
}

/** Stop words count only in a query that has no others. */
export function queryWords(query: string): string[] {
  const words = [...new Set(wordsOf(query, (run) => (run.length > 1 ? pairsOf(run) : [run])).map(folded))]
  const telling = words.filter((word) => !STOP_WORDS.has(word))
  return telling.length > 0 ? telling : words
}

export function spelledOut(text: string): string {
  return text.replace(WORD, (word) => (ABBREVIATIONS.has(word) ? `${word} ${ABBREVIATIONS.get(word)}` : word))
}

/** The text as it is embedded. */
export function meaningOf(text: string): string {
  return spelledOut(folded(text.slice(0, MAX_EMBEDDED_CHARS).replace(HUMP, ' ')))
    .toWellFormed()
    .trim()
}

/** Every spelling that is one slip of the finger away. */
export function nearSpellings(word: string): string[] {
  return Array.from(word).flatMap((letter, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at + 1)]
    const typed = Array.from('abcdefghijklmnopqrstuvwxyz').flatMap((other) => [other, letter + other])
    return [
      before + after.charAt(0) + letter + after.slice(1),
      ...['', ...typed].map((middle) => before + middle + after),
    ]
  })
}
