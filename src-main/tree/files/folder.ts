import { hash } from 'node:crypto'
import type { Stats } from 'node:fs'
import { lstat, readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'

export const FOLDER = '.feat-tree'

/** Never follows a link. */
export function statOf(path: string): Promise<Stats | undefined> {
  return lstat(path).catch(() => undefined)
}

export function hashOf(content: string | Buffer): string {
  return hash('sha256', content)
}

export function memoryPath(name: string): string {
  return name === 'context' ? 'CONTEXT.md' : `memories/${name}.md`
}

export interface MemoryFile {
  path: string
  name: string
  text: string
  hash: string
}

/** What a checkout holds for an import. `left` names what is there and cannot be imported. */
export interface Source {
  /** `mark` changes whenever the database or its log does. */
  database: { path: string; mark: string } | null
  memories: MemoryFile[]
  left: string[]
}

async function findDatabase(folders: string[]): Promise<Source['database']> {
  for (const path of folders.map((folder) => join(folder, 'features.db'))) {
    const stats = await Promise.all([statOf(path), statOf(`${path}-wal`)])
    if (stats[0]?.isFile())
      return { path, mark: stats.map((stat) => `${stat?.size} ${stat?.mtimeMs}`).join() }
  }
  return null
}

export async function readSource(checkout: string): Promise<Source> {
  const folder = join(checkout, FOLDER)
  const isFolder = (await statOf(folder))?.isDirectory() === true
  // The earliest versions kept their database at the top of the repository.
  const source: Source = {
    database: await findDatabase(isFolder ? [folder, checkout] : [checkout]),
    memories: [],
    left: [],
  }

  async function visit(path: string): Promise<void> {
    const stat = await statOf(join(folder, path))
    if (stat?.isDirectory()) {
      for (const name of (await readdir(join(folder, path))).sort()) await visit(`${path}/${name}`)
    } else if (stat?.isFile() && path.endsWith('.md')) {
      const bytes = await readFile(join(folder, path))
      let name = path === memoryPath('context') ? 'context' : path.slice('memories/'.length, -'.md'.length)
      name = name.replaceAll(/^\.|[/\\\p{Cc}]|^$/gu, '-')
      const isTaken = (): boolean =>
        source.memories.some((other) => other.name === name) ||
        (name === 'context' && path !== memoryPath(name))
      while (isTaken()) name += '-2'
      source.memories.push({ path, name, text: bytes.toString(), hash: hashOf(bytes) })
    } else if (stat) {
      source.left.push(
        `${path} is ${stat.isSymbolicLink() ? 'a link' : 'no Markdown file'}, and was not read.`,
      )
    }
  }
  if (isFolder) for (const path of [memoryPath('context'), 'memories']) await visit(path)
  return source
}
