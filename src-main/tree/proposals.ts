import {
  BLANK_FIELDS,
  type Proposal,
  type Saved,
  type Scope,
  type SubjectKind,
  type Values,
} from '#shared/tree.ts'
import { touch } from '../store/feed.ts'
import { get, insert, ofTask, remove, update } from '../store/rows.ts'
import { all } from '../store/store.ts'
import { applyEdit, type Edit, storedValues } from './apply.ts'
import { differing, merge, namesIn, pick } from './merge.ts'
import { treeChanged } from './state.ts'
import type { ProposalRecord } from './tables.ts'

/** The proposals that a task sees, in the order in which they apply: its ancestors', then its own. */
export function proposalsSeenBy(taskId: number | null, kind: SubjectKind, key?: string): ProposalRecord[] {
  if (taskId === null) return []
  const own = ofTask('proposals', taskId).where((eb) => eb.and({ kind, key }))
  return [...proposalsSeenBy(get('tasks', taskId).parentId, kind, key), ...all(own.orderBy('id'))]
}

/** A task sees its own value even where that clashes. */
function overlay(current: Values | undefined, { action, before, after }: Edit): Values | undefined {
  if (action === 'delete') return undefined
  if (!current) return action === 'add' ? { ...BLANK_FIELDS, ...after } : undefined
  const { merged, clashes } = merge(before, after, current)
  return { ...current, ...merged, ...pick(after, clashes) }
}

/** An entry or a memory as the proposals would leave it. */
export function valuesAfter(
  projectId: number,
  kind: SubjectKind,
  key: string,
  edits: Edit[],
): Values | undefined {
  return edits.reduce(overlay, storedValues(projectId, kind, key))
}

/** Folds the edit into what the task has already proposed, so that review shows one change for each entry. */
export function propose({ projectId, taskId }: Scope & { taskId: number }, edit: Edit): void {
  const { kind, key } = edit
  const seen = proposalsSeenBy(taskId, kind, key)
  const last = seen.at(-1)
  treeChanged(projectId)
  if (last?.taskId !== taskId || last.action === 'delete' || edit.action === 'add') {
    insert('proposals', { ...edit, taskId })
    return
  }
  const under = valuesAfter(projectId, kind, key, seen.slice(0, -1))
  if (edit.action === 'delete') {
    if (under) update('proposals', last.id, { ...edit, before: pick(under, namesIn(edit.before)) })
    else remove('proposals', last.id)
    return
  }
  // A field that clashes keeps its prior value, or a second edit would hide the clash.
  const clashing = pick(last.before, merge(last.before, last.after, under ?? BLANK_FIELDS).clashes)
  const before = { ...last.before, ...pick(under ?? BLANK_FIELDS, namesIn(edit.after)), ...clashing }
  const after = differing({ ...last.after, ...edit.after }, before)
  if (namesIn(after).length === 0) remove('proposals', last.id)
  else update('proposals', last.id, { before: pick(before, namesIn(after)), after })
}

function chosen(taskId: number, ids?: number[]): ProposalRecord[] {
  const wanted = new Set(ids)
  return all(ofTask('proposals', taskId).orderBy('id')).filter(({ id }) => !ids || wanted.has(id))
}

export function listProposals(taskId: number): Proposal[] {
  const { projectId } = get('tasks', taskId)
  return chosen(taskId).map((proposal) => {
    const { id, kind, key, action, before, after } = proposal
    const seen = proposalsSeenBy(taskId, kind, key)
    const earlier = seen.slice(
      0,
      seen.findIndex((one) => one.id === id),
    )
    const under = valuesAfter(projectId, kind, key, earlier)
    const clashes =
      under && (action === 'delete' ? namesIn(differing(before, under)) : merge(before, after, under).clashes)
    return { ...proposal, name: after.name ?? under?.name ?? key, clashes: clashes ?? [] }
  })
}

/** Removes and gives these of the task's proposals, or without `ids` all of them. */
export function dropProposals(taskId: number, ids?: number[]): ProposalRecord[] {
  const proposals = chosen(taskId, ids)
  for (const { id } of proposals) remove('proposals', id)
  if (proposals.length > 0) treeChanged(get('tasks', taskId).projectId)
  touch(taskId)
  return proposals
}

/** Applies these of the task's proposals to the project's tree, or without `ids` all of them. */
export function acceptProposals(taskId: number, ids?: number[]): Saved {
  const { projectId, number } = get('tasks', taskId)
  return { warnings: dropProposals(taskId, ids).flatMap((edit) => applyEdit(projectId, edit, `#${number}`)) }
}

/** They get new ids, which puts them after all that the parent has. */
export function handOver(taskId: number, parentId: number): void {
  for (const proposal of dropProposals(taskId))
    insert('proposals', { ...proposal, id: undefined, taskId: parentId })
}
