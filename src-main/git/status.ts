import { gitFields } from './run.ts'

export interface Status {
  /** Tracked paths that differ from HEAD, staged or not. */
  modified: string[]
  untracked: string[]
  /** A folder that is ignored as a whole is one entry, ending in `/`. */
  ignored: string[]
}

interface StatusOptions {
  ignored?: boolean
  pathspecs?: string[]
  /** Lets git save what it learns in the index, so that later commands need not read those files again. */
  refresh?: boolean
}

/** How a checkout differs from HEAD, whatever the user's status settings hide. */
export async function readStatus(
  cwd: string,
  { ignored, pathspecs = [], refresh }: StatusOptions = {},
): Promise<Status> {
  const entries = await gitFields(
    cwd,
    `status --porcelain -z -uall --no-renames --ignore-submodules=none --ignored=${ignored ? 'matching' : 'no'} --`,
    pathspecs,
    { env: refresh ? { GIT_OPTIONAL_LOCKS: '1' } : {} },
  )
  const tagged = (tag: RegExp): string[] =>
    entries.filter((entry) => tag.test(entry)).map((entry) => entry.slice(3))
  return { modified: tagged(/^[^?!]/), untracked: tagged(/^\?/), ignored: tagged(/^!/) }
}
