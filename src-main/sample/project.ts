import { mkdir, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { ProjectSettings } from '#shared/project.ts'
import { hasIdentity, initRepository } from '../git/repository.ts'
import { FIRST_FILES, SCRIPT, type ScriptedTask } from './script.ts'

interface Sample {
  settings: Partial<ProjectSettings>
  tasks: Pick<ScriptedTask, 'title' | 'goal' | 'criteria' | 'after'>[]
}

/** Makes the sample's repository in a new folder, and gives the settings and tasks that go with it. */
export async function createSampleRepository(path: string): Promise<Sample> {
  for (const [name, content] of Object.entries(FIRST_FILES)) {
    await mkdir(dirname(join(path, name)), { recursive: true })
    await writeFile(join(path, name), content)
  }
  const identity = (await hasIdentity(path))
    ? undefined
    : { name: 'Forge Sample', email: 'sample@forge.invalid' }
  await initRepository(path, { identity })
  return {
    settings: {
      checks: [{ name: 'test', command: 'node --test', timeLimitSeconds: 120, required: true, paths: [] }],
    },
    tasks: SCRIPT.map(({ title, goal, criteria, after }) => ({ title, goal, criteria, after })),
  }
}
