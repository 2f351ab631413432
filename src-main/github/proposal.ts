import type { LandingProposal } from '#shared/github.ts'
import { addressOf } from './address.ts'
import { readChecks } from './checks.ts'
import { connect } from './client.ts'
import { isGitHub } from './token.ts'

/** How work on the branch should land, going by the remote and what GitHub says of the branch. */
export async function propose(
  path: string,
  remote: string,
  branch: string,
  signal: AbortSignal,
): Promise<LandingProposal> {
  const local = { landing: 'local', requireCi: true } as const
  const address = await addressOf(path, remote)
  if (!address || !(await isGitHub(address.host))) {
    const reason = `Forge does not know ${address?.host ?? remote} as a GitHub, so it can push there but opens no pull request. For GitHub Enterprise, enter a token in Settings.`
    return { ...local, reason }
  }
  const github = await connect(address, signal)
  const { request, at } = github
  const { data: repository } = await request('GET /repos/{owner}/{repo}', at)
  if (repository.permissions?.push === false)
    return { ...local, reason: `You may not push to ${at.owner}/${at.repo}.` }
  const { data } = await request('GET /repos/{owner}/{repo}/branches/{branch}', { ...at, branch })
  const required = data.protection.required_status_checks?.contexts ?? []
  const requireCi = required.length > 0 || (await readChecks(github, data.commit.sha)).length > 0
  const where = `on ${address.host}, and ${requireCi ? 'has' : 'has no'} CI`
  return data.protected
    ? { landing: 'pull_request', requireCi, reason: `${branch} is protected ${where}.` }
    : { landing: 'local', requireCi, reason: `${branch} is not protected ${where}.` }
}
