import { z } from 'zod'
import type { LandingProposal, ReviewerComment } from '../github.ts'
import type { SecretState } from '../secret.ts'
import { line, objectId, ofTask, prose, takes } from './method.ts'

const path = line.min(1)
const comment = z.object({ id: line, author: line, place: line.nullable(), body: prose })

export const githubMethods = {
  /** Reads the repository's configuration, and contacts nobody. */
  'github.remotes': takes({ path }).returns<{ name: string; host: string | null }[]>(),
  /** Asks GitHub how the branch is protected. */
  'github.propose': takes({ path, remote: line.min(1), branch: line.min(1) }).returns<LandingProposal>(),
  'github.token': takes({}).returns<SecretState & { host: string }>(),
  /** The two are set together, so that no token ever comes to stand for another host. */
  'github.setToken': takes({
    host: line.toLowerCase().regex(/^[\w.-]+(:\d+)?$/, 'Give the host alone, such as github.com'),
    token: line,
  }).returns(),

  /** Looks at the task's pull request or pushed branch now, and resolves when that is recorded. */
  'github.refresh': takes(ofTask).returns(),
  /**
   * `commit` is the approved candidate. `auto` has GitHub merge it once its rules are met. `override` is
   * the reason for merging without green CI.
   */
  'github.merge': takes({
    ...ofTask,
    commit: objectId,
    auto: z.boolean().default(false),
    override: line.min(1).optional(),
  }).returns(),
  /** Turns auto-merge off, and leaves the merge queue. */
  'github.holdMerge': takes(ofTask).returns(),
  'github.close': takes(ofTask).returns(),
  /** The person says that a branch with no pull request was merged. */
  'github.markMerged': takes(ofTask).returns(),
  'github.comments': takes(ofTask).returns<(ReviewerComment & { sent: boolean })[]>(),
  /** Takes the comments as the person read them, since their authors can edit them on GitHub. */
  'github.sendComments': takes({ ...ofTask, comments: z.array(comment).min(1).max(200) }).returns(),
}
