import { Problem } from '#shared/problem.ts'
import type { Project } from '#shared/project.ts'
import { addressOf } from './address.ts'
import { connect, PAGED } from './client.ts'

interface Issue {
  number: number
  title: string
  body: string
  url: string
  labels: string[]
}

/** The open issues of the project's remote, oldest first. GitHub counts pull requests among them; this does not. */
export async function listOpenIssues({ path, settings }: Project, signal?: AbortSignal): Promise<Issue[]> {
  const address = await addressOf(path, settings.remote)
  if (!address)
    throw new Problem(
      `The remote ${settings.remote} is not on GitHub. Choose one that is under Remote in the project's settings, or import the issues from a file.`,
    )
  const { paginate, at } = await connect(address, signal)
  const issues = await paginate('GET /repos/{owner}/{repo}/issues', {
    ...at,
    ...PAGED,
    state: 'open',
    direction: 'asc',
  })
  return issues
    .filter((issue) => !issue.pull_request)
    .map(({ number, title, body, html_url: url, labels }) => ({
      number,
      title,
      body: body ?? '',
      url,
      labels: labels.flatMap((label) => (typeof label === 'string' ? label : (label.name ?? []))),
    }))
}
