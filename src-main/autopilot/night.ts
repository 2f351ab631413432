import type { ItemState } from '#shared/autopilot.ts'
import { bullets, paragraphs } from '#shared/documents.ts'
import { dollars, duration } from '#shared/format.ts'
import { isBusy } from '#shared/rules.ts'
import { runsUnasked } from '#shared/sensitive.ts'
import type { TaskFacts } from '#shared/task.ts'
import { endRun, liveRun } from '../agents/run.ts'
import { openDecisions, raise } from '../decisions/decisions.ts'
import { enqueue } from '../operations/queue.ts'
import { landIfUnheld } from '../reviews/verdicts.ts'
import { touch } from '../store/feed.ts'
import { get, ofTask, update } from '../store/rows.ts'
import { afterCommit, all, db, first, transaction } from '../store/store.ts'
import type { Task } from '../store/tables.ts'
import { type Behaviour, childrenOf, isClosed } from '../tasks/behaviour.ts'
import { resume } from '../tasks/commands.ts'
import { doing } from '../tasks/doing.ts'
import { factsOf } from '../tasks/facts.ts'
import { sendBack } from '../tasks/sendBack.ts'
import { endNight } from './morning.ts'
import { giveCardsBack } from './picked.ts'
import {
  keep,
  lastRecord,
  nightOf,
  type NightRow,
  runningNights,
  spentBy,
  stateOf,
  triedOn,
} from './records.ts'

/** Longer than a slow test run or a long thought. */
const HUNG_AFTER_MS = 20 * 60_000
/** Time limits and silence cause no event, so a running night is looked at this often. */
const WATCH_EVERY_MS = 30_000

const AT_REST: ItemState[] = ['waiting', 'landed', 'blocked', 'skipped', 'unfinished']

function blockerText(night: NightRow, taskId: number): string {
  const asked = openDecisions(taskId).map(({ request: { title, why, detail } }) =>
    paragraphs(`**${title}**`, why, detail?.replaceAll(/^/gm, '    ')),
  )
  return (
    paragraphs(...asked, bullets('What was tried:', triedOn(night, taskId))) ||
    'It waits for a person to review it.'
  )
}

function limitReached(night: NightRow): string | null {
  const { limitUsd, limitTokens, limitMinutes } = night.settings
  const { costUsd, unpriced } = spentBy(night)
  if ((costUsd ?? 0) >= limitUsd) return `It reached its spending limit of ${dollars(limitUsd)}.`
  if (unpriced >= limitTokens) return `It reached its limit of ${limitTokens.toLocaleString('en')} tokens.`
  const limitMs = limitMinutes * 60_000
  return Date.now() - night.startedAt >= limitMs ? `It reached its time limit of ${duration(limitMs)}.` : null
}

/** The workflows that something built tonight is part of, and whose features are now all there. */
function builtWorkflows({ id, projectId }: Task): number[] {
  const children = childrenOf(id)
  const unbuilt = new Set(children.filter(({ doneAt }) => doneAt === null).map(({ featureId }) => featureId))
  const tonight = new Set(children.map(({ featureId }) => featureId)).difference(unbuilt)
  const entries = db
    .selectFrom('entries')
    .where('projectId', '=', projectId)
    .where('status', '!=', 'archived')
  const features = all(entries.select(['id', 'key', 'status']).where('kind', '=', 'feature'))
  const fresh = new Set(features.filter((one) => tonight.has(one.id)).map(({ key }) => key))
  const ready = fresh.union(
    new Set(features.filter(({ status }) => status === 'active').map(({ key }) => key)),
  )
  return all(entries.select(['id', 'uses']).where('kind', '=', 'workflow').orderBy('key'))
    .filter(({ uses }) => uses.some((key) => fresh.has(key)) && uses.every((key) => ready.has(key)))
    .map((workflow) => workflow.id)
}

/** Writes a new blocker down, and ends an agent that waits for a sleeping person or has hung. */
function tend(night: NightRow, child: Task, state: ItemState): void {
  const live = liveRun(child.id)?.alive
  if (state === 'blocked') {
    const markdown = blockerText(night, child.id)
    if (lastRecord(child.id, 'blockers')?.markdown !== markdown) keep(night, child.id, 'blockers', markdown)
  } else if (live && Date.now() - (doing.get(child.id)?.at ?? Date.now()) > HUNG_AFTER_MS) {
    doing.delete(child.id)
    const title = `The agent showed no sign of life for ${duration(HUNG_AFTER_MS)}`
    sendBack(child.id, {
      topic: 'agent',
      title,
      instruction: 'Carry on, and run nothing that waits for ever.',
      output: '',
    })
  } else return
  if (live) afterCommit(() => void endRun(child.id))
}

function build(task: Task, night: NightRow): boolean {
  const children = childrenOf(task.id).map((child) => ({ child, state: stateOf(child) }))
  for (const { child, state } of children) tend(night, child, state)
  const active = children.filter(({ state }) => !AT_REST.includes(state)).length
  if (active >= night.settings.parallel) return false
  const next = children.find(
    ({ child }) => child.intent === 'none' && !isClosed(child) && factsOf(child).waitsFor.length === 0,
  )
  if (next) resume(next.child.id)
  else if (active > 0) return false
  else update('nights', night.id, { phase: 'workflows' })
  return true
}

function advance(task: Task, facts: TaskFacts): boolean {
  const night = nightOf(task.id)
  afterCommit(watchNights)
  if (night.endedAt !== null) return facts.intent === 'cancel' && giveCardsBack(night)
  if (facts.intent === 'none' || facts.intent === 'stop') return false
  const reason = facts.intent === 'cancel' ? 'You cancelled it.' : limitReached(night)
  if (!reason && (!facts.hasWorktree || isBusy(facts))) return false
  if (!reason && night.phase === 'building') return build(task, night)
  const walked = (workflowId: number): boolean =>
    first(ofTask('nightRecords', task.id).where('key', '=', get('entries', workflowId).key)) !== undefined
  const left = reason ? [] : builtWorkflows(task).filter((workflowId) => !walked(workflowId))
  for (const workflowId of left) enqueue('walk', task, { workflowId })
  if (left.length === 0) endNight(night, reason)
  return true
}

export const nightBehaviour: Behaviour = {
  branch: ({ number }) => `autopilot/${number}`,
  advance,
  briefChild: ({ id }) =>
    nightOf(id).endedAt === null &&
    paragraphs(
      '## Tonight nobody is there',
      'Give each question a recommendation, which is then taken. Record the files and symbols on the feature with `update_feature`. Before you finish, hand in what a tester should try with `submit_test_spec`. If your context runs low, call `hand_off`.',
    ),
  childChecked(parent, candidate) {
    if (nightOf(parent.id).endedAt !== null) return
    const unasked = candidate.sensitive.filter(runsUnasked)
    if (unasked.length === 0)
      return enqueue('examine', get('tasks', candidate.taskId), { candidateId: candidate.id, role: 'tester' })
    raise(candidate.taskId, {
      kind: 'notice',
      title: 'It changes hooks or agent settings',
      why: "They would take effect in the other tasks' worktrees, so a person must look first.",
      detail: unasked.join('\n'),
      options: [{ label: 'Review it', choice: { action: 'dismiss' } }],
    })
  },
  borrows: (parent, child) =>
    nightOf(parent.id).items.some(({ taskId, before }) => taskId === child.id && before !== undefined),
  unchanged: ({ id }) => ({
    kind: 'notice',
    title: 'Nothing landed during the night',
    why: `${nightOf(id).stoppedBecause ?? ''} The report says what held each task up. Closing the night keeps those tasks and their work.`.trim(),
    options: [{ label: 'Close the night', choice: { action: 'accept' } }],
  }),
  mayMerge: ({ id }) => nightOf(id).settings.allowMerge,
  checked({ id }, candidate) {
    const failed = first(ofTask('nightRecords', id).where('passed', '=', false))
    const { settings, stoppedBecause } = nightOf(id)
    // A night that was cut short has not had its workflows tested.
    if (settings.allowMerge && !failed && stoppedBecause === null) landIfUnheld(candidate, 'gate')
  },
}

let watch: NodeJS.Timeout | undefined

/** Keeps the clock going for as long as a night runs. */
export function watchNights(): void {
  if (runningNights().length === 0) return stopWatchingNights()
  watch ??= setInterval(
    () => transaction(() => runningNights().forEach(({ taskId }) => touch(taskId))),
    WATCH_EVERY_MS,
  )
}

export function stopWatchingNights(): void {
  clearInterval(watch)
  watch = undefined
}
