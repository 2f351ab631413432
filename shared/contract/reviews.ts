import { z } from 'zod'
import type { ReviewSheet } from '../review.ts'
import { id, line, objectId, ofTask, prose, takes } from './method.ts'

/** A verdict names the commit that was on screen, and is refused if there is a newer one. */
const ofCandidate = { ...ofTask, commit: objectId }

export const reviewMethods = {
  /** Null while the task has no candidate. */
  'review.sheet': takes(ofTask).returns<ReviewSheet | null>(),
  /** Looks for edits made by hand. In review, they make a new candidate. */
  'review.look': takes(ofTask).returns(),
  'review.acknowledge': takes({ ...ofCandidate, criterionId: id, met: z.boolean() }).returns(),
  'review.setMessage': takes({ ...ofTask, message: prose.trim().min(1) }).returns(),
  /** Sends `text` and the draft comments to the agent in one turn. */
  'review.requestChanges': takes({ ...ofCandidate, text: prose.trim() }).returns(),
  /** `override` is the reason for landing although a required check is red. */
  'review.approve': takes({ ...ofCandidate, override: line.min(1).optional() }).returns(),
  'review.secondOpinion': takes({ ...ofCandidate, instanceId: id }).returns(),
  /** Runs the named check again, or all of them. */
  'review.rerun': takes({ ...ofCandidate, check: line.optional() }).returns(),
}
