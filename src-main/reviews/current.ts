import { existsSync } from 'node:fs'
import { shortId } from '#shared/format.ts'
import { Problem } from '#shared/problem.ts'
import { findPlace, type Place } from '../environments/worktrees.ts'
import { snapshot } from '../git/snapshot.ts'
import { enqueue } from '../operations/queue.ts'
import { get, latest, update } from '../store/rows.ts'
import { transaction } from '../store/store.ts'
import type { Rows } from '../store/tables.ts'
import { note } from '../tasks/activity.ts'
import { allow, factsOf } from '../tasks/facts.ts'
import { unsentMessages } from '../tasks/messages.ts'

export type StoredCandidate = Rows['candidates']

/** It is the task's latest candidate, the task is not cancelled, and no more work has been asked for. */
export function isCurrent({ id, taskId }: StoredCandidate): boolean {
  const { candidateOpen, intent } = get('tasks', taskId)
  const superseded = intent === 'cancel' || (intent === 'start' && unsentMessages(taskId).length > 0)
  return candidateOpen && !superseded && latest('candidates', taskId)?.id === id
}

/** The candidate that awaits review, provided that it is the commit that the person was looking at. */
export function underReview(taskId: number, commit: string): StoredCandidate {
  const candidate = latest('candidates', taskId)
  if (candidate?.commit !== commit)
    throw new Problem(`There is a newer revision than ${shortId(commit)}. Review that one.`)
  allow(taskId, 'review')
  return candidate
}

export async function hasHandEdits({ cwd, exclude }: Place, { tree }: StoredCandidate): Promise<boolean> {
  return existsSync(cwd) && (await snapshot(cwd, exclude)).tree !== tree
}

/** The files are no longer the candidate's, so they become a new one. */
export function recapture(taskId: number): void {
  if (get('tasks', taskId).intent === 'cancel') return
  note(taskId, 'revision', 'The files were edited after the last revision')
  update('tasks', taskId, { intent: 'start', candidateOpen: false })
  enqueue('capture', get('tasks', taskId), { for: 'files' })
}

/** Looks at the worktree of a task in review. Says whether it found edits. */
export async function lookForEdits(taskId: number): Promise<boolean> {
  const isIdle = (): boolean => {
    const task = get('tasks', taskId)
    return task.status === 'review' && factsOf(task).step === null
  }
  const [place, candidate] = [findPlace(taskId), latest('candidates', taskId)]
  if (!place || !candidate || !isIdle() || !(await hasHandEdits(place, candidate))) return false
  transaction(() => isIdle() && isCurrent(candidate) && recapture(taskId))
  return true
}
