import { randomUUID } from 'node:crypto'
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import PQueue from 'p-queue'
import { messageOf } from '#shared/problem.ts'
import type { ExportReport } from '#shared/tree.ts'
import type { Perform } from '../../operations/queue.ts'
import { get } from '../../store/rows.ts'
import { transaction } from '../../store/store.ts'
import { listMemories } from '../read.ts'
import { treeRecord, updateTree } from '../state.ts'
import { FOLDER, hashOf, memoryPath, statOf } from './folder.ts'
import { noteImported } from './import.ts'
import { markdownOf } from './markdown.ts'

/** Two exports at once would take each other's files for the user's edits. */
const turns = new PQueue({ concurrency: 1 })

/** Says whether it wrote. Throws, with the reason, if the file is not Forge's to replace. */
async function writeOwnFile(folder: string, path: string, text: string, ownHash?: string): Promise<boolean> {
  const file = join(folder, path)
  const names = path.split('/')
  for (const above of names.map((_, depth) => join(folder, ...names.slice(0, depth)))) {
    const stat = await statOf(above)
    if (!stat) await mkdir(above)
    else if (!stat.isDirectory())
      throw new Error(`${above} is a link or a file, and Forge writes only in a folder.`)
  }
  const stat = await statOf(file)
  if (stat && !stat.isFile()) throw new Error('It is a link or a folder.')
  const found = stat && hashOf(await readFile(file))
  if (found === hashOf(text)) return false
  if (found && found !== ownHash) {
    const remedy = /^(FEATURES|WORKFLOWS|ralph)/.test(path) ? 'Move or delete it' : 'Import it, or delete it,'
    throw new Error(`It has text that Forge did not write. ${remedy} and export again.`)
  }
  const draft = join(dirname(file), `.${randomUUID()}`)
  await writeFile(draft, text, { flag: 'wx' })
  await rename(draft, file)
  return true
}

interface OwnFile {
  path: string
  text: string
  /** The memory that it holds. */
  name?: string
}

async function treeFiles(projectId: number): Promise<OwnFile[]> {
  return [
    { path: 'FEATURES.md', text: await markdownOf(projectId, 'feature') },
    { path: 'WORKFLOWS.md', text: await markdownOf(projectId, 'workflow') },
    ...listMemories({ projectId, taskId: null }).map((memory) => ({
      ...memory,
      path: memoryPath(memory.name),
    })),
  ]
}

async function writeAll(projectId: number, files: OwnFile[]): Promise<ExportReport> {
  const folder = join(get('projects', projectId).path, FOLDER)
  const report: ExportReport = { written: [], skipped: [] }
  for (const { path, text, name } of files) {
    try {
      const ownHash = treeRecord(projectId).fileHashes[path]
      if (await writeOwnFile(folder, path, text, ownHash)) report.written.push(path)
      if (ownHash === hashOf(text)) continue
      transaction(() => {
        updateTree(projectId, { fileHashes: { ...treeRecord(projectId).fileHashes, [path]: hashOf(text) } })
        if (name) noteImported({ projectId, kind: 'memory', key: name, entryId: null, values: { text } })
      })
    } catch (error) {
      report.skipped.push({ path, reason: messageOf(error) })
    }
  }
  transaction(() => updateTree(projectId, { lastExport: report }))
  return report
}

/** Writes the tree and the memories to `.feat-tree/`, or else the given files. */
export function exportTree(projectId: number, files?: OwnFile[]): Promise<ExportReport> {
  return turns.add(async () => writeAll(projectId, files ?? (await treeFiles(projectId))))
}

export const keepExported: Perform<'export'> = async ({ projectId }) => {
  if (treeRecord(projectId).keepExported) await exportTree(projectId)
}
