import { existsSync } from 'node:fs'
import { mkdtemp, rename, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { Problem } from '#shared/problem.ts'
import { outputOf } from '../git/advice.ts'
import { runGit } from '../git/run.ts'
import { publish } from '../store/feed.ts'
import { folderOf } from './projects.ts'

let cloning = new AbortController()

export function cancelClone(): void {
  cloning.abort(new Problem('The clone was cancelled.'))
  cloning = new AbortController()
}

function reportProgress(text: string): void {
  const [, stage, percent] = [...text.matchAll(/([A-Z][a-z]+ [a-z]+): +(\d+)%/g)].at(-1) ?? []
  if (stage) publish({ topic: 'clone', stage, percent: Number(percent) })
}

/** Runs no hook, as the repository is not trusted yet. A clone that fails leaves nothing behind. */
export async function clone(url: string, parent: string, signal: AbortSignal): Promise<string> {
  const name = /([\p{L}\p{N}_][^/\\:]*?)(\.git)?[/\\]*$/u.exec(url)?.[1]
  if (!name) throw new Problem('That address names no repository.')
  const folder = await folderOf(parent)
  const path = join(folder, name)
  if (existsSync(path))
    throw new Problem(`${path} is already there. Add that folder, or choose another place.`)
  const draft = await mkdtemp(join(folder, '.forge-clone-'))
  try {
    const options = {
      network: true,
      expect: 'any',
      onStderr: reportProgress,
      signal: AbortSignal.any([signal, cloning.signal]),
    } as const
    const result = await runGit(draft, 'clone --progress --', [url, name], options)
    if (result.code !== 0) {
      const cause = outputOf(result)
        .split(/[\r\n]/)
        .filter((line) => /^(fatal|error|ssh|remote: [^CE])/.test(line))
      throw new Problem(
        `It could not be cloned. Check the address, and that git can sign in without asking.\n${cause.join('\n')}`,
      )
    }
    await rename(join(draft, name), path)
    return path
  } finally {
    await rm(draft, { recursive: true, force: true })
  }
}
