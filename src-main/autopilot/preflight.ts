import { statfs } from 'node:fs/promises'
import { NIGHT_ROLES, type NightSettings, type PreflightResult } from '#shared/autopilot.ts'
import { isAllowed, partsOf } from '#shared/commands.ts'
import { paragraphs } from '#shared/documents.ts'
import { messageOf, Problem } from '#shared/problem.ts'
import type { Project } from '#shared/project.ts'
import { DRIVERS } from '../agents/drivers.ts'
import { isStructured } from '../agents/instances.ts'
import { findProgram } from '../agents/program.ts'
import { tryInstance } from '../agents/trial.ts'
import { requireRepository } from '../git/repository.ts'
import { gitFields } from '../git/run.ts'
import { targetTip } from '../github/target.ts'
import { loginEnvironment } from '../processes/environment.ts'
import { publish } from '../store/feed.ts'
import { checkBase } from '../verification/checks.ts'
import { isRed } from '../verification/results.ts'
import { dataFolder } from '../workspace.ts'
import { instanceFor } from './records.ts'

/** For what setup installs in one worktree, which cannot be known beforehand. */
const SETUP_BYTES = 2 ** 30

type Trial = [name: string, attempt: () => unknown, mendIn?: PreflightResult['mendIn']]

function failIf(condition: boolean, message: string): void {
  if (condition) throw new Problem(message)
}

async function checksPass(project: Project, signal: AbortSignal): Promise<void> {
  const checks = project.settings.checks.filter(({ required }) => required)
  failIf(
    checks.length === 0,
    "Only Forge's own checks decide what is green. Add a required check in the project's settings.",
  )
  const results = await checkBase(project, null, await targetTip(project), checks, signal)
  const bad = results.filter((result) => isRed(result) || result.state === 'void')
  if (bad.length === 0) return
  throw new Problem(`Make ${bad.map(({ name }) => name).join(', ')} pass on ${project.baseBranch} first.`, {
    detail: bad.map(({ output }) => output).join('\n'),
  })
}

async function hasRoom(project: Project, { parallel }: NightSettings): Promise<void> {
  const entries = await gitFields(project.path, 'ls-tree -r -l -z', [await targetTip(project)])
  const checkout = entries.reduce((bytes, entry) => bytes + (Number(entry.split(/\s+/, 4)[3]) || 0), 0)
  // Each running task has a worktree and so has its tester. The night, the spare and the landing have one each.
  const needed = (2 * parallel + 3) * (checkout + SETUP_BYTES)
  const { bavail, bsize } = await statfs(dataFolder())
  const gb = (bytes: number): string => `${(bytes / 1e9).toFixed(1)} GB`
  failIf(
    bavail * bsize < needed,
    `The night may need ${gb(needed)}, and ${gb(bavail * bsize)} are free. Clean up in Settings, or run fewer at once.`,
  )
}

function mayWorkUnattended({ settings: { allowRules } }: Project, settings: NightSettings): void {
  const instances = NIGHT_ROLES.map((role) => instanceFor({ settings }, role))
  const terminal = instances.find((instance) => !isStructured(instance))
  failIf(
    terminal !== undefined,
    `${terminal?.name} runs in a terminal and needs a person. Choose another agent.`,
  )
  const prefixes = allowRules.filter(({ kind }) => kind === 'command').map(({ pattern }) => pattern)
  const denied = settings.commands.filter((command) => !isAllowed(command, prefixes))
  const asks = instances
    .slice(0, 2)
    .some(({ unrestricted, driver }) => !unrestricted && DRIVERS[driver].strategy !== 'codex')
  failIf(
    asks && denied.length > 0,
    `Nobody will be there to allow ${denied.join(', ')}. Add an allow rule for each in the project's settings.`,
  )
}

/** Tries everything that the night depends on, and reports every failure at once. */
export async function preflight(
  project: Project,
  settings: NightSettings,
  signal: AbortSignal,
): Promise<PreflightResult[]> {
  const env = await loginEnvironment({ refresh: true })
  const agents = new Map(
    NIGHT_ROLES.map((role) => instanceFor({ settings }, role)).map((one) => [
      `${one.name} ${one.model}`.trim(),
      one,
    ]),
  )
  const programs = new Set(settings.commands.map((command) => partsOf(command)?.[0]?.words[0] ?? command))
  const trials: Trial[] = [
    ...[...agents].map(([name, instance]): Trial => [
      `${name} answers`,
      () => tryInstance(instance, signal),
      'settings',
    ]),
    ['The repository is ready', () => requireRepository(project.path), 'project'],
    [`Setup and checks pass on ${project.baseBranch}`, () => checksPass(project, signal), 'project'],
    ['The agents can work unattended', () => mayWorkUnattended(project, settings), 'project'],
    ['There is room on the disk', () => hasRoom(project, settings), 'settings'],
    ...[...new Set(settings.variables)].map((name): Trial => [
      `${name} is set`,
      () => failIf(!env[name], `Export ${name} in your shell profile.`),
    ]),
    ...[...programs].map((program): Trial => {
      const path = program.startsWith('./') ? `${project.path}/${program}` : program
      return [
        `${program} is installed`,
        async () => failIf(!(await findProgram(path, env)), `Install ${program}, or put it on your PATH.`),
      ]
    }),
  ]
  const explain = (error: unknown): string =>
    paragraphs(messageOf(error), error instanceof Problem && error.detail)
  const finished = new Map<Trial, PreflightResult>()
  const results = (): PreflightResult[] => trials.flatMap((trial) => finished.get(trial) ?? [])
  const tell = (): void => {
    const pending = trials.filter((trial) => !finished.has(trial)).map(([name]) => name)
    if (!signal.aborted) publish({ topic: 'preflight', results: results(), pending })
  }
  tell()
  await Promise.all(
    trials.map(async (trial) => {
      const [name, attempt, mendIn] = trial
      finished.set(trial, { name, mendIn, failure: await Promise.try(attempt).then(() => null, explain) })
      tell()
    }),
  )
  return results()
}
