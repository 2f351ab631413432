import type { Compilable, Kysely } from 'kysely'
import { flag, integer, json, reference, table, text } from './columns.ts'

export function up(db: Kysely<unknown>): Compilable[] {
  const ofTask = { taskId: reference('tasks') }
  return [
    ...table(db, 'iterations', {
      ...ofTask,
      request: text,
      slug: text,
      fast: flag,
      gates: json,
      reviewEach: flag,
      writeSpecs: flag,
      lifecycle: text,
      history: json,
    }),
    ...table(db, 'artifacts', {
      ...ofTask,
      name: text,
      category: text,
      format: text,
      summary: text,
      content: text,
    }),
    ...table(db, 'nights', {
      ...ofTask,
      settings: json,
      items: json,
      phase: text,
      'stoppedBecause?': text,
      startedAt: integer,
      'endedAt?': integer,
    }),
    ...table(db, 'nightRecords', {
      nightId: reference('nights'),
      ...ofTask,
      kind: text,
      key: text,
      'passed?': flag,
      markdown: text,
      at: integer,
    }),
  ]
}
