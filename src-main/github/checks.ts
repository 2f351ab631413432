import { stripVTControlCharacters } from 'node:util'
import type { CiCheck } from '#shared/github.ts'
import { messageOf } from '#shared/problem.ts'
import { type GitHub, GitHubProblem, PAGED } from './client.ts'

/** For all the failed jobs of one commit together. */
const LOG_CHARS = 50_000
/** Enough of a log's end to reach back past the cleanup steps to the failure. */
const LOG_TAIL_CHARS = 1_000_000
const SUMMARY_CHARS = 4000

/** Whatever is not listed did not pass. */
const STATES: Record<string, CiCheck['state']> = {
  pending: 'pending',
  success: 'passed',
  neutral: 'skipped',
  skipped: 'skipped',
  failure: 'failed',
  error: 'failed',
  timed_out: 'failed',
}

/** The check runs and the statuses of exactly this commit. */
export async function readChecks({ paginate, at }: GitHub, ref: string): Promise<CiCheck[]> {
  const runs = await paginate('GET /repos/{owner}/{repo}/commits/{ref}/check-runs', { ...at, ...PAGED, ref })
  const statuses = await paginate('GET /repos/{owner}/{repo}/commits/{ref}/statuses', {
    ...at,
    ...PAGED,
    ref,
  })
  // Statuses come newest first, with every earlier one of the same context.
  const latest = new Map(statuses.toReversed().map((status) => [status.context, status]))
  return [
    ...runs.map(({ id, name, status, conclusion, html_url: url, app, output }) => ({
      name,
      state: status === 'completed' ? (STATES[conclusion ?? ''] ?? 'stopped') : 'pending',
      url,
      jobId: app?.slug === 'github-actions' ? Number(id) : null,
      summary: [output.title, output.summary, output.text].filter(Boolean).join('\n').slice(0, SUMMARY_CHARS),
    })),
    ...latest.values().map(({ context: name, state, target_url: url, description }) => ({
      name,
      state: STATES[state] ?? 'stopped',
      url,
      jobId: null,
      summary: description ?? '',
    })),
  ]
}

/** The log up to its last error, without colours and timestamps. */
async function readLog({ request, at }: GitHub, jobId: number): Promise<string> {
  const { data } = await request('GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs', {
    ...at,
    job_id: jobId,
    request: { parseSuccessResponseBody: false },
  })
  let tail = ''
  for await (const text of (data as ReadableStream<Uint8Array>).pipeThrough(new TextDecoderStream()))
    tail = (tail + text).slice(-LOG_TAIL_CHARS)
  const lines = stripVTControlCharacters(tail).replaceAll('\0', '').split('\n')
  const end = lines.findLastIndex((line) => line.includes('##[error]')) + 1 || lines.length
  return lines
    .slice(0, end)
    .join('\n')
    .replaceAll(/^\d{4}-\S+Z /gm, '')
}

/** What the failed checks printed, each with an equal share of the room. */
export async function failureLogs(github: GitHub, failed: CiCheck[]): Promise<string> {
  const parts: string[] = []
  for (const { name, jobId, summary } of failed) {
    const log = jobId
      ? await readLog(github, jobId).catch((error: unknown) => {
          if (!(error instanceof GitHubProblem && error.refused)) throw error
          return `${summary}\nThe log could not be read. ${messageOf(error)}`
        })
      : summary
    parts.push(`--- ${name}\n${log.trim().slice(-LOG_CHARS / failed.length)}`)
  }
  return parts.join('\n\n')
}
