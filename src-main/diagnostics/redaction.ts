import { redact } from '../agents/log.ts'
import { loginEnvironment } from '../processes/environment.ts'

export const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL/i
/** Shorter values are switches such as `1` or `true`, and hiding them would garble a log. */
export const SHORTEST_SECRET = 8

/** Secrets that Forge may never have been told of. */
const SHAPES = [
  /\b(gh[pousr]_|github_pat_|sk-|AIza|xox[a-z]-)[\w-]{16,}/g,
  /(?<=:\/\/)[^\s/]+(?=@)/g,
  /(?<=\b(Bearer|Basic|token) )[\w.+/=-]{16,}/gi,
  /(?<=(key|token|secret|password)['"]?(=|: ?)['"]?)[^\s&'"]{8,}/gi,
  // A Run's credential.
  /\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b/g,
]

const used = new Set<string>()

/** Keeps a secret that Forge is about to use out of its log and its report. */
export function conceal(secret: string): string {
  used.add(secret)
  return secret
}

export async function withoutSecrets(text: string): Promise<string> {
  const named = Object.entries(await loginEnvironment()).flatMap(([name, value]) =>
    SECRET_NAME.test(name) ? value : [],
  )
  const secrets = [...named, ...used].filter(({ length }) => length >= SHORTEST_SECRET)
  return SHAPES.reduce((result, shape) => result.replace(shape, '[redacted]'), redact(text, secrets))
}
