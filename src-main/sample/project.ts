import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { ProjectSettings } from '#shared/project.ts'
import { hasIdentity, initRepository } from '../git/repository.ts'
import { createTask } from '../tasks/edit.ts'
import { addEntry, writeMemory } from '../tree/edit.ts'
import { FIRST_FILES, SCRIPT } from './script.ts'
import { CONTEXT, FEATURES, WORKFLOW } from './tree.ts'

/** Makes the sample's repository in a new folder, and gives the settings that go with it. */
export async function createSampleRepository(path: string): Promise<Partial<ProjectSettings>> {
  for (const [name, content] of Object.entries(FIRST_FILES)) {
    await mkdir(dirname(join(path, name)), { recursive: true })
    await writeFile(join(path, name), content)
  }
  const identity = (await hasIdentity(path))
    ? undefined
    : { name: 'Forge Sample', email: 'sample@forge.invalid' }
  await initRepository(path, { identity })
  return {
    checks: [{ name: 'test', command: 'node --test', timeLimitSeconds: 120, required: true, paths: [] }],
  }
}

/** Gives the sample its tree, its product context and its tasks. */
export function fillSample(projectId: number): void {
  const scope = { projectId, taskId: null }
  const ids = new Map(
    Object.entries(FEATURES).map(([key, fields]) => [key, addEntry(scope, 'feature', key, fields).id]),
  )
  addEntry(scope, 'workflow', 'buy_tea', WORKFLOW)
  writeMemory(scope, 'context', CONTEXT)
  for (const { title, goal, criteria, after, feature } of SCRIPT)
    createTask(projectId, { title, goal, criteria, after, featureId: ids.get(feature), start: false })
}
