import type { Compilable, Kysely } from 'kysely'
import { integer, reference, table } from './columns.ts'

export function up(db: Kysely<unknown>): Compilable[] {
  return [
    db.schema.alterTable('tasks').addColumn('source', 'text'),
    db.schema
      .createIndex('tasks_landed')
      .on('tasks')
      .columns(['projectId', 'doneAt', 'kind', 'landedCommit'])
      .where('landedCommit', 'is not', null),
    ...table(db, 'waits', { taskId: reference('tasks'), startedAt: integer, endedAt: integer }),
  ]
}
