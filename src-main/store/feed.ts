import type { Change } from '#shared/change.ts'
import { afterCommit, beforeCommit } from './store.ts'

const listeners = new Set<(changes: Change[]) => void>()
let batch: Change[] = []

function deliver(): void {
  const changes = batch
  batch = []
  for (const listener of listeners) listener(changes)
}

/** Tells the listeners once the open transaction has committed. One tick's changes travel together. */
export function publish(change: Change): void {
  afterCommit(() => {
    if (batch.push(change) === 1) setImmediate(deliver)
  })
}

export function subscribe(listener: (changes: Change[]) => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

let touched = new Map<number, boolean>()
let refresh: ((tasks: Map<number, boolean>) => void) | undefined

function refreshTouched(): void {
  const tasks = touched
  touched = new Map()
  refresh?.(tasks)
}

/**
 * Says that a record of the task changed, so that its status is derived again before the commit.
 * `moved`: its place on the board, or the text that a filter matches, changed too.
 */
export function touch(taskId: number, { moved = false } = {}): void {
  touched.set(taskId, moved || touched.get(taskId) === true)
  beforeCommit(refreshTouched)
}

/** Names the function that gets the touched tasks, each with whether it moved. */
export function onTouched(listener: typeof refresh): void {
  refresh = listener
}
