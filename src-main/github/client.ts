import type { Octokit } from '@octokit/core'
import type { PaginateInterface } from '@octokit/plugin-paginate-rest'
import { Problem } from '#shared/problem.ts'
import type { Address } from './address.ts'
import { tokenFor } from './token.ts'

/** A client, and the parameters that name its repository. */
export type GitHub = Pick<Octokit, 'request' | 'graphql'> & {
  paginate: PaginateInterface
  at: { owner: string; repo: string }
}

export const PAGED = { per_page: 100 }

const REQUEST_LIMIT_MS = 60_000
/** What GitHub asks for when a rate limit names no time. */
const RATE_LIMIT_WAIT_MS = 60_000
const MAX_REMEMBERED = 200

/** GitHub did not do what was asked. */
export class GitHubProblem extends Problem {
  /** It understood and said no, so nothing happened, and asking again will not help. */
  refused = false
  /** When a rate limit lifts. */
  retryAt = 0
}

interface Failure {
  message: string
  response?: { status: number; headers: Record<string, string | number | undefined> }
}

function explain(host: string, { message, response }: Failure): GitHubProblem {
  const { status = 0, headers = {} } = response ?? {}
  const spent = headers['x-ratelimit-remaining'] === '0'
  if (
    status === 429 ||
    (status === 403 && (spent || headers['retry-after'] || /rate limit/i.test(message)))
  ) {
    const wait = Number(headers['retry-after']) * 1000 || RATE_LIMIT_WAIT_MS
    const retryAt = (spent && Number(headers['x-ratelimit-reset']) * 1000) || Date.now() + wait
    const until = new Date(retryAt).toLocaleTimeString([], { timeStyle: 'short' })
    return Object.assign(new GitHubProblem(`${host} limits Forge's requests until ${until}.`), { retryAt })
  }
  if (!response) return new GitHubProblem(`${host} cannot be reached: ${message}. Check the network.`)
  if (status >= 500) return new GitHubProblem(`${host} failed with status ${status}. Try again later.`)
  const advice: Record<number, string> = {
    401: `${host} does not accept the token. Run gh auth login, or enter a new one in Settings.`,
    403: `The token may not do this on ${host}: ${message}\nGive it access to the repository's contents, pull requests, checks and Actions.`,
    404: `${host} does not have that, or the token may not see it. Check the remote and the token's access.`,
  }
  const refusal = new GitHubProblem(advice[status] ?? `${host} refused: ${message}`)
  return Object.assign(refusal, { refused: true })
}

const remembered = new Map<string, { etag: string; body: string; headers: Headers }>()

/** GitHub does not count a request against the rate limit if it answers that nothing has changed. */
async function fetchChanged(url: string, init: RequestInit & { headers: Headers }): Promise<Response> {
  const known = remembered.get(url)
  if (known) init.headers.set('if-none-match', known.etag)
  const response = await fetch(url, init)
  if (known && response.status === 304)
    return Object.defineProperty(new Response(known.body, { headers: known.headers }), 'url', { value: url })
  const etag = response.headers.get('etag')
  if (response.ok && etag && response.headers.get('content-type')?.includes('json')) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear()
    remembered.set(url, { etag, body: await response.clone().text(), headers: response.headers })
  }
  return response
}

export async function connect({ host, api, owner, repo }: Address, signal?: AbortSignal): Promise<GitHub> {
  const [token, { Octokit: Core }, { paginateRest }] = await Promise.all([
    tokenFor(host),
    import('@octokit/core'),
    import('@octokit/plugin-paginate-rest'),
  ])
  // The check keeps a mistyped token out of the error that a bad header raises.
  if (!token || !/^[!-~]+$/.test(token)) {
    const advice = `Forge has no token for ${host}. Run gh auth login --hostname ${host}, or enter one in Settings.`
    throw Object.assign(new GitHubProblem(advice), { refused: true })
  }
  // Octokit never holds the token, so none of its errors can. fetch drops it on a redirect to another origin.
  const send = (url: string, given: RequestInit): Promise<Response> => {
    const headers = new Headers(given.headers)
    headers.set('x-github-api-version', '2022-11-28')
    if (new URL(url).origin === new URL(api).origin) headers.set('authorization', `Bearer ${token}`)
    const limit = AbortSignal.timeout(REQUEST_LIMIT_MS)
    const init = { ...given, headers, signal: AbortSignal.any(signal ? [signal, limit] : [limit]) }
    return given.method === 'GET' ? fetchChanged(url, init) : fetch(url, init)
  }
  const octokit = new Core({ baseUrl: api, userAgent: 'Forge', request: { fetch: send } })
  octokit.hook.error('request', (error) => {
    throw explain(host, error)
  })
  // GraphQL refuses with status 200.
  octokit.hook.after('request', ({ data }, { url }) => {
    const [error] = (url.endsWith('/graphql') && (data as { errors?: Error[] }).errors) || []
    if (error) throw explain(host, { message: error.message, response: { status: 422, headers: {} } })
  })
  const { request, graphql } = octokit
  return { request, graphql, paginate: paginateRest(octokit).paginate, at: { owner, repo } }
}
