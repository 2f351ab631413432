import { Problem } from '#shared/problem.ts'
import type { ReviewSheet } from '#shared/review.ts'
import { isStructured, shortNameOf } from '../agents/instances.ts'
import type { Handlers } from '../handlers.ts'
import { lookAtTargets, lookSoon } from '../landing/lookSoon.ts'
import { activeOperations, cancel, enqueue } from '../operations/queue.ts'
import { touch } from '../store/feed.ts'
import { find, get, latest, ofTask, update } from '../store/rows.ts'
import { all, first, transaction } from '../store/store.ts'
import { lastVerdict } from '../tasks/card.ts'
import { latestResults, proofOn, resultsOn } from '../verification/results.ts'
import { commitMessage } from './capture.ts'
import { lookForEdits, underReview } from './current.ts'
import { needsPersonBecause } from './opinion.ts'
import { approve, requestChanges } from './verdicts.ts'

function reviewingAgent(taskId: number): string | null {
  const { intent } = activeOperations(taskId).find(({ kind }) => kind === 'opinion') ?? {}
  const instance = intent && 'instanceId' in intent ? find('instances', intent.instanceId) : undefined
  return instance ? shortNameOf(instance) : null
}

function sheetOf(taskId: number): ReviewSheet | null {
  const candidate = latest('candidates', taskId)
  if (!candidate) return null
  const task = get('tasks', taskId)
  const { checks } = get('projects', task.projectId).settings
  const reviewed = lastVerdict(taskId)
  const landing = latest('landings', taskId)
  const merged = landing?.candidateId === candidate.id ? landing.result : null
  const onMerged = ofTask('verifications', taskId)
    .where('commit', '=', merged)
    .where('tree', '!=', candidate.tree)
  return {
    candidate,
    lastReviewed:
      (reviewed?.stale && first(ofTask('candidates', taskId).where('commit', '=', reviewed.commit))) || null,
    proof: proofOn(taskId, candidate.tree, checks),
    checks: latestResults(checks, resultsOn(taskId, candidate.tree)),
    landingChecks: latestResults(checks, all(onMerged.orderBy('id'))),
    reviews: all(ofTask('reviews', taskId).orderBy('id')),
    reviewing: reviewingAgent(taskId),
    acknowledged: all(ofTask('criteria', taskId).where('acknowledgedOn', '=', candidate.commit)).map(
      ({ id }) => id,
    ),
    message: commitMessage(task),
    heldBecause:
      task.involvement === 'autonomous' && task.status === 'review' ? needsPersonBecause(candidate) : null,
  }
}

type Action =
  | 'sheet'
  | 'look'
  | 'acknowledge'
  | 'setMessage'
  | 'requestChanges'
  | 'approve'
  | 'secondOpinion'
  | 'rerun'

export const reviewHandlers: Handlers<`review.${Action}`> = {
  'review.sheet': ({ taskId }) => sheetOf(taskId),
  async 'review.look'({ taskId }) {
    lookAtTargets()
    lookSoon(taskId)
    await lookForEdits(taskId)
  },
  'review.acknowledge'({ taskId, commit, criterionId, met }) {
    if (get('criteria', criterionId).taskId !== taskId)
      throw new Problem("That is not one of this task's criteria.")
    update('criteria', criterionId, { acknowledgedOn: met ? commit : null })
    touch(taskId)
  },
  'review.setMessage'({ taskId, message }) {
    update('tasks', taskId, { message, messageEdited: true })
    touch(taskId)
  },
  'review.requestChanges': ({ taskId, commit, text }) => requestChanges(taskId, commit, text),
  async 'review.approve'({ taskId, commit, override }) {
    underReview(taskId, commit)
    if (await lookForEdits(taskId))
      throw new Problem('The files were edited after this revision. Review the new one when it is ready.')
    transaction(() => approve(taskId, commit, override))
  },
  'review.secondOpinion'({ taskId, commit, instanceId }) {
    const { id: candidateId } = underReview(taskId, commit)
    if (!isStructured(get('instances', instanceId)))
      throw new Problem('A terminal agent cannot give a second opinion.')
    cancel(activeOperations(taskId).filter(({ kind }) => kind === 'opinion'))
    enqueue('opinion', get('tasks', taskId), { candidateId, instanceId, mayLand: false })
  },
  'review.rerun'({ taskId, commit, check }) {
    enqueue('verify', get('tasks', taskId), {
      candidateId: underReview(taskId, commit).id,
      again: check ?? true,
    })
  },
}
