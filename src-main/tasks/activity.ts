import { sql } from 'kysely'
import { type Activity, type ActivityItem, type Note, sourceOf } from '#shared/activity.ts'
import { publish } from '../store/feed.ts'
import { all, db, one, run } from '../store/store.ts'

/** Adds an item, or with `seq` replaces that item's body. Gives the item's `seq`. */
export function record(taskId: number, body: Activity, seq?: number): number {
  const next = db
    .selectFrom('activity')
    .select(sql<number>`coalesce(max(seq) + 1, 0)`.as('seq'))
    .where('taskId', '=', taskId)
  const source = sourceOf(body)
  const stored = one(
    db
      .insertInto('activity')
      .values({ taskId, seq: seq ?? next, at: Date.now(), source, body })
      .onConflict((conflict) => conflict.doUpdateSet((eb) => ({ body: eb.ref('excluded.body') })))
      .returning(['seq', 'at']),
  )
  publish({ topic: 'activity', taskId, items: [{ ...stored, source, body }] })
  return stored.seq
}

export function note(
  taskId: number,
  topic: Note['topic'],
  text: string,
  more?: Omit<Note, 'type' | 'topic' | 'text'>,
): void {
  record(taskId, { type: 'note', topic, text, ...more })
}

export function readActivity(
  taskId: number,
  limit: number,
  before = Number.MAX_SAFE_INTEGER,
): ActivityItem[] {
  const items = db.selectFrom('activity').select(['seq', 'at', 'source', 'body']).where('taskId', '=', taskId)
  return all(items.where('seq', '<', before).orderBy('seq', 'desc').limit(limit)).reverse()
}

/** For a turn that ended with nobody there to say so: its calls are no longer running. */
export function stopRunningCalls(taskId: number, sinceSeq: number): void {
  run(
    db
      .updateTable('activity')
      .set({ body: sql`json_set(body, '$.call.state', 'stopped')` })
      .where('taskId', '=', taskId)
      .where('seq', '>', sinceSeq)
      .where(sql`body ->> '$.call.state'`, '=', 'running'),
  )
}
