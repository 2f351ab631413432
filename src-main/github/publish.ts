import { paragraphs } from '#shared/documents.ts'
import { Problem } from '#shared/problem.ts'
import { withScratch } from '../environments/scratch.ts'
import { type Place, placeOf } from '../environments/worktrees.ts'
import { isAncestor } from '../git/refs.ts'
import { land, proveTree } from '../landing/land.ts'
import { isAuthorised } from '../landing/recall.ts'
import { squashedParent } from '../landing/transplant.ts'
import { enqueue, type Perform } from '../operations/queue.ts'
import { hasHandEdits, isCurrent, recapture, type StoredCandidate } from '../reviews/current.ts'
import { get, ofTask } from '../store/rows.ts'
import { all, transaction } from '../store/store.ts'
import type { Landing } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { sendBack } from '../tasks/sendBack.ts'
import { latestResults, resultsOn } from '../verification/results.ts'
import { faultOf } from '../verification/verify.ts'
import { type Address, addressOf } from './address.ts'
import { connect, GitHubProblem } from './client.ts'
import { fillTemplate, readTemplate, splitMessage } from './description.ts'
import { withFixPushed } from './fixes.ts'
import { mergePullRequest } from './merge.ts'
import { pushCandidate } from './push.ts'
import { change, landsOnRemote, type PullRequestRecord, routeOf } from './records.ts'
import { fetchTarget, targetTip } from './target.ts'
import { isGitHub } from './token.ts'
import { lookAgainSoon } from './watch.ts'

async function describe(
  { task, project }: Place,
  { candidateId, message }: Landing,
): Promise<{ title: string; body: string }> {
  const { base, tree } = get('candidates', candidateId)
  const { title, rest } = splitMessage(message)
  const criteria = all(ofTask('criteria', task.id).orderBy('id')).map(({ text }) => `- ${text}`)
  const results = latestResults(project.settings.checks, resultsOn(task.id, tree))
  const summary = paragraphs(rest || task.goal, criteria.join('\n'))
  const tests = results.map(({ name, state }) => `- Local check ${name}: ${state}`).join('\n')
  return { title, body: fillTemplate(await readTemplate(project.path, base), summary, tests) }
}

/** Opens the pull request, unless an earlier attempt did. */
async function open(
  place: Place,
  pull: PullRequestRecord,
  repository: Address,
  landing: Landing,
  signal: AbortSignal,
): Promise<void> {
  const { request, at } = await connect(repository, signal)
  const head = `${at.owner}:${pull.branch}`
  const { data: earlier } = await request('GET /repos/{owner}/{repo}/pulls', { ...at, head, state: 'all' })
  // One whose answer got lost may since have been merged or closed.
  const isLost = ({ number }: { number: number }): boolean =>
    pull.state === 'opening' && number > (pull.number ?? 0)
  let found: { number: number; html_url: string } | undefined =
    earlier.find(({ state }) => state === 'open') ??
    earlier.find((each) => isLost(each) && each.head.sha === pull.pushed)
  if (!found) {
    const wanted = { ...at, ...(await describe(place, landing)), head: pull.branch, base: place.target }
    change(pull, { state: 'opening' })
    const created = await request('POST /repos/{owner}/{repo}/pulls', wanted).catch((error: unknown) => {
      if (error instanceof GitHubProblem && error.refused) change(pull, { state: pull.state })
      throw error
    })
    found = created.data
  }
  const { number, html_url: url } = found
  transaction(() => {
    change(pull, { state: 'open', repository, number, url, trouble: null })
    note(pull.taskId, 'landing', `Opened pull request #${number}`)
  })
}

/** Where the pull request goes. Null for a remote that is no GitHub, which gets the push alone. */
async function repositoryFor({ project }: Place, remote: string): Promise<Address | null> {
  const address = await addressOf(project.path, remote)
  return address && (project.settings.landing === 'pull_request' || (await isGitHub(address.host)))
    ? address
    : null
}

/** A pull request shows all that its base lacks, which must be no more than the review showed. */
async function requireBaseOnRemote(
  { project, target }: Place,
  { base }: StoredCandidate,
  tip: string,
): Promise<void> {
  if (await isAncestor(project.path, base, tip)) return
  throw new Problem(
    `This task started from commits that ${project.settings.remote}/${target} does not have, and its review did not show them. Push ${target} and retry, or start a new task from this one's branch.`,
  )
}

/** Takes an approved candidate along its route: onto the local target, to the remote, or both. */
export const landByRoute: Perform<'land'> = async (operation, signal) => {
  const { taskId, intent } = operation
  if (intent.merge) return mergePullRequest(taskId, intent.landingId, intent.merge, signal)
  const route = routeOf(get('tasks', taskId))
  const landing = get('landings', intent.landingId)
  // A local landing that has begun must find out whether it happened.
  if (route === 'local' || (route === 'local_and_push' && landing.result)) return land(operation, signal)
  const place = placeOf(taskId)
  const { task, project } = place
  const candidate = get('candidates', landing.candidateId)
  if (!isCurrent(candidate) || !isAuthorised(landing)) return
  if (landsOnRemote(route)) {
    await fetchTarget(project, task, signal)
    const tip = await targetTip(project, task)
    if (await squashedParent(place, tip)) return () => enqueue('update', task, { forLanding: true })
    await requireBaseOnRemote(place, candidate, tip)
  }
  const red = await withScratch(project, { signal }, (scratch) =>
    proveTree({ ...place, landing, candidate, scratch, signal }, candidate),
  )
  if (red.length > 0) return () => sendBack(taskId, faultOf(red, 'a clean checkout'))
  if (await hasHandEdits(place, candidate)) return () => recapture(taskId)

  const pull = await pushCandidate(place, candidate, signal)
  if (!pull) return () => enqueue('pull', task, {})
  if (route === 'local_and_push') return land(operation, signal)
  const repository =
    route === 'pull_request' && pull.state !== 'open' && (await repositoryFor(place, pull.remote))
  if (repository) await open(place, pull, repository, landing, signal)
  return () => {
    const alone = !repository && pull.state !== 'open'
    change(pull, {
      landingId: isAuthorised(landing) ? landing.id : null,
      fixes: withFixPushed(pull),
      ...(alone && { state: 'pushed', number: null, url: null }),
    })
    lookAgainSoon(taskId)
  }
}
