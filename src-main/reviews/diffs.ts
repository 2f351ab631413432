import type { diffMethods } from '#shared/contract/diffs.ts'
import { inTreeOrder } from '#shared/diff.ts'
import { Problem } from '#shared/problem.ts'
import type { Candidate } from '#shared/review.ts'
import { workSoFar } from '../environments/work.ts'
import { changedFiles, firstChangedFiles, hunksOf, readBlob } from '../git/diff.ts'
import { mergeTrees } from '../git/merge.ts'
import type { Handlers } from '../handlers.ts'
import { get, ofTask } from '../store/rows.ts'
import { all, db, first, run } from '../store/store.ts'
import { MAX_BLOB_BYTES, repositoryOf } from './comments.ts'

function candidateAt(taskId: number, commit: string): Candidate {
  const candidate = first(ofTask('candidates', taskId).where('commit', '=', commit).orderBy('id', 'desc'))
  if (!candidate) throw new Problem('That commit is no revision of this task. Open the task again.')
  return candidate
}

export const diffHandlers: Handlers<Exclude<keyof typeof diffMethods, `comment.${string}`>> = {
  'diff.work': ({ taskId }) => workSoFar(taskId),

  'diff.replay': ({ taskId, reviewed, commit }) => {
    const earlier = candidateAt(taskId, reviewed)
    const { base } = candidateAt(taskId, commit)
    if (earlier.base === base) return { tree: earlier.tree, conflicts: [] }
    return mergeTrees(repositoryOf(taskId), { base: earlier.base, ours: base, theirs: earlier.commit })
  },

  'diff.files': async ({ taskId, from, to, first: count }) => {
    const repo = repositoryOf(taskId)
    return inTreeOrder(
      await (count ? firstChangedFiles(repo, from, to, count) : changedFiles(repo, from, to)),
    )
  },
  'diff.hunks': ({ taskId, pairs }) => hunksOf(repositoryOf(taskId), pairs),
  'diff.blob': ({ taskId, blob }) => readBlob(repositoryOf(taskId), blob, MAX_BLOB_BYTES),

  'viewed.list': ({ taskId }) => all(ofTask('viewed', taskId)),

  'viewed.set': ({ taskId, path, mark }) => {
    get('tasks', taskId)
    if (mark === null) run(db.deleteFrom('viewed').where('taskId', '=', taskId).where('path', '=', path))
    else run(db.replaceInto('viewed').values({ taskId, path, mark }))
  },
}
