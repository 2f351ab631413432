import { z } from 'zod'
import { DRIVER_IDS } from '../agent.ts'
import type { AgentChoice, DetectedDriver, Inspection, Overview, Project, StorageItem } from '../project.ts'
import type { Verification } from '../verification.ts'
import { id, line, ofProject, scriptable, takes, text } from './method.ts'

const filled = line.min(1)

const check = z.object({
  name: text(60).trim().min(1),
  command: filled,
  timeLimitSeconds: z.int().min(1).max(86_400),
  required: z.boolean(),
  paths: z.array(filled).max(100),
})

const settings = z
  .object({
    setupCommand: line,
    copyFiles: z.array(filled).max(100),
    devCommand: line,
    checks: z
      .array(check)
      .max(50)
      .refine(
        (all) => new Set(all.map(({ name }) => name)).size === all.length,
        'Two checks have the same name',
      ),
    allowRules: z.array(z.object({ kind: z.enum(['command', 'tool']), pattern: filled })).max(1000),
    landing: z.enum(['local', 'pull_request', 'push']),
    remote: filled,
    push: z.boolean(),
    requireCi: z.boolean(),
    landAs: z.enum(['squash', 'merge']),
    branchPattern: text(100)
      .trim()
      .regex(
        /^(\w|\{number\}|\{slug\})([\w./-]|\{number\}|\{slug\})*$/,
        'Use letters, digits, / - _ . {number} and {slug}',
      ),
    spare: z.boolean(),
    submodules: z.boolean(),
    maxInReview: id.nullable(),
    instanceId: id.nullable(),
  })
  .partial()

export const projectMethods = {
  overview: takes({}).returns<Overview>(),
  'settings.update': takes({
    maxAgents: z.int().min(1).max(100).optional(),
    maxChecks: z.int().min(1).max(64).optional(),
    editorCommand: line.optional(),
  }).returns(),

  'project.inspect': takes({ path: filled }).returns<Inspection>(),
  /** Makes the repository, its identity and its first commit, whichever are missing. */
  'project.repair': takes({
    path: filled,
    identity: z.object({ name: filled, email: filled }).optional(),
  }).returns<Inspection>(),
  /** Trusts the repository with the settings that the person confirmed, and tries them on the base. */
  'project.add': takes({ path: filled, baseBranch: filled.optional(), settings }).returns<Project>(),
  /** Adds it with no commands set. Adding a known repository again returns it. */
  'project.register': takes({ path: filled }, scriptable).returns<Project>(),
  /** The project that holds the folder, which may be one of its worktrees. */
  'project.find': takes({ path: filled }, scriptable).returns<Project>(),
  'project.sample': takes({}).returns<Project>(),
  /** `path` points a project at its repository's new place. */
  'project.update': takes({
    ...ofProject,
    name: text(100).trim().min(1).optional(),
    path: filled.optional(),
    baseBranch: filled.optional(),
    settings: settings.optional(),
  }).returns(),
  /** The repository as it is now. `problem` says why tasks cannot start. */
  'project.health': takes(ofProject).returns<{
    problem: string | null
    missing: boolean
    branches: string[]
    suggestions: Extract<Inspection, { kind: 'ready' }>['suggestions'] | null
  }>(),
  /** Looks again at what would conflict, in every project. */
  'project.look': takes({}).returns(),
  /** Runs the setup command and the checks on the base branch. */
  'project.try': takes(ofProject).returns(),
  'project.trial': takes(ofProject).returns<{
    running: boolean
    failure: string | null
    checks: Verification[]
  }>(),
  /** Forgets the project and its tasks. The repository and every branch with unlanded work stay. */
  'project.remove': takes(ofProject).returns(),

  'agent.list': takes({}).returns<AgentChoice[]>(),
  /** Reads the login environment again and asks each program for its version. */
  'agent.detect': takes({}).returns<DetectedDriver[]>(),
  'agent.save': takes({
    id: id.optional(),
    driver: z.enum(DRIVER_IDS),
    name: text(60).trim().min(1),
    command: line,
    args: z.array(text(4096)).max(100),
    model: line,
    accountFolder: line,
    variables: z.record(z.string().regex(/^[A-Za-z_]\w*$/), text(8192)),
    unrestricted: z.boolean(),
  }).returns<number>(),
  'agent.remove': takes({ instanceId: id }).returns(),
  /** Has the agent answer one short prompt. */
  'agent.test': takes({ instanceId: id }).returns<{ ok: boolean; message: string }>(),

  /** Where `forge` is on the login shell's PATH. */
  'command.find': takes({}).returns<string | null>(),
  /** Gives what the person still has to do, if anything. */
  'command.putOnPath': takes({}).returns<string | null>(),

  'storage.list': takes({}).returns<StorageItem[]>(),
  'storage.clean': takes({ ids: z.array(line).max(10_000) }).returns(),
}
