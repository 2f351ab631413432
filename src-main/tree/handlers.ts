import type { treeMethods } from '#shared/contract/tree.ts'
import { Problem } from '#shared/problem.ts'
import type { Scope } from '#shared/tree.ts'
import type { Handlers } from '../handlers.ts'
import { get } from '../store/rows.ts'
import { conflictsOf, settleConflict } from './apply.ts'
import { auditIfMoved } from './audit.ts'
import { addEntry, deleteEntry, rekeyEntry, updateEntry, writeMemory } from './edit.ts'
import { undelete } from './entries.ts'
import { exportTree } from './files/export.ts'
import { importTree, isImportable } from './files/import.ts'
import { impactOf, recordCommit } from './impact.ts'
import { storedMemories } from './memories.ts'
import { boardFeatures, outlineOf } from './outline.ts'
import { acceptProposals, dropProposals, listProposals } from './proposals.ts'
import { entryDetail, findEntry } from './read.ts'
import { treeChanged, treeRecord, updateTree } from './state.ts'

function own(projectId: number): Scope {
  return { projectId: get('projects', projectId).id, taskId: null }
}

export const treeHandlers: Handlers<keyof typeof treeMethods> = {
  'tree.outline': ({ projectId, kind }) => outlineOf(projectId, kind),
  async 'tree.state'({ projectId }) {
    const [importable] = await Promise.all([isImportable(projectId), auditIfMoved(projectId)])
    const { importedAt, keepExported, lastExport } = treeRecord(projectId)
    return { importable, importedAt, keepExported, lastExport }
  },
  'tree.impact': ({ taskId, from, to }) => impactOf(get('tasks', taskId).projectId, { from, to }),
  'tree.recordCommit': ({ projectId, commit, keys }) => recordCommit(projectId, commit, keys),
  'tree.import': ({ projectId, preview }) => importTree(projectId, preview),
  'tree.export': ({ projectId }) => exportTree(projectId),
  'tree.keepExported'({ projectId, on }) {
    updateTree(get('projects', projectId).id, { keepExported: on })
    treeChanged(projectId, 'export')
  },

  'entry.get': ({ projectId, kind, key }) =>
    findEntry(own(projectId), kind, key) ? entryDetail(own(projectId), kind, key) : null,
  'entry.add': ({ projectId, kind, key, fields }) => addEntry(own(projectId), kind, key, fields),
  'entry.update': ({ projectId, kind, key, changes, basedOn }) =>
    updateEntry(own(projectId), kind, key, changes, basedOn),
  'entry.rekey': ({ projectId, kind, key, newKey }) => rekeyEntry(projectId, kind, key, newKey),
  'entry.delete': ({ projectId, kind, key }) => deleteEntry(own(projectId), kind, key),
  'entry.undelete': ({ projectId, id }) => undelete(projectId, id),

  'memory.list': ({ projectId }) => storedMemories(projectId),
  'memory.write'({ projectId, taskId, name, text, basedOn }) {
    if (taskId !== null && (name !== 'handoff' || get('tasks', taskId).projectId !== projectId))
      throw new Problem('Only a handoff belongs to a task, and to one of the same project.')
    return writeMemory({ ...own(projectId), taskId }, name, text, basedOn)
  },

  'proposal.list': ({ taskId }) => listProposals(taskId),
  'proposal.accept': ({ taskId, ids }) => acceptProposals(taskId, ids),
  'proposal.drop': ({ taskId, ids }) => void dropProposals(taskId, ids),

  'conflict.list': ({ projectId }) => conflictsOf({ projectId }),
  'conflict.settle': ({ conflictId, keep }) => settleConflict(conflictId, keep),

  'board.features': ({ projectId }) => boardFeatures(projectId),
}
