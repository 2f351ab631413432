import { Problem } from '#shared/problem.ts'
import { BLANK_FIELDS, type ImportReport, type SubjectKind, type Values } from '#shared/tree.ts'
import { find, get, update } from '../../store/rows.ts'
import { inSlices } from '../../store/slices.ts'
import { db, first, run, transaction } from '../../store/store.ts'
import type { Rows } from '../../store/tables.ts'
import { applyEdit, storedValues } from '../apply.ts'
import { insertEntry, isAbove, storedEntry, wouldLoop } from '../entries.ts'
import { differing, merge, namesIn } from '../merge.ts'
import { treeChanged, treeRecord, updateTree } from '../state.ts'
import { FOLDER, readSource, type Source } from './folder.ts'
import { type OriginalRow, readOriginal } from './original.ts'

const MAX_ODDITIES = 500
const SOURCE = 'the import'

/** Notes what `.feat-tree/` holds for an entry or a memory, so that the next import takes only what changed there. */
export function noteImported(values: Rows['imports']): void {
  run(db.replaceInto('imports').values(values))
}

function marksOf({ database, memories }: Source): [string, string][] {
  const files = memories.map(({ path, hash }): [string, string] => [path, hash])
  return database ? [['features.db', database.mark], ...files] : files
}

export async function isImportable(projectId: number): Promise<boolean> {
  const marks = marksOf(await readSource(get('projects', projectId).path))
  const { fileHashes } = treeRecord(projectId)
  return marks.some(([path, mark]) => fileHashes[path] !== mark)
}

/** Reports the links that lead nowhere, and breaks each loop of parents. */
async function checkLinks(projectId: number, rows: OriginalRow[], oddities: Set<string>): Promise<void> {
  const byKey = new Map(rows.map((row) => [`${row.kind} ${row.key}`, row]))
  await inSlices(rows, ({ kind, key, fields, extra }) => {
    const exists = (of: typeof kind, other: string): boolean =>
      byKey.has(`${of} ${other}`) || storedEntry(projectId, of, other) !== undefined
    const { parentKey } = fields
    if (isAbove(key, parentKey, (at) => byKey.get(`${kind} ${at}`)?.fields.parentKey)) {
      oddities.add(`${key} was inside itself by way of ${parentKey}, and now has no parent.`)
      extra.parent_id = parentKey
      fields.parentKey = null
    } else if (parentKey !== null && !exists(kind, parentKey))
      oddities.add(`${key}: its parent ${parentKey} does not exist. The link is kept.`)
    for (const used of fields.uses.filter((other) => !exists('feature', other)))
      oddities.add(`${key}: it uses ${used}, which does not exist. The link is kept.`)
  })
}

export async function importTree(projectId: number, preview: boolean): Promise<ImportReport> {
  const { path } = get('projects', projectId)
  const source = await readSource(path)
  if (!source.database && source.memories.length === 0)
    throw new Problem(`${path} has no ${FOLDER} folder with a database, product context or memories.`)
  const oddities = new Set(source.left)
  const rows = source.database ? await readOriginal(source.database.path, path, oddities) : []
  await checkLinks(projectId, rows, oddities)

  const none = { added: 0, updated: 0, unchanged: 0 }
  const counts = { feature: { ...none }, workflow: { ...none }, memory: { ...none } }
  let conflicts = 0

  function take(kind: SubjectKind, theirKey: string, values: Values, row?: OriginalRow): void {
    const subject = { projectId, kind, key: theirKey }
    const last = first(
      db
        .selectFrom('imports')
        .selectAll()
        .where((eb) => eb.and(subject)),
    )
    // It may have been given another key here.
    const key = find('entries', last?.entryId ?? null)?.key ?? theirKey
    const before = last?.values ?? (row ? BLANK_FIELDS : { text: '' })
    const current = storedValues(projectId, kind, key)
    const isUnchanged = last && namesIn(differing(values, before)).length === 0
    const isNew = !last && (!current || current.text === '')
    if (isUnchanged) counts[kind].unchanged++
    else counts[kind][isNew ? 'added' : 'updated']++
    if (preview) {
      if (!isUnchanged && !isNew) conflicts += current ? merge(before, values, current).clashes.length : 1
      return
    }
    if (row && isNew && !wouldLoop(projectId, row.kind, key, values.parentKey)) {
      const { id } = insertEntry({
        projectId,
        kind: row.kind,
        key,
        ...row.fields,
        ...row.times,
        extra: row.extra,
      })
      return noteImported({ ...subject, entryId: id, values })
    }
    if (!isUnchanged)
      conflicts += applyEdit(
        projectId,
        { kind, key, action: last ? 'update' : 'add', before, after: values },
        SOURCE,
      ).length
    const entry = row && storedEntry(projectId, row.kind, key)
    if (entry && Object.keys(row.extra).length > 0)
      update('entries', entry.id, { extra: { ...entry.extra, ...row.extra } })
    if (!isUnchanged) noteImported({ ...subject, entryId: entry?.id ?? null, values })
  }

  await inSlices(rows, (row) => take(row.kind, row.key, row.fields, row))
  transaction(() => {
    for (const { name, text } of source.memories) take('memory', name, { text })
    if (preview) return
    const fileHashes = { ...treeRecord(projectId).fileHashes, ...Object.fromEntries(marksOf(source)) }
    updateTree(projectId, { importedAt: Date.now(), fileHashes })
    treeChanged(projectId, 'audit', 'export')
  })
  return { counts, conflicts, oddities: [...oddities].slice(0, MAX_ODDITIES), oddityCount: oddities.size }
}
