import { remoteUrls } from '../git/remote.ts'

/** Where a repository is, and where its API is if the host is a GitHub. */
export interface Address {
  host: string
  api: string
  owner: string
  repo: string
}

/** github.com and Enterprise Cloud, as against a server of one's own. */
export function isCloud(host: string): boolean {
  return host === 'github.com' || host.endsWith('.ghe.com')
}

/** Null for a path, and for anything else that names no host, owner and repository. */
export function parseAddress(remoteUrl: string): Address | null {
  const url = URL.parse(remoteUrl.replace(/^([^/:]{2,}):(?!\/\/)\/?/, 'ssh://$1/'))
  const [, owner, repo] = /^\/([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/.exec(url?.pathname ?? '') ?? []
  if (!url?.hostname || !owner || !repo) return null
  const named = url.protocol.startsWith('http') ? url.host : url.hostname.toLowerCase()
  const host = named.replace(/^(ssh|www)\.github\.com$/, 'github.com')
  // A token leaves this machine only over TLS.
  const plain = url.protocol === 'http:' && ['127.0.0.1', '[::1]', 'localhost'].includes(url.hostname)
  const api = isCloud(host) ? `https://api.${host}` : `${plain ? 'http' : 'https'}://${host}/api/v3`
  return { host, api, owner, repo }
}

export async function addressOf(repo: string, remote: string): Promise<Address | null> {
  return (await remoteUrls(repo, remote)).map(parseAddress).find(Boolean) ?? null
}
