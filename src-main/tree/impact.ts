import type { Result } from '#shared/contract/index.ts'
import type { FileChange, Span } from '#shared/diff.ts'
import { Problem } from '#shared/problem.ts'
import { type Impact, MAX_FILES } from '#shared/tree.ts'
import { DIFF_TREE, parseChanges, treeChanges } from '../git/changes.ts'
import { resolveRef } from '../git/refs.ts'
import { gitFields } from '../git/run.ts'
import { targetTip } from '../github/target.ts'
import { get } from '../store/rows.ts'
import { transaction } from '../store/store.ts'
import { linkingTo, saveEntry } from './entries.ts'
import { FOLDER } from './files/folder.ts'
import { distinct } from './merge.ts'
import { getEntry, linkOf } from './read.ts'
import type { EntryRecord } from './tables.ts'

/** The files that a change leaves behind, without the tree's own export. */
export function writtenPaths(changes: FileChange[]): string[] {
  return changes.flatMap(({ change, path }) =>
    change === 'deleted' || path.startsWith(`${FOLDER}/`) ? [] : path,
  )
}

export function recordOn(feature: EntryRecord, commit: string, files: string[]): void {
  saveEntry(feature, {
    commits: distinct([...feature.commits, commit]),
    files: distinct([...feature.files, ...files]).slice(0, Math.max(MAX_FILES, feature.files.length)),
  })
}

/** The path, and each folder above it. */
function withFolders(path: string): string[] {
  return path.split('/').map((_, at, parts) => parts.slice(0, at + 1).join('/'))
}

/** The entries in use that name one of the files or a folder of one, and the workflows that depend on those. */
function impactOn(projectId: number, paths: string[]): Impact {
  const inUse = (field: 'files' | 'uses', targets: string[]): ReturnType<typeof linkingTo> =>
    linkingTo(projectId, field, targets).filter(({ status }) => status !== 'archived')
  const naming = inUse('files', distinct(paths.flatMap(withFolders))).filter(({ kind }) => kind === 'feature')
  const users = Object.groupBy(inUse('uses', distinct(naming.map(({ key }) => key))), ({ kind }) => kind)
  const usedBy = Map.groupBy(users.feature ?? [], ({ target }) => target)
  const gathered = (links: typeof naming): [(typeof naming)[number], string[]][] =>
    [...Map.groupBy(links, ({ key }) => key).values()].flatMap((same) =>
      same[0] ? [[same[0], same.map(({ target }) => target)]] : [],
    )
  return {
    features: gathered(naming).map(([link, files]) => ({
      ...linkOf(link),
      files,
      usedBy: usedBy.get(link.key)?.length ?? 0,
    })),
    workflows: gathered(users.workflow ?? []).map(([link, through]) => ({ ...linkOf(link), through })),
  }
}

export async function impactOf(projectId: number, { from, to }: Span): Promise<Impact> {
  const changes = await treeChanges(get('projects', projectId).path, from, to)
  return impactOn(
    projectId,
    changes.map(({ path }) => path),
  )
}

/** Chosen features also get the commit's files. Without `keys`, it goes on the features whose files it touches. */
export async function recordCommit(
  projectId: number,
  revision?: string,
  keys?: string[],
): Promise<Result<'tree.recordCommit'>> {
  const project = get('projects', projectId)
  const { path, name } = project
  const commit = revision ? await resolveRef(path, `${revision}^{commit}`) : await targetTip(project)
  if (!commit) throw new Problem(`${name} has no commit ${revision}. Give a commit id, a branch or a tag.`)
  const command = `${DIFF_TREE} -z --raw --root --no-commit-id --diff-merges=first-parent`
  const { changes } = parseChanges(await gitFields(path, command, [commit]))
  return transaction(() => {
    const touched = impactOn(
      projectId,
      changes.map((change) => change.path),
    ).features.map(({ key }) => key)
    const features = distinct(keys ?? touched).map((key) =>
      getEntry({ projectId, taskId: null }, 'feature', key),
    )
    for (const { id } of features) recordOn(get('entries', id), commit, keys ? writtenPaths(changes) : [])
    return { commit, features: features.map(linkOf) }
  })
}
