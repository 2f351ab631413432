import type { MethodName } from '#shared/contract/index.ts'
import { shortId } from '#shared/format.ts'
import { ciAllowsMerge, ciOf } from '#shared/github.ts'
import { Problem } from '#shared/problem.ts'
import { listRemotes } from '../git/remote.ts'
import type { Handlers } from '../handlers.ts'
import { enqueue } from '../operations/queue.ts'
import { appSettings, changeAppSettings } from '../projects/settings.ts'
import { lookForEdits, underReview } from '../reviews/current.ts'
import { saveSecret, secretState } from '../secrets.ts'
import { get, update } from '../store/rows.ts'
import { transaction } from '../store/store.ts'
import { note } from '../tasks/activity.ts'
import { allow } from '../tasks/facts.ts'
import { addressOf } from './address.ts'
import { readComments, sendComments } from './comments.ts'
import { recordClose, recordMerge } from './ending.ts'
import { holdMerge, reach } from './merge.ts'
import { propose } from './proposal.ts'
import { isApproved, pullRequestOf, type PullRequestRecord, requiresCi } from './records.ts'
import { lookNow } from './watch.ts'

function openPullRequest(taskId: number): PullRequestRecord {
  const pull = pullRequestOf(taskId)
  if (pull?.state !== 'open') throw new Problem('The task has no open pull request.')
  return pull
}

function askForMerge(taskId: number, commit: string, auto: boolean, reason: string | undefined): void {
  underReview(taskId, commit)
  const task = allow(taskId, 'review')
  const pull = openPullRequest(taskId)
  if (!pull.landingId || !isApproved(pull)) throw new Problem(`Approve ${shortId(commit)} first.`)
  const unproven = requiresCi(task) && !ciAllowsMerge(ciOf(pull.checks), auto)
  if (unproven && !reason)
    throw new Problem('CI is not green on this revision. To merge it anyway, give a reason.')
  const override = unproven ? (reason ?? null) : get('landings', pull.landingId).authority.override
  // Whoever approved it, the merge is now on the person's word.
  update('landings', pull.landingId, { authority: { by: 'person', override } })
  if (unproven)
    note(taskId, 'review', 'You overrode CI for', { code: shortId(commit), detail: reason, tone: 'warn' })
  enqueue('land', task, { landingId: pull.landingId, merge: { auto, override: unproven } })
}

export const githubHandlers: Handlers<Extract<MethodName, `github.${string}`>> = {
  async 'github.remotes'({ path }) {
    const described = (await listRemotes(path)).map(async (name) => ({
      name,
      host: (await addressOf(path, name))?.host ?? null,
    }))
    return Promise.all(described)
  },
  'github.propose': ({ path, remote, branch }, signal) => propose(path, remote, branch, signal),
  'github.token': () => ({ ...secretState('github'), host: appSettings().githubHost }),
  'github.setToken'({ host, token }) {
    saveSecret('github', token)
    changeAppSettings({ githubHost: host })
  },

  'github.refresh': ({ taskId }) => lookNow(taskId),
  async 'github.merge'({ taskId, commit, auto, override }) {
    if (await lookForEdits(taskId))
      throw new Problem('The files were edited after this revision. Review the new one when it is ready.')
    transaction(() => askForMerge(taskId, commit, auto, override))
  },
  'github.holdMerge': ({ taskId }, signal) => holdMerge(openPullRequest(taskId), signal),
  async 'github.close'({ taskId }, signal) {
    const pull = openPullRequest(taskId)
    const { request, it } = await reach(pull, signal)
    const { data } = await request('PATCH /repos/{owner}/{repo}/pulls/{pull_number}', {
      ...it,
      state: 'closed',
    })
    if (data.merged) return lookNow(taskId)
    transaction(() => recordClose(pull, 'person'))
  },
  async 'github.markMerged'({ taskId }) {
    // A look may find the commit, which is worth more than the person's word.
    await Promise.allSettled([lookNow(taskId)])
    const pull = pullRequestOf(taskId)
    if (pull?.state === 'merged') return
    if (pull?.state !== 'pushed' || !isApproved(pull))
      throw new Problem('The task has no pushed branch that waits to be merged.')
    transaction(() => recordMerge(pull, pull.pushed, null))
  },
  async 'github.comments'({ taskId }, signal) {
    const pull = openPullRequest(taskId)
    const comments = await readComments(pull, signal)
    return comments.map((comment) => ({ ...comment, sent: pull.sentComments.includes(comment.id) }))
  },
  'github.sendComments': ({ taskId, comments }) => sendComments(openPullRequest(taskId), comments),
}
