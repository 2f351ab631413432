import { existsSync } from 'node:fs'
import { cp, lstat, readFile, rm } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { localChanges } from '../git/worktree.ts'
import type { Worktree } from '../store/tables.ts'
import { dataFolder } from '../workspace.ts'
import type { Place } from './worktrees.ts'

/** What tools make again by themselves, and is too large to keep for nothing. */
const REGENERATED =
  /^(node_modules|target|dist|build|out|coverage|__pycache__|\.?venv|\.(next|nuxt|svelte-kit|turbo|cache|gradle|tox|\w+_cache)|\.DS_Store|.*\.(pyc|tsbuildinfo))$/

export function savedFolder({ path }: Worktree): string {
  return dataFolder('saved', basename(path))
}

async function isPlainCopy({ cwd, project }: Place, file: string): Promise<boolean> {
  const [here, there] = await Promise.all(
    [cwd, project.path].map((top) => readFile(join(top, file)).catch(() => null)),
  )
  return Boolean(here && there && here.equals(there))
}

/** A folder counts as setup's whatever happens in it, as tools write there all the time. */
async function isAsSetupLeftIt({ cwd, worktree: { made, madeAt } }: Place, entry: string): Promise<boolean> {
  if (!made.includes(entry)) return false
  return entry.endsWith('/') || Math.floor((await lstat(join(cwd, entry))).mtimeMs) <= (madeAt ?? 0)
}

/** Copies aside the files that no checkpoint holds and that setup would not make again. Gives their paths. */
export async function saveIgnoredFiles(place: Place): Promise<string[]> {
  const { cwd, worktree } = place
  const { ignored } = await localChanges(cwd)
  const saved: string[] = []
  for (const entry of new Set([...ignored, ...worktree.exclude])) {
    const copied = worktree.copied.includes(entry)
    if (REGENERATED.test(basename(entry)) || !existsSync(join(cwd, entry))) continue
    if (copied ? await isPlainCopy(place, entry) : await isAsSetupLeftIt(place, entry)) continue
    const filter = (source: string): boolean => basename(source) !== 'node_modules'
    await cp(join(cwd, entry), join(savedFolder(worktree), entry), {
      recursive: true,
      verbatimSymlinks: true,
      filter,
    })
    saved.push(entry)
  }
  return saved
}

export async function returnSavedFiles(from: Worktree, cwd: string): Promise<void> {
  if (!existsSync(savedFolder(from))) return
  await cp(savedFolder(from), cwd, { recursive: true, verbatimSymlinks: true })
  await rm(savedFolder(from), { recursive: true })
}
