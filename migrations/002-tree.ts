import type { Compilable, Kysely } from 'kysely'
import { flag, integer, json, reference, table, text } from './columns.ts'

export function up(db: Kysely<unknown>): Compilable[] {
  const ofProject = { projectId: reference('projects') }
  const subject = { kind: text, key: text }

  return [
    ...table(db, 'entries', {
      ...ofProject,
      ...subject,
      name: text,
      'parentKey?': text,
      status: text,
      beingModified: text,
      gone: json,
      uses: json,
      'markedBy?': integer,
      'audited?': text,
      createdAt: integer,
      updatedAt: integer,
      'archivedAt?': integer,
      confidence: text,
      importantMessage: text,
      description: text,
      technicalNotes: text,
      purpose: text,
      steps: json,
      mermaid: text,
      files: json,
      symbols: json,
      commits: json,
      extra: json,
    }),
    db.schema.createIndex('entries_key').unique().on('entries').columns(['projectId', 'kind', 'key']),
    db.schema.createIndex('entries_parent').on('entries').columns(['projectId', 'kind', 'parentKey']),
    ...table(db, 'entryLinks', { entryId: reference('entries'), field: text, target: text }, [
      'entryId',
      'field',
      'target',
    ]),
    db.schema.createIndex('entryLinks_target').on('entryLinks').columns(['field', 'target']),
    ...table(db, 'deletedEntries', { ...ofProject, key: text, entry: json, taskIds: json }),
    ...table(db, 'memories', {
      ...ofProject,
      'taskId?': reference('tasks'),
      name: text,
      text,
      updatedAt: integer,
    }),
    ...table(db, 'proposals', {
      taskId: reference('tasks'),
      ...subject,
      action: text,
      before: json,
      after: json,
    }),
    db.schema.createIndex('proposals_key').on('proposals').columns(['key', 'taskId']),
    ...table(db, 'conflicts', {
      ...ofProject,
      ...subject,
      field: text,
      other: json,
      source: text,
      createdAt: integer,
    }),
    ...table(db, 'imports', { ...ofProject, ...subject, 'entryId?': integer, values: json }, [
      'projectId',
      'kind',
      'key',
    ]),
    ...table(
      db,
      'trees',
      {
        ...ofProject,
        'auditedTip?': text,
        'importedAt?': integer,
        keepExported: flag,
        fileHashes: json,
        'lastExport?': json,
      },
      ['projectId'],
    ),
    db.schema
      .alterTable('tasks')
      .addColumn('featureId', 'integer', (column) => column.references('entries.id').onDelete('set null')),
    db.schema.createIndex('tasks_featureId').on('tasks').column('featureId'),
    db.schema
      .createIndex('tasks_byFeature')
      .on('tasks')
      .columns(['projectId', 'featureId', 'kind', 'status', 'number', 'parentId'])
      .where('featureId', 'is not', null),
  ]
}
