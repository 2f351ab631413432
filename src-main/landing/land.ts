import { shortId } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import { AUTHORITY_LABELS } from '#shared/review.ts'
import { type Check, resultOf } from '#shared/verification.ts'
import { offering, openDecisions, withdraw } from '../decisions/decisions.ts'
import { type Scratch, withScratch } from '../environments/scratch.ts'
import { findPlace, type Place, refsOf } from '../environments/worktrees.ts'
import { moveBranch } from '../git/land.ts'
import { commitTree, mergeTrees } from '../git/merge.ts'
import { branchTip, isAncestor, pin, treeOf } from '../git/refs.ts'
import { historyTouches } from '../git/remote.ts'
import { enqueue, type Finish, type Perform } from '../operations/queue.ts'
import { hasHandEdits, isCurrent, recapture, type StoredCandidate } from '../reviews/current.ts'
import { get, update } from '../store/rows.ts'
import type { Landing, Task } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { parentOf } from '../tasks/behaviour.ts'
import { finish } from '../tasks/closing.ts'
import { sendBack } from '../tasks/sendBack.ts'
import { runInScratch } from '../verification/checks.ts'
import { isRed, type Result, resultsOn } from '../verification/results.ts'
import { faultOf } from '../verification/verify.ts'
import { isAuthorised } from './recall.ts'

interface Attempt extends Place {
  landing: Landing
  candidate: StoredCandidate
  scratch: Scratch
  signal: AbortSignal
}

/** A child has landed, so the parent is neither empty nor its candidate, which GitHub may be about to merge. */
function showNewWork({ id, status }: Task): void {
  if (status !== 'review' && !openDecisions(id).some(offering('accept'))) return
  withdraw(id, 'Work has landed on it since', offering('accept'))
  recapture(id)
}

export function afterLanding(task: Task, result: string | null): void {
  const { projectId } = task
  finish(task, result)
  const parent = parentOf(task)
  if (result && parent) showNewWork(parent)
  enqueue('forecast', { projectId }, { look: [] })
  if (get('projects', projectId).settings.spare) enqueue('spare', { projectId }, {})
}

function landed({ task, target, landing }: Attempt, result: string | null): Finish {
  return () => {
    const { by, override } = landing.authority
    const aside = AUTHORITY_LABELS[by] + (override ? ', over failed checks' : '')
    if (result)
      note(task.id, 'landing', `Landed on ${target} as`, { code: shortId(result), aside, tone: 'pass' })
    else note(task.id, 'landing', `${target} already has all of these changes`, { aside, tone: 'pass' })
    update('landings', landing.id, { landedAt: Date.now() })
    afterLanding(task, result)
  }
}

/** The task goes back to work on top of its target, and its next candidate is reviewed. */
function turnedBack({ task }: Attempt, why: string, detail: string): Finish {
  return () => {
    note(task.id, 'landing', why, { detail, tone: 'fail' })
    if (get('tasks', task.id).intent === 'start') enqueue('update', task, { forLanding: true })
  }
}

/** The required checks that have not been shown to pass on the tree. */
function unproven({ task, project, landing, candidate }: Attempt, tree: string): Check[] {
  const results = resultsOn(task.id, tree)
  const inCleanCheckout = results.filter(({ subject }) => subject === 'landing')
  const overridden = landing.authority.override !== null && tree === candidate.tree
  return get('projects', project.id).settings.checks.filter((check) => {
    const state = resultOf(check, results)?.state
    if (!check.required || (overridden && state === 'failed')) return false
    // A pass in the task's worktree may rest on ignored files, so it does not outweigh a clean failure.
    return state !== 'passed' || resultOf(check, inCleanCheckout)?.state === 'failed'
  })
}

/** Runs those checks in a clean checkout of the commit, and gives the ones that failed. */
export async function proveTree(
  attempt: Attempt,
  { commit, tree, base }: Record<'commit' | 'tree' | 'base', string>,
): Promise<Result[]> {
  const { task, project, scratch, signal } = attempt
  const checks = unproven(attempt, tree)
  const on = { projectId: project.id, taskId: task.id, subject: 'landing', commit, base } as const
  const results = checks.length > 0 ? await runInScratch(scratch, checks, on, signal) : []
  const red = results.filter(isRed)
  const voided = results.find(({ state }) => state === 'void')
  if (voided && red.length === 0)
    throw new Problem(`The check ${voided.name} changes files, so it proves nothing. Have git ignore them.`, {
      detail: voided.output,
    })
  return red
}

/** A merge commit brings the branch's history along, which must hold nothing that the review did not show. */
async function parentsFor({ project, candidate, exclude }: Attempt, tip: string): Promise<string[]> {
  if (project.settings.landAs === 'squash' || !(await isAncestor(project.path, candidate.base, tip)))
    return [tip]
  const leak = await historyTouches(project.path, candidate.commit, [tip], exclude)
  return leak ? [tip] : [tip, candidate.commit]
}

/** One try on the target's present tip. Gives `again` if the target moved meanwhile. */
async function tryLanding(attempt: Attempt): Promise<Finish | 'again'> {
  const { task, project, target, candidate, scratch, signal } = attempt
  const repo = project.path
  const tip = await branchTip(repo, target)
  const earlier = get('landings', attempt.landing.id)
  if (earlier.result && (await isAncestor(repo, earlier.result, tip))) return landed(attempt, earlier.result)
  signal.throwIfAborted()
  if (!isCurrent(candidate) || !isAuthorised(earlier)) return
  if (await hasHandEdits(attempt, candidate)) return () => recapture(task.id)

  let { tree } = candidate
  if (tip !== candidate.base) {
    // Merge drivers come from the files that are checked out, so those must be the target's own.
    await scratch.goTo(tip)
    const merged = await mergeTrees(scratch.path, {
      base: candidate.base,
      ours: tip,
      theirs: candidate.commit,
    })
    if (merged.conflicts.length > 0)
      return turnedBack(attempt, `It conflicts with ${target}`, merged.conflicts.join('\n'))
    if (merged.tree === (await treeOf(repo, tip))) return landed(attempt, null)
    tree = merged.tree
  }
  const { message } = earlier
  const result =
    (earlier.tip === tip && earlier.result) ||
    (await commitTree(repo, { tree, parents: await parentsFor(attempt, tip), message }))
  update('landings', earlier.id, { tip, result })
  await pin(repo, refsOf(task, 'landings'), result)

  const ranChecks = unproven(attempt, tree).length > 0
  const red = await proveTree(attempt, { commit: result, tree, base: tip })
  if (red.length > 0) {
    const fault = faultOf(red, tip === candidate.base ? 'a clean checkout' : `the merge with ${target}`)
    return tip === candidate.base
      ? () => sendBack(task.id, fault)
      : turnedBack(attempt, fault.title, fault.output)
  }

  signal.throwIfAborted()
  if (ranChecks && (await hasHandEdits(attempt, candidate))) return () => recapture(task.id)
  const move = await moveBranch({ repo, branch: target, from: tip, to: result })
  if (move.kind === 'blocked') throw new Problem(move.reason, { detail: move.paths.join('\n') || undefined })
  return move.kind === 'moved' ? landed(attempt, result) : 'again'
}

/** Builds the approved candidate on the target's tip, proves that tree, and only then moves the target. */
export const land: Perform<'land'> = async ({ taskId, intent }, signal) => {
  const place = findPlace(taskId)
  if (!place) throw new Problem('The task has no worktree. Start it first.')
  const landing = get('landings', intent.landingId)
  const candidate = get('candidates', landing.candidateId)
  return withScratch(place.project, { signal }, async (scratch) => {
    for (;;) {
      const outcome = await tryLanding({ ...place, landing, candidate, scratch, signal })
      if (outcome !== 'again') return outcome
    }
  })
}
