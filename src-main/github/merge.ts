import { shortId } from '#shared/format.ts'
import { ciAllowsMerge, ciOf } from '#shared/github.ts'
import { Problem } from '#shared/problem.ts'
import type { Intents } from '../operations/kinds.ts'
import type { Finish } from '../operations/queue.ts'
import { commitMessage } from '../reviews/capture.ts'
import { get } from '../store/rows.ts'
import { transaction } from '../store/store.ts'
import { note } from '../tasks/activity.ts'
import { readChecks } from './checks.ts'
import { connect, type GitHub, GitHubProblem } from './client.ts'
import { splitMessage } from './description.ts'
import { recordEnd } from './ending.ts'
import { change, isApproved, pullRequestOf, type PullRequestRecord, requiresCi } from './records.ts'
import { lookAgainSoon } from './watch.ts'

export const PULL = 'GET /repos/{owner}/{repo}/pulls/{pull_number}'

const QUEUE =
  'query ($id: ID!) { node(id: $id) { ... on PullRequest { isMergeQueueEnabled isInMergeQueue } } }'

/** A client, and the parameters that name the pull request. */
export async function reach(
  { repository, number }: PullRequestRecord,
  signal?: AbortSignal,
): Promise<GitHub & { it: GitHub['at'] & { pull_number: number } }> {
  if (!repository || !number) throw new Problem('The task has no pull request.')
  const github = await connect(repository, signal)
  return { ...github, it: { ...github.at, pull_number: number } }
}

export async function readQueue(
  { graphql }: GitHub,
  id: string,
): Promise<{ isMergeQueueEnabled: boolean; isInMergeQueue: boolean }> {
  return (await graphql<{ node: Awaited<ReturnType<typeof readQueue>> }>(QUEUE, { id })).node
}

async function mutate({ graphql }: GitHub, name: string, input: object): Promise<void> {
  const type = `${name.charAt(0).toUpperCase()}${name.slice(1)}Input`
  await graphql(`mutation ($input: ${type}!) { ${name}(input: $input) { clientMutationId } }`, { input })
}

/** Makes sure that GitHub will not merge by itself, whoever asked it to. */
export async function holdMerge(pull: PullRequestRecord, signal?: AbortSignal): Promise<void> {
  const github = await reach(pull, signal)
  const { data } = await github.request(PULL, github.it)
  if (data.state !== 'open') {
    lookAgainSoon(pull.taskId)
    throw new Problem(`Pull request #${pull.number} has just been ${data.merged ? 'merged' : 'closed'}.`)
  }
  const { isInMergeQueue } = await readQueue(github, data.node_id)
  if (data.auto_merge) await mutate(github, 'disablePullRequestAutoMerge', { pullRequestId: data.node_id })
  if (isInMergeQueue) await mutate(github, 'dequeuePullRequest', { id: data.node_id })
  if (!data.auto_merge && !isInMergeQueue) return
  transaction(() => {
    change(pull, { merging: 'held' })
    note(pull.taskId, 'landing', isInMergeQueue ? 'Left the merge queue' : 'Turned auto-merge off')
  })
}

/** Asks GitHub to merge the approved commit and no other: now, by its queue, or once its rules are met. */
export async function mergePullRequest(
  taskId: number,
  landingId: number,
  { auto, override }: NonNullable<Intents['land']['merge']>,
  signal: AbortSignal,
): Promise<Finish> {
  const task = get('tasks', taskId)
  const pull = pullRequestOf(taskId)
  if (pull?.state !== 'open' || pull.landingId !== landingId || !isApproved(pull)) return
  const { authority } = get('landings', landingId)
  // From here on a failure is the person's to deal with, and no later look asks again.
  if (pull.merging === null) change(pull, { merging: 'held' })
  const github = await reach(pull, signal)
  const { data } = await github.request(PULL, github.it)
  if (data.state !== 'open') return recordEnd(pull, data, signal)
  if (data.base.ref !== task.targetBranch)
    throw new Problem(
      `Pull request #${pull.number} now targets ${data.base.ref}. Change it back to ${task.targetBranch}, or merge it on GitHub.`,
    )
  const ci = ciOf(await readChecks(github, pull.pushed))
  const needsGreen = authority.by !== 'person' || (requiresCi(task) && !override)
  if (needsGreen && !ciAllowsMerge(ci, auto))
    throw new Problem(`CI is not green on ${shortId(pull.pushed)}. Wait for it, then retry.`)

  const { title, rest } = splitMessage(commitMessage(task))
  const headline = `${title} (#${pull.number})`
  const method = get('projects', task.projectId).settings.landAs
  const named = { pullRequestId: data.node_id, expectedHeadOid: pull.pushed }
  const directly = (await readQueue(github, data.node_id)).isMergeQueueEnabled ? 'queue' : 'now'
  const merging = auto ? 'auto' : directly
  // Recorded first, so that a merge whose answer gets lost is still known as Forge's.
  change(pull, { merging })
  try {
    if (merging === 'now') {
      const commit = { sha: pull.pushed, merge_method: method, commit_title: headline, commit_message: rest }
      await github.request('PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge', { ...github.it, ...commit })
    } else if (merging === 'queue') await mutate(github, 'enqueuePullRequest', named)
    else {
      const commit = { mergeMethod: method.toUpperCase(), commitHeadline: headline, commitBody: rest }
      await mutate(github, 'enablePullRequestAutoMerge', { ...named, ...commit })
    }
  } catch (error) {
    if (error instanceof GitHubProblem && error.refused) change(pull, { merging: 'held' })
    throw error
  } finally {
    lookAgainSoon(taskId)
  }
  const after = merging === 'now' && (await github.request(PULL, github.it)).data
  if (after && after.merged) return recordEnd(get('pullRequests', pull.id), after, signal)
  const asked = {
    now: 'Asked GitHub to merge',
    queue: 'Joined the merge queue with',
    auto: 'Turned auto-merge on for',
  }
  return () => note(taskId, 'landing', asked[merging], { code: shortId(pull.pushed) })
}
