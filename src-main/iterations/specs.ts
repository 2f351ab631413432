import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { slugOf } from '#shared/format.ts'
import { SUBJECT_NAMES } from '#shared/plan.ts'
import { messageOf } from '#shared/problem.ts'
import { placeOf } from '../environments/worktrees.ts'
import { latestPlan } from '../plans/plans.ts'
import { ofTask } from '../store/rows.ts'
import { all } from '../store/store.ts'
import { note } from '../tasks/activity.ts'
import { iterationOf } from './records.ts'
import { STAGE_OF } from './stages.ts'

/** Writes the Iteration's documents into its worktree, so that they are reviewed and land with it. */
export function writeSpecs(taskId: number): void {
  const { slug, request } = iterationOf(taskId)
  const files = [
    ['request.md', request],
    ...Object.values(STAGE_OF).map(({ subject }) => [
      `${SUBJECT_NAMES[subject]}.md`,
      latestPlan(taskId, subject)?.markdown,
    ]),
    ...all(ofTask('artifacts', taskId)).map(({ id, name, format, content }) => [
      `${slugOf(name)}-${id}.${format}`,
      content,
    ]),
  ]
  try {
    const folder = ['specs', slug].reduce((parent, name) => {
      const path = join(parent, name)
      mkdirSync(path, { recursive: true })
      if (realpathSync(path) !== path) throw new Error(`${path} is a link.`)
      return path
    }, placeOf(taskId).cwd)
    for (const [name = '', content] of files) {
      if (!content) continue
      // Removed first, so that a link of that name is replaced and not followed.
      rmSync(join(folder, name), { force: true })
      writeFileSync(join(folder, name), `${content.trimEnd()}\n`)
    }
  } catch (error) {
    note(taskId, 'plan', 'The specs could not be written', { tone: 'fail', detail: messageOf(error) })
  }
}
