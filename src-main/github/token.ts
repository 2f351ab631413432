import { homedir } from 'node:os'
import { conceal } from '../diagnostics/redaction.ts'
import { loginEnvironment } from '../processes/environment.ts'
import { appSettings } from '../projects/settings.ts'
import { readSecret } from '../secrets.ts'
import { isCloud } from './address.ts'

/** gh may wait for a keychain to be unlocked. */
const GH_LIMIT_MS = 15_000

/** The token that belongs to this host: from Settings, the environment or gh, in that order. */
export async function tokenFor(host: string): Promise<string | null> {
  const saved = appSettings().githubHost === host && (await readSecret('github'))
  if (saved) return saved
  const { GH_TOKEN, GITHUB_TOKEN, GH_ENTERPRISE_TOKEN, GITHUB_ENTERPRISE_TOKEN, ...env } =
    await loginEnvironment()
  const exported = isCloud(host) ? GH_TOKEN || GITHUB_TOKEN : GH_ENTERPRISE_TOKEN || GITHUB_ENTERPRISE_TOKEN
  // A variable names no host, and a remote can be anybody's server. gh is run without them for that reason.
  if (exported && (host === 'github.com' || host === env['GH_HOST']?.toLowerCase())) return exported
  const { execa } = await import('execa')
  const { stdout, failed } = await execa('gh', ['auth', 'token', `--hostname=${host}`], {
    cwd: homedir(),
    env,
    extendEnv: false,
    stdin: 'ignore',
    timeout: GH_LIMIT_MS,
    reject: false,
  })
  return (!failed && conceal(stdout.trim())) || null
}

/** Forge probes no server. One counts as GitHub Enterprise once the person has a token for it. */
export async function isGitHub(host: string): Promise<boolean> {
  return isCloud(host) || (await tokenFor(host)) !== null
}
