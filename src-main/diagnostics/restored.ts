import { touch } from '../store/feed.ts'
import { all, db, run } from '../store/store.ts'
import { note } from '../tasks/activity.ts'
import { halt } from '../tasks/commands.ts'

/** The window's drafts outlive the database, and name their records by these tables' ids. */
const DRAFTED = ['projects', 'tasks', 'entries', 'decisions', 'planRevisions', 'instances']

/** The last id that the lost database gave out is unknown, but the clock is beyond it. */
function skipLostIds(): void {
  const sequences = db.$extendTables<{ sqlite_sequence: { name: string; seq: number } }>()
  run(sequences.deleteFrom('sqlite_sequence').where('name', 'in', DRAFTED))
  run(sequences.insertInto('sqlite_sequence').values(DRAFTED.map((name) => ({ name, seq: Date.now() }))))
}

/** Restored records are older than the files and the repository, so nothing that they ask for may just happen. */
export function distrustOldRecords(): void {
  skipLostIds()
  // A spare, or a worktree that was being made, may have had work in it since. Forge would reset either.
  run(db.deleteFrom('worktrees').where('purpose', '!=', 'task'))
  run(db.updateTable('worktrees').set({ state: 'ready' }).where('state', '=', 'preparing'))

  const dropped = db.updateTable('operations').set({ state: 'cancelled' })
  const owners = all(dropped.where('state', 'in', ['pending', 'running']).returning('taskId'))
  const open = db.selectFrom('tasks').select('id').where('doneAt', 'is', null).where('intent', '=', 'start')
  const busy = new Set(owners.flatMap(({ taskId }) => taskId ?? []))
  const underWay = open.where((eb) => eb('status', 'in', ['queued', 'working']).or('id', 'in', [...busy]))
  for (const { id } of all(underWay)) {
    halt(id, 'stop')
    note(id, 'agent', 'Stopped, as the records were restored from a backup. It may have gone further since', {
      tone: 'warn',
    })
    touch(id)
  }
  for (const id of busy) touch(id)
}
