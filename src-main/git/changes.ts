import type { FileChange } from '#shared/diff.ts'
import { gitFields } from './run.ts'

/** Unlike `git diff`, this plumbing ignores the user's diff settings. */
export const DIFF_TREE = 'diff-tree -r --ignore-submodules=none'

const KINDS: Record<string, FileChange['change']> = { A: 'added', D: 'deleted', R: 'renamed' }

/** Reads the records of `--raw -z` output, and gives back the fields that follow them. */
export function parseChanges(fields: string[]): { changes: FileChange[]; rest: string[] } {
  const changes: FileChange[] = []
  let at = 0
  const next = (): string => fields[at++] ?? ''
  while (fields[at]?.startsWith(':')) {
    const [oldMode = '', newMode = '', oldBlob = '', newBlob = '', status = ''] = next().slice(1).split(' ')
    const change = KINDS[status.charAt(0)] ?? 'modified'
    const oldPath = next()
    const path = change === 'renamed' ? next() : oldPath
    changes.push({ path, oldPath, change, oldMode, newMode, oldBlob, newBlob })
  }
  return { changes, rest: fields.slice(at) }
}

/** The paths that differ between two commits or trees. No file is read, so a rename is two changes. */
export async function treeChanges(repo: string, from: string, to: string): Promise<FileChange[]> {
  return parseChanges(await gitFields(repo, `${DIFF_TREE} -z --raw ? ? --`, [from, to])).changes
}
