import { randomBytes } from 'node:crypto'
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Attachment } from '#shared/agent.ts'
import type { Upload } from '#shared/contract/tasks.ts'
import { dataFolder } from '../workspace.ts'

export function attachmentFolder(taskKey: string): string {
  return dataFolder('attachments', taskKey)
}

/** Copies the files into the data folder, which no commit can reach. */
export async function saveUploads(taskKey: string, uploads: Upload[]): Promise<Attachment[]> {
  const folder = attachmentFolder(taskKey)
  if (uploads.length > 0) await mkdir(folder, { recursive: true })
  return Promise.all(
    uploads.map(async ({ name, mimeType, bytes }) => {
      const path = join(
        folder,
        `${randomBytes(4).toString('hex')}-${name.replaceAll(/[^\w.-]+/g, '_').slice(-100)}`,
      )
      await writeFile(path, bytes)
      return { name, path, mimeType, size: bytes.length }
    }),
  )
}
