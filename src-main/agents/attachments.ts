import { readFile } from 'node:fs/promises'
import type { Attachment } from '#shared/agent.ts'
import type { Prompt } from './strategy.ts'

/** Providers refuse an image of more than 5 MB in base64, and the refusal would stay in the conversation. */
const MAX_IMAGE_BYTES = 3_750_000

function fitsInline({ mimeType, size }: Attachment): boolean {
  return /^image\/(png|jpeg|gif|webp)$/.test(mimeType) && size <= MAX_IMAGE_BYTES
}

/** The prompt's text, followed by the path of each attachment. */
export function textWithPaths({ text, attachments }: Prompt): string {
  const lines = attachments.map(({ name, path }) => `- ${name}: ${path}`)
  return lines.length > 0 ? `${text}\n\nAttached files:\n${lines.join('\n')}` : text
}

/** The attachments that a model can see directly, in base64. */
export function inlineImages({ attachments }: Prompt): Promise<{ mimeType: string; data: string }[]> {
  return Promise.all(
    attachments
      .filter(fitsInline)
      .map(async ({ mimeType, path }) => ({ mimeType, data: await readFile(path, 'base64') })),
  )
}
