import type { MethodName, Result } from '#shared/contract/index.ts'
import { prose } from '#shared/contract/method.ts'
import { Problem } from '#shared/problem.ts'
import type { Handlers } from '../handlers.ts'
import { type Caller, defineTool, type Tool } from '../mcp/tool.ts'
import { touch } from '../store/feed.ts'
import { find, get, update } from '../store/rows.ts'
import { all, db } from '../store/store.ts'
import { isUnattended } from '../tasks/behaviour.ts'
import { writeMemory } from '../tree/edit.ts'
import { exportTree } from '../tree/files/export.ts'
import { choicesIn } from './choices.ts'
import { endNight } from './morning.ts'
import { preflight } from './preflight.ts'
import { keep, nightOf } from './records.ts'
import { filesOf, reportOf } from './report.ts'
import { startNight } from './start.ts'

/** The input that last passed the pre-flight, with the project's settings as they were then. */
let cleared: string | undefined
let underWay: AbortController | undefined

function clearance(input: { projectId: number; settings: object }): string {
  return JSON.stringify([input.settings, get('projects', input.projectId)])
}

function nightsIn(projectId: number): Result<'autopilot.nights'> {
  const nights = db
    .selectFrom('nights')
    .innerJoin('tasks', 'tasks.id', 'taskId')
    .where('projectId', '=', projectId)
  return all(nights.select(['taskId', 'startedAt', 'endedAt']).orderBy('taskId', 'desc'))
}

export const autopilotHandlers: Handlers<Extract<MethodName, `autopilot.${string}`>> = {
  'autopilot.choices': ({ projectId }) => choicesIn(projectId),
  async 'autopilot.preflight'(input, signal) {
    const checked = clearance(input)
    underWay?.abort()
    underWay = new AbortController()
    const either = AbortSignal.any([signal, underWay.signal])
    const results = await preflight(get('projects', input.projectId), input.settings, either)
    if (either.aborted) throw new Problem('The pre-flight was cancelled.')
    cleared = results.every(({ failure }) => failure === null) ? checked : undefined
    return results
  },
  'autopilot.cancelPreflight': () => underWay?.abort(),
  'autopilot.start'(input) {
    if (cleared !== clearance(input)) throw new Problem('Run the pre-flight first, and mend what it finds.')
    if (nightsIn(input.projectId).some(({ endedAt }) => endedAt === null)) {
      throw new Problem('A night is already under way in this project. Stop it first.')
    }
    const taskId = startNight(input)
    cleared = undefined
    return taskId
  },
  'autopilot.stop'({ taskId }) {
    if (nightOf(taskId).endedAt === null) endNight(nightOf(taskId), 'You stopped it.')
    touch(taskId)
  },
  'autopilot.nights': ({ projectId }) => nightsIn(projectId),
  'autopilot.report'({ projectId, taskId }) {
    const found = nightsIn(projectId).find((night) => taskId === undefined || night.taskId === taskId)
    return found ? reportOf(nightOf(found.taskId)) : null
  },
  'autopilot.export': ({ taskId }) =>
    exportTree(get('tasks', taskId).projectId, filesOf(reportOf(nightOf(taskId)))),
}

function buildsTonight({ taskId, role }: Caller): boolean {
  const task = find('tasks', taskId)
  return role === 'implementer' && task !== undefined && isUnattended(task)
}

export const NIGHT_TOOLS: Tool[] = [
  defineTool({
    name: 'submit_test_spec',
    description:
      'Hands in, as Markdown, what a tester should try: the expected behaviour, inputs and edge cases.',
    input: { markdown: prose.trim().min(1) },
    offered: buildsTonight,
    run({ markdown }, { taskId }) {
      const task = get('tasks', taskId)
      keep(nightOf(task.parentId), task.id, 'test-spec', markdown)
      return 'Received.'
    },
  }),
  defineTool({
    name: 'hand_off',
    description:
      'Passes the work to a fresh conversation. Say what is done, what remains, the decisions taken and the pitfalls.',
    input: { markdown: prose.trim().min(1) },
    offered: buildsTonight,
    run({ markdown }, { projectId, taskId }) {
      const task = get('tasks', taskId)
      keep(nightOf(task.parentId), task.id, 'handoff', markdown)
      writeMemory({ projectId, taskId }, 'handoff', markdown)
      update('tasks', task.id, { handoff: 'writing' })
      return 'Received. End your turn now.'
    },
  }),
]
