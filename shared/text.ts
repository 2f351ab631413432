import { Problem } from './problem.ts'

declare const TextDecoder: new (
  encoding: string,
  options: { fatal: boolean },
) => { decode(bytes: Uint8Array): string }

export function textOfFile(name: string, bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new Problem(`${name} is not UTF-8 text. Save it as "CSV UTF-8" or as Markdown, and try again.`)
  }
}
