import { z } from 'zod'
import type { Project } from '#shared/project.ts'
import { isSensitive } from '#shared/sensitive.ts'
import { readBlob } from '../git/diff.ts'
import { blobIds } from '../git/refs.ts'

const MAX_MANIFEST_BYTES = 2 ** 20
/** A monorepo has many manifests. Past this many changed ones, the rest are pointed out unread. */
const MAX_MANIFESTS = 20

/** What in a package.json decides what a check or a hook does. A new dependency alone does not. */
const TOOLING =
  /^(scripts|jest|vitest|ava|mocha|c8|nyc|eslintConfig|eslintIgnore|lint-staged|simple-git-hooks|husky)$/

const manifest = z.looseObject({ scripts: z.record(z.string(), z.string()).default({}) })

export async function readManifest(
  repo: string,
  commit: string,
  path: string,
): Promise<z.output<typeof manifest> | undefined> {
  const id = (await blobIds(repo, commit, [path])).get(path)
  try {
    return manifest.parse(JSON.parse(String(id && (await readBlob(repo, id, MAX_MANIFEST_BYTES)))))
  } catch {
    return undefined
  }
}

async function toolingOf(repo: string, commit: string, path: string): Promise<string> {
  return JSON.stringify(
    Object.entries((await readManifest(repo, commit, path)) ?? {}).filter(([key]) => TOOLING.test(key)),
  )
}

/** Adds only the scripts that the commands reach: `start` names the program itself, which every task changes. */
export function withScriptsReached(commands: string[], scripts: Record<string, string> = {}): string[] {
  const reached = new Set(commands)
  for (const command of reached) {
    const words = command.split(/[\s;&|'"]+/).flatMap((word) => [word, `pre${word}`, `post${word}`])
    for (const [name, line] of Object.entries(scripts)) if (words.includes(name)) reached.add(line)
  }
  return [...reached]
}

/** Those of the changed paths that could make the checks prove less than they did. */
export async function sensitivePaths(
  { path: repo, settings }: Project,
  base: string,
  commit: string,
  paths: string[],
): Promise<string[]> {
  const own = [settings.setupCommand, ...settings.checks.map(({ command }) => command)]
  const usesScripts = own.some((command) => /\b(npm|pnpm|yarn|bun)\b/.test(command))
  const scripts = usesScripts ? (await readManifest(repo, base, 'package.json'))?.scripts : undefined
  const commands = withScriptsReached(own, scripts)
  const manifests = paths.filter((path) => /(^|\/)package\.json$/.test(path))
  const retooled = manifests.slice(MAX_MANIFESTS)
  for (const path of manifests.slice(0, MAX_MANIFESTS)) {
    const [before, after] = await Promise.all([toolingOf(repo, base, path), toolingOf(repo, commit, path)])
    if (before !== after) retooled.push(path)
  }
  return paths.filter((path) => retooled.includes(path) || isSensitive(path, commands))
}
