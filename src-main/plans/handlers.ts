import { Problem } from '#shared/problem.ts'
import { openDecisions, settle } from '../decisions/decisions.ts'
import type { Handlers } from '../handlers.ts'
import { touch } from '../store/feed.ts'
import { get, insert, ofTask, remove } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import { allow, factsOf } from '../tasks/facts.ts'
import { approvePlan, proposePlan, requestRevision } from './plans.ts'

function settlePlanDecision(taskId: number, answer: string): void {
  for (const decision of openDecisions(taskId)) {
    if (decision.request.kind === 'plan') settle(decision, { by: 'person', answer })
  }
}

export const planHandlers: Handlers<`plan.${'revisions' | 'write' | 'comment' | 'deleteComment' | 'requestChanges' | 'approve'}`> =
  {
    'plan.revisions': ({ taskId, subject }) =>
      all(ofTask('planRevisions', taskId).where('subject', '=', subject).orderBy('id')).map((revision) => ({
        ...revision,
        comments: all(
          db.selectFrom('planComments').selectAll().where('revisionId', '=', revision.id).orderBy('id'),
        ),
      })),
    'plan.write'({ taskId, markdown }) {
      const task = allow(taskId, 'send')
      if (factsOf(task).turnRunning)
        throw new Problem('The agent is at work. Stop it before you change the plan.')
      proposePlan(task, 'person', markdown)
    },
    'plan.comment'({ revisionId, quote, body }) {
      insert('planComments', { revisionId, quote, body, sent: false })
      touch(get('planRevisions', revisionId).taskId)
    },
    'plan.deleteComment'({ taskId, commentId }) {
      remove('planComments', commentId)
      touch(taskId)
    },
    'plan.requestChanges'({ taskId, text }) {
      allow(taskId, 'send')
      settlePlanDecision(taskId, 'Changes requested')
      requestRevision(taskId, text)
    },
    'plan.approve'({ taskId, revisionId }) {
      if (factsOf(allow(taskId, 'send')).turnRunning)
        throw new Problem('The agent is still writing. Wait for its turn to end.')
      settlePlanDecision(taskId, 'Approved')
      approvePlan(revisionId)
    },
  }
