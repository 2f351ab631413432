import { setTimeout } from 'node:timers/promises'
import { bullets, paragraphs } from '#shared/documents.ts'
import { shortId } from '#shared/format.ts'
import { messageOf } from '#shared/problem.ts'
import type { Entry } from '#shared/tree.ts'
import { taskText } from '../agents/prompt.ts'
import { placeOf } from '../environments/worktrees.ts'
import { branchTip } from '../git/refs.ts'
import { enqueue, type Perform } from '../operations/queue.ts'
import { isCurrent, type StoredCandidate } from '../reviews/current.ts'
import { judgeCommit, NoVerdict, type Verdict, verdictText } from '../reviews/judge.ts'
import { recordOpinion, rejection, reviewCandidate } from '../reviews/opinion.ts'
import { queueLanding } from '../reviews/verdicts.ts'
import { find, get } from '../store/rows.ts'
import { note } from '../tasks/activity.ts'
import { isUnattended } from '../tasks/behaviour.ts'
import { setDoing } from '../tasks/doing.ts'
import { limitLiftsAt } from '../tasks/pause.ts'
import { sendBack } from '../tasks/sendBack.ts'
import { instanceFor, keep, lastRecord, nightOf, type NightRow } from './records.ts'

const TESTER =
  "You are testing another agent's work, which is checked out and set up in this folder. Run real tests: a claim, or reading the code, proves nothing. You may add scratch files. Fix nothing, and change no file that is there. Approve only if everything passed, and put what you ran and saw in the summary."

/** Waits out rate limits. An agent that is signed out fails the step, and any other lack of a verdict is one against the work. */
async function insist(taskId: number, signal: AbortSignal, hear: () => Promise<Verdict>): Promise<Verdict> {
  for (let limits = 1; ; limits++) {
    try {
      return await hear()
    } catch (error) {
      if (!(error instanceof NoVerdict)) throw error
      if (error.resetAt === undefined)
        return { approved: false, summary: paragraphs(error.message, error.detail), findings: [] }
      setDoing(taskId, 'waiting', 'Waiting out a rate limit')
      const liftsAt = limitLiftsAt({ resetAt: error.resetAt, detail: error.message }, limits)
      await setTimeout(liftsAt - Date.now(), null, { signal })
    }
  }
}

function testCandidate(
  night: NightRow,
  { taskId, commit }: StoredCandidate,
  signal: AbortSignal,
): Promise<Verdict> {
  const task = get('tasks', taskId)
  const spec =
    lastRecord(taskId, 'test-spec')?.markdown ?? 'The implementer wrote none. Test what the task asks for.'
  const prompt = paragraphs(TESTER, taskText(task), '## The test spec', spec)
  return judgeCommit({ task, role: 'tester', instance: instanceFor(night, 'tester'), commit, prompt }, signal)
}

/** After Forge's own checks, a tester and then a reviewer judge the candidate. Each can only stop it. */
export const examine: Perform<'examine'> = async ({ taskId, intent: { candidateId, role } }, signal) => {
  const candidate = get('candidates', candidateId)
  const night = nightOf(get('tasks', taskId).parentId)
  const instance = instanceFor(night, role)
  if (!isCurrent(candidate)) return
  setDoing(taskId, 'check', role === 'tester' ? 'Testing' : 'Reviewing')
  const told = taskText(get('tasks', taskId))
  const verdict = await insist(taskId, signal, () =>
    role === 'tester'
      ? testCandidate(night, candidate, signal)
      : reviewCandidate(candidate, instance, signal),
  )
  return () => {
    const task = get('tasks', taskId)
    const edited = taskText(task) !== told
    const { approved: passed } = verdict
    keep(night, taskId, role === 'tester' ? 'test-results' : 'review', verdictText(verdict), { passed })
    if (role === 'reviewer') recordOpinion(candidate, instance, verdict, edited)
    else
      note(taskId, 'check', `The tester ${passed ? 'passed' : 'failed'}`, { code: shortId(candidate.commit) })
    if (!isCurrent(candidate) || task.intent !== 'start' || !isUnattended(task)) return
    if (edited) enqueue('examine', task, { candidateId, role: 'tester' })
    else if (!passed) sendBack(taskId, rejection(`The ${role} turned the work down`, verdict))
    else if (role === 'tester') enqueue('examine', task, { candidateId, role: 'reviewer' })
    else queueLanding(candidate, { by: 'agent', override: null })
  }
}

async function testWorkflow(night: NightRow, workflow: Entry, signal: AbortSignal): Promise<Verdict> {
  const { key, name, description, steps } = workflow
  const { task, project, branch } = placeOf(night.taskId)
  const prompt = paragraphs(
    TESTER,
    `# Workflow ${key}: ${name}`,
    'Test it from end to end.',
    description,
    bullets('## Steps', steps),
  )
  const hearing = { task, role: 'tester', instance: instanceFor(night, 'tester'), prompt } as const
  const commit = await branchTip(project.path, branch)
  setDoing(task.id, 'check', `Testing the workflow ${name}`)
  return insist(task.id, signal, () => judgeCommit({ ...hearing, commit }, signal))
}

/** Has the tester go through one workflow from end to end, on all that the night has built. */
export const walkWorkflow: Perform<'walk'> = async ({ taskId, intent }, signal) => {
  const night = nightOf(taskId)
  const workflow = find('entries', intent.workflowId)
  if (!workflow) return
  const verdict = await testWorkflow(night, workflow, signal).catch((error: unknown) => {
    // Without a result the night would ask for this test again, and never end.
    signal.throwIfAborted()
    return { approved: false, summary: messageOf(error), findings: [] }
  })
  const { key } = workflow
  return () => keep(night, taskId, 'workflows', verdictText(verdict), { passed: verdict.approved, key })
}
