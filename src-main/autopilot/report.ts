import type { Night, NightItem } from '#shared/autopilot.ts'
import { paragraphs } from '#shared/documents.ts'
import { get, latest, ofTask } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import { linkTo } from '../tasks/detail.ts'
import { linked } from '../tasks/facts.ts'
import { failuresOf, type NightRow, spentBy, statesOf, triedOn } from './records.ts'

/** The checks that passed on the tree that landed: the merged one if that was checked, or else the candidate's. */
function evidence(taskId: number, landedCommit: string | null): string[] {
  const passed = all(ofTask('verifications', taskId).where('state', '=', 'passed'))
  const onResult = passed.filter(({ commit }) => commit === landedCommit)
  const tree = latest('candidates', taskId)?.tree
  return [
    ...new Set(
      (onResult.length > 0 ? onResult : passed.filter((result) => result.tree === tree)).map(
        ({ name }) => name,
      ),
    ),
  ]
}

export function reportOf(night: NightRow): Night {
  const { settings, stoppedBecause, startedAt, endedAt, phase } = night
  const own = get('tasks', night.taskId)
  const states = statesOf(night)
  const tasks = night.items.map((item) => ({ ...item, task: get('tasks', item.taskId) }))
  const items = tasks.map(({ key, task, failures }): NightItem => {
    // A landing that was under way when the night ended, or a person's work since, still counts.
    const onBranch = task.doneAt !== null && task.parentId === own.id
    const state = onBranch ? 'landed' : (states.get(task.id) ?? 'waiting')
    return {
      task: linkTo(task),
      key,
      state,
      failures: failures ?? failuresOf(task),
      tried: triedOn(night, task.id),
      waitsFor: linked(task.id, 'after').flatMap(({ number, status }) => (status === 'done' ? [] : number)),
      landedCommit: onBranch ? task.landedCommit : null,
      checksPassed: onBranch ? evidence(task.id, task.landedCommit) : [],
    }
  })
  const defaults = [...tasks, { task: own }].flatMap(({ task }) =>
    all(ofTask('decisions', task.id).orderBy('id')).flatMap(({ request, resolution, createdAt }) =>
      resolution?.by === 'default' && createdAt <= (endedAt ?? Infinity)
        ? { taskNumber: task.number, question: request.title, answer: resolution.answer }
        : [],
    ),
  )
  const running = ({ building: 'running', workflows: 'testing_workflows', ended: 'ended' } as const)[phase]
  return {
    task: linkTo(own),
    branch: own.branch,
    state: endedAt === null && own.intent !== 'start' ? 'paused' : running,
    stoppedBecause,
    settings,
    startedAt,
    endedAt,
    spent: spentBy(night),
    items,
    records: all(db.selectFrom('nightRecords').selectAll().where('nightId', '=', night.id).orderBy('id')),
    defaults,
  }
}

/** A file for each kind of record and key, with every try in order. Paths are relative to `.feat-tree/`. */
export function filesOf({ records }: Night): { path: string; text: string }[] {
  const groups = Map.groupBy(
    records,
    ({ kind, key }) => `ralph/${kind}/${key.replaceAll(/[^\p{L}\p{N}._-]+|^\./gu, '_')}.md`,
  )
  return [...groups].map(([path, group]) => {
    const entries = group.map(({ at, passed, markdown }) => {
      const verdict = passed === null ? '' : `: ${passed ? 'PASS' : 'FAIL'}`
      return `## ${new Date(at).toISOString()}${verdict}\n\n${markdown}`
    })
    return { path, text: `${paragraphs(`# ${group[0]?.key}`, ...entries)}\n` }
  })
}
