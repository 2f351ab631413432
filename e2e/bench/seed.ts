import { join } from 'node:path'
import { openForge } from '../../src-main/forge.ts'
import { loginEnvironment } from '../../src-main/processes/environment.ts'
import { transaction } from '../../src-main/store/store.ts'
import { createRepository } from '../fixtures/repository.ts'
import { createSandbox } from '../fixtures/sandbox.ts'

const WORDS =
  'order cart invoice customer session refund search image report coupon stock address payment export login email review queue ledger token'.split(
    ' ',
  )

/** Words that differ from one number to the next, and are the same on every run. */
export function phrase(number, length) {
  return Array.from(
    { length },
    (_, at) =>
      WORDS[Math.floor((number * 2654435761 + at * 40503) / WORDS.length ** (at % 5)) % WORDS.length],
  ).join(' ')
}

/** Source files spread over folders of a hundred. */
export function sourceFiles(count, lines, version = 1) {
  const text = (file) =>
    Array.from(
      { length: lines },
      (_, line) => `export const value${line} = compute('${phrase(file + line, 3)}', ${version})\n`,
    ).join('')
  return Object.fromEntries(
    Array.from({ length: count }, (_, file) => [
      `src/part${Math.floor(file / 100)}/file${file}.ts`,
      text(file),
    ]),
  )
}

/**
 * Runs `measure` on a throwaway user with one project, which `fill` has filled through Forge's own core.
 * The project's agent writes the time of its start to `startedAt`, and then is `agent.mjs`.
 */
export async function withWorkspace({ files, settings = {}, fill }, measure) {
  const sandbox = createSandbox()
  const outside = process.env
  try {
    const repository = createRepository(files, { env: sandbox.env })
    const startedAt = join(sandbox.root, 'started-at')
    process.env = { ...sandbox.env, FORGE_ELECTRON: outside.FORGE_ELECTRON }
    await loginEnvironment({ refresh: true })
    const forge = openForge({})
    const call = (method, input) => forge.read(method, input)
    const args = [
      '-c',
      'date +%s%3N > "$0"; exec node "$1"',
      startedAt,
      join(import.meta.dirname, 'agent.mjs'),
    ]
    const agent = {
      driver: 'acp',
      name: 'Bench',
      command: 'sh',
      args,
      model: '',
      accountFolder: '',
      variables: {},
      unrestricted: false,
    }
    const instanceId = await call('agent.save', agent)
    await call('settings.update', { maxAgents: 20 })
    const { id: projectId } = await call('project.add', {
      path: repository.path,
      settings: { instanceId, spare: false, ...settings },
    })
    const addTasks = (count, goal = '') =>
      Promise.all(
        transaction(() =>
          Array.from({ length: count }, (_, at) =>
            call('task.add', { projectId, title: phrase(at, 3 + (at % 5)), goal }),
          ),
        ),
      )
    await fill({ call, projectId, addTasks, repository })
    await forge.close()
    process.env = outside
    return await measure({ env: sandbox.env, root: sandbox.root, repository, projectId, startedAt })
  } finally {
    process.env = outside
    sandbox.remove()
  }
}
