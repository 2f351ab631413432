import type { Conflict, Values } from '#shared/tree.ts'
import { enqueue } from '../operations/queue.ts'
import { publish } from '../store/feed.ts'
import { find } from '../store/rows.ts'
import { beforeCommit, db, first, run } from '../store/store.ts'
import { namesIn, pick } from './merge.ts'
import type { TreeRecord } from './tables.ts'

export function treeRecord(projectId: number): TreeRecord {
  const stored = first(db.selectFrom('trees').selectAll().where('projectId', '=', projectId))
  const unset = { auditedTip: null, importedAt: null, keepExported: false, fileHashes: {}, lastExport: null }
  return stored ?? { projectId, ...unset }
}

export function updateTree(projectId: number, values: Partial<TreeRecord>): void {
  run(db.replaceInto('trees').values({ ...treeRecord(projectId), ...values }))
  treeChanged(projectId)
}

/** Writing the value that a Conflict holds settles it. */
export function dropConflictsOver(
  subject: Pick<Conflict, 'projectId' | 'kind' | 'key'>,
  written: Values,
): void {
  const values = namesIn(written).map((name) => pick(written, [name]))
  run(
    db
      .deleteFrom('conflicts')
      .where((eb) => eb.and(subject))
      .where('other', 'in', values),
  )
}

/** What a change calls for: a look at the files that features name, or fresh exported files. */
type FollowUp = 'audit' | 'export'

let changed = new Map<number, Set<FollowUp>>()

function announce(): void {
  const projects = changed
  changed = new Map()
  for (const [projectId, followUps] of projects) {
    if (!find('projects', projectId)) continue
    publish({ topic: 'tree', projectId })
    if (followUps.has('audit')) enqueue('audit', { projectId }, {})
    if (followUps.has('export') && treeRecord(projectId).keepExported) enqueue('export', { projectId }, {})
  }
}

/** Tells the feed and starts the follow-ups, once for the whole transaction. */
export function treeChanged(projectId: number, ...followUps: FollowUp[]): void {
  changed.set(projectId, new Set([...(changed.get(projectId) ?? []), ...followUps]))
  beforeCommit(announce)
}
