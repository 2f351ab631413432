import type { Stats } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { type FileChange, SUBMODULE_MODE } from '#shared/diff.ts'
import { Problem } from '#shared/problem.ts'
import { listed } from './advice.ts'

/** What is at a path, without following a link. */
export function entryAt(...path: string[]): Promise<Stats | undefined> {
  return lstat(join(...path)).catch(() => undefined)
}

async function filesAt(cwd: string, path: string): Promise<string[]> {
  if (!(await entryAt(cwd, path))?.isDirectory()) return [path]
  const names = await readdir(join(cwd, path))
  return (await Promise.all(names.map((name) => filesAt(cwd, `${path}/${name}`)))).flat()
}

async function displacedBy(cwd: string, { path, newMode }: FileChange): Promise<string[]> {
  const components = path.split('/')
  for (let depth = 1; depth <= components.length; depth++) {
    const place = components.slice(0, depth).join('/')
    const entry = await entryAt(cwd, place)
    if (!entry) return []
    if (!entry.isDirectory()) return [place]
  }
  return newMode === SUBMODULE_MODE ? [] : filesAt(cwd, path)
}

/**
 * The files that applying these changes would destroy though git does not track them: at an added path,
 * inside a folder that becomes a file, or where a folder is needed. Git overwrites ignored ones unasked.
 */
export async function obstacles(cwd: string, changes: FileChange[]): Promise<string[]> {
  const added = changes.filter(({ change }) => change === 'added')
  const deleted = new Set(changes.filter(({ change }) => change === 'deleted').map(({ path }) => path))
  const found = new Set((await Promise.all(added.map((file) => displacedBy(cwd, file)))).flat())
  return [...found.difference(deleted)]
}

/** Throws rather than let any of these files be overwritten. */
export function refuseToOverwrite(paths: string[]): void {
  if (paths.length === 0) return
  throw new Problem(
    `This would overwrite files that git has no copy of: ${listed(paths)}. Move them away, then try again.`,
  )
}
