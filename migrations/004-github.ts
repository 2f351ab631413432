import { type Compilable, type Kysely, sql } from 'kysely'
import { flag, integer, json, reference, table, text } from './columns.ts'

export function up(db: Kysely<unknown>): Compilable[] {
  const added = { landing: 'local', remote: 'origin', push: false, requireCi: true }
  return [
    db.schema.alterTable('tasks').addColumn('push', 'boolean'),
    db.schema.alterTable('tasks').addColumn('openPr', 'boolean'),
    db
      .updateTable('projects' as never)
      .set({ settings: sql`json_patch(settings, ${JSON.stringify(added)})` }),
    ...table(db, 'pullRequests', {
      taskId: reference('tasks'),
      remote: text,
      branch: text,
      pushed: text,
      candidateId: reference('candidates'),
      'landingId?': reference('landings', 'set null'),
      theirs: flag,
      state: text,
      'repository?': json,
      'number?': integer,
      'url?': text,
      checks: json,
      mergeState: text,
      'merging?': text,
      'trouble?': json,
      'answered?': text,
      fixes: json,
      'fixMessageId?': integer,
      sentComments: json,
    }),
  ]
}
