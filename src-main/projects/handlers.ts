import { randomBytes } from 'node:crypto'
import { existsSync } from 'node:fs'
import type { MethodName } from '#shared/contract/index.ts'
import { messageOf } from '#shared/problem.ts'
import type { Project } from '#shared/project.ts'
import { addInstance, listInstances } from '../agents/instances.ts'
import { branchTip, findBranchTip, resolveRef } from '../git/refs.ts'
import { trackingRef } from '../git/remote.ts'
import { inspectRepository, requireRepository } from '../git/repository.ts'
import { targetOf } from '../github/target.ts'
import type { Handlers } from '../handlers.ts'
import { lookAtTargets } from '../landing/lookSoon.ts'
import { enqueue } from '../operations/queue.ts'
import { publish, touch } from '../store/feed.ts'
import { get, update } from '../store/rows.ts'
import { all, db, first, transaction } from '../store/store.ts'
import { admitQueued, YES } from '../tasks/refresh.ts'
import { dataFolder } from '../workspace.ts'
import { overview } from './overview.ts'
import { addProject, findProject, inspect, repair, tryProject } from './projects.ts'
import { relocate, removeProject } from './removal.ts'
import { changeAppSettings, changeProjectSettings } from './settings.ts'
import { suggest } from './suggestions.ts'

async function addSample(): Promise<Project> {
  const { createSampleRepository, fillSample } = await import('../sample/project.ts')
  const path = dataFolder('samples', randomBytes(3).toString('hex'), 'sample')
  const settings = await createSampleRepository(path)
  const agent = listInstances().find(({ driver }) => driver === 'sample') ?? addInstance('sample')
  publish({ topic: 'agents' })
  const project = await addProject(path, { ...settings, instanceId: agent.id })
  transaction(() => fillSample(project.id))
  return project
}

/** Gives the write that sends to the new base the tasks whose target was the old one, if that is gone. */
async function followBase(before: Project, baseBranch: string): Promise<() => void> {
  const { id: projectId, path, baseBranch: branch, settings } = before
  const [, local, fetched] = await Promise.all([
    branchTip(path, baseBranch),
    findBranchTip(path, branch),
    resolveRef(path, trackingRef({ remote: settings.remote, branch })),
  ])
  return () => {
    const tasks = db.selectFrom('tasks').selectAll().where('projectId', '=', projectId)
    // A done task's cleanup still reads its target.
    const kept = db.selectFrom('worktrees').select('taskId').where('state', '!=', 'removed')
    const open = tasks.where((eb) => eb('doneAt', 'is', null).or('id', 'in', kept))
    for (const task of all(open.where('targetBranch', '=', branch))) {
      if (targetOf(before, task).remote ? fetched : local) continue
      update('tasks', task.id, { targetBranch: baseBranch })
      touch(task.id)
    }
  }
}

export const projectHandlers: Handlers<
  Extract<MethodName, `project.${string}`> | 'overview' | 'settings.update'
> = {
  overview,
  'settings.update'(changes) {
    changeAppSettings(changes)
    admitQueued()
  },
  'project.inspect': ({ path }) => inspect(path),
  'project.repair': ({ path, identity }) => repair(path, identity),
  'project.add': ({ path, settings, baseBranch }) => addProject(path, settings, baseBranch),
  'project.register': ({ path }) => addProject(path, {}),
  'project.find': ({ path }) => findProject(path),
  'project.sample': addSample,

  async 'project.update'({ projectId, name, path, baseBranch, settings }) {
    if (path) await relocate(get('projects', projectId), path)
    const before = get('projects', projectId)
    const retarget =
      baseBranch && baseBranch !== before.baseBranch ? await followBase(before, baseBranch) : null
    transaction(() => {
      retarget?.()
      update('projects', projectId, { name, baseBranch })
      changeProjectSettings(projectId, settings ?? {})
      const now = get('projects', projectId)
      const forSpare = ({
        baseBranch: base,
        settings: { spare, setupCommand, submodules, landing, remote },
      }: Project): string => JSON.stringify([base, spare, setupCommand, submodules, landing, remote])
      if (forSpare(now) !== forSpare(before)) enqueue('spare', { projectId }, {})
      // What the checks say of a candidate depends on which checks there are.
      const waiting = db
        .selectFrom('tasks')
        .select('id')
        .where('inbox', '=', YES)
        .where('projectId', '=', projectId)
      for (const { id } of all(waiting)) touch(id)
      admitQueued()
    })
  },

  async 'project.health'({ projectId }) {
    const { path, baseBranch } = get('projects', projectId)
    if (!existsSync(path)) {
      return {
        problem: `The repository is no longer at ${path}. Locate it, or move it back.`,
        missing: true,
        branches: [],
        suggestions: null,
      }
    }
    const problem = await Promise.all([requireRepository(path), branchTip(path, baseBranch)]).then(
      () => null,
      messageOf,
    )
    const found = await Promise.all([inspectRepository(path), suggest(path)]).catch(() => undefined)
    return { problem, missing: !found, branches: found?.[0].branches ?? [], suggestions: found?.[1] ?? null }
  },

  'project.look': lookAtTargets,
  'project.try': ({ projectId }) => tryProject(get('projects', projectId)),
  'project.trial'({ projectId }) {
    const trials = db
      .selectFrom('operations')
      .selectAll()
      .where('projectId', '=', projectId)
      .where('kind', '=', 'trial')
    const trial = first(trials.orderBy('id', 'desc').limit(1))
    return {
      running: trial?.state === 'pending' || trial?.state === 'running',
      failure: trial?.state === 'failed' ? trial.failure : null,
      checks: all(
        db
          .selectFrom('verifications')
          .selectAll()
          .where('projectId', '=', projectId)
          .where('taskId', 'is', null)
          .orderBy('id'),
      ),
    }
  },
  'project.remove': ({ projectId }) => removeProject(get('projects', projectId)),
}
