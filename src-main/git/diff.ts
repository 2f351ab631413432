import {
  type BlobPair,
  blobsOf,
  type ChangedFile,
  type ChangeSummary,
  type FileChange,
  type Hunk,
  inTreeOrder,
} from '#shared/diff.ts'
import { Problem } from '#shared/problem.ts'
import { DIFF_TREE, parseChanges } from './changes.ts'
import { git, gitFields, gitLines, runGit } from './run.ts'

/** Far more than a person can review, and little enough to pass to the window. */
const PATCH_BYTES = 32 * 1024 * 1024

const PATCH_OPTIONS = {
  config: { 'core.quotePath': 'false', 'diff.suppressBlankEmpty': 'false' },
  maxBytes: PATCH_BYTES,
}

/** The limit is git's default, named so that `diff.renameLimit` cannot change it. */
const DIFF_WITH_RENAMES = `${DIFF_TREE} -M -l1000`

function literal(paths: string[] = []): string[] {
  return paths.map((path) => `:(literal)${path}`)
}

async function countLines(repo: string, from: string, to: string, paths?: string[]): Promise<ChangedFile[]> {
  const fields = await gitFields(repo, `${DIFF_WITH_RENAMES} -z --raw --numstat ? ? --`, [
    from,
    to,
    ...literal(paths),
  ])
  const { changes, rest } = parseChanges(fields)
  let at = 0
  return changes.map((file) => {
    const [added, removed] = rest[at]?.split('\t') ?? []
    at += file.change === 'renamed' ? 3 : 1
    return { ...file, added: Number(added) || 0, removed: Number(removed) || 0, binary: added === '-' }
  })
}

/** A tree for each side of the pairs, with the files named by position so that no path's attributes apply. */
function anonymousTrees(repo: string, pairs: BlobPair[]): Promise<string[]> {
  const listing = (side: keyof BlobPair): string =>
    pairs
      .map((pair, index) => (/^0+$/.test(pair[side]) ? '' : `100644 blob ${pair[side]}\t${index}\n`))
      .join('')
  const input = `${listing('oldBlob')}\n${listing('newBlob')}\n`
  return gitLines(repo, 'mktree --missing --batch', [], { input })
}

/** `from` and `to` are commits or trees. */
export async function changedFiles(
  repo: string,
  from: string,
  to: string,
  paths?: string[],
): Promise<ChangedFile[]> {
  const files = await countLines(repo, from, to, paths)
  // Git also calls a file binary when an attribute says `-diff`, so those are counted again by content.
  const doubtful = files.filter((file) => file.binary)
  if (doubtful.length === 0) return files
  const [trees, gitFolder] = await Promise.all([
    anonymousTrees(repo, doubtful.map(blobsOf)),
    git(repo, 'rev-parse --path-format=absolute --git-common-dir'),
  ])
  // `*` matches any name, so git is also kept from the files and the index in which it finds attributes.
  const blind = { env: { GIT_DIR: '.', GIT_INDEX_FILE: 'no-index' } }
  for (const line of await gitFields(gitFolder, `${DIFF_TREE} -z --numstat`, trees, blind)) {
    const [added, removed, index] = line.split('\t')
    const file = doubtful[Number(index)]
    if (file && added !== '-')
      Object.assign(file, { added: Number(added), removed: Number(removed), binary: false })
  }
  return files
}

function namesOf(files: FileChange[]): string[] {
  return [...new Set(files.flatMap((file) => [file.oldPath, file.path]))]
}

/** The first files in tree order. Counting lines is the slow part, and is done for these alone. */
export async function firstChangedFiles(
  repo: string,
  from: string,
  to: string,
  count: number,
): Promise<ChangedFile[]> {
  const { changes } = parseChanges(await gitFields(repo, `${DIFF_WITH_RENAMES} -z --raw ? ? --`, [from, to]))
  return changedFiles(repo, from, to, namesOf(inTreeOrder(changes).slice(0, count)))
}

export async function changeSummary(repo: string, from: string, to: string): Promise<ChangeSummary> {
  const files = await changedFiles(repo, from, to)
  const total = (count: 'added' | 'removed'): number => files.reduce((sum, file) => sum + file[count], 0)
  return { paths: namesOf(files), files: files.length, added: total('added'), removed: total('removed') }
}

/** A unified diff that no user setting alters. To see a rename as one, give both of its `paths`. */
export async function patch(
  repo: string,
  from: string,
  to: string,
  paths?: string[],
  context = 3,
): Promise<string> {
  const print = async (flags: string, pathspecs: string[]): Promise<string> => {
    const { bytes, truncated } = await runGit(
      repo,
      `${DIFF_WITH_RENAMES} -p -U${context} --full-index ${flags} ? ? --`,
      [from, to, ...pathspecs],
      PATCH_OPTIONS,
    )
    if (truncated)
      throw new Problem('This diff is too large to show. Open fewer files at once, or use an editor.')
    return bytes.toString()
  }
  const wanted = literal(paths)
  const plain = await print('', wanted)
  if (!/^Binary files /m.test(plain)) return plain
  // Some of these may be text behind a `-diff` attribute. The truly binary ones then come last.
  const binary = namesOf((await changedFiles(repo, from, to)).filter((file) => file.binary))
  const text = await print('--text', [...wanted, ...binary.map((path) => `:(exclude,literal)${path}`)])
  const shown = new Set(text.match(/^diff --git .*/gm))
  const sections = plain.split(/^(?=diff --git )/m)
  return text + sections.filter((section) => !shown.has(section.split('\n', 1).join())).join('')
}

function parseHunks(text: string, files: number): Hunk[][] {
  const parsed = Array.from({ length: files }, (): Hunk[] => [])
  let hunks: Hunk[] | undefined
  for (const line of text.split('\n')) {
    const header = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@ ?(.*)/.exec(line)
    if (header) {
      const [oldCount, newCount] = [Number(header[2] ?? 1), Number(header[4] ?? 1)]
      const oldStart = Number(header[1]) + (oldCount === 0 ? 1 : 0)
      const newStart = Number(header[3]) + (newCount === 0 ? 1 : 0)
      hunks?.push({ oldStart, oldCount, newStart, newCount, heading: header[5] ?? '', lines: [] })
    } else if (line.startsWith('diff --git ')) hunks = parsed[Number(line.slice(line.lastIndexOf('/') + 1))]
    else hunks?.at(-1)?.lines.push(line)
  }
  return parsed
}

/** The hunks of each pair, read as text. Null for a pair whose diff is too large. */
export async function hunksOf(repo: string, pairs: BlobPair[], context = 3): Promise<(Hunk[] | null)[]> {
  if (pairs.length === 0) return []
  const trees = await anonymousTrees(repo, pairs)
  const { text, truncated } = await runGit(repo, `${DIFF_TREE} -p --text -U${context}`, trees, PATCH_OPTIONS)
  if (!truncated) return parseHunks(text, pairs.length)
  if (pairs.length === 1) return [null]
  const half = Math.ceil(pairs.length / 2)
  const first = await hunksOf(repo, pairs.slice(0, half), context)
  return [...first, ...(await hunksOf(repo, pairs.slice(half), context))]
}

/** `null` if the blob is larger than `maxBytes`. */
export async function readBlob(repo: string, id: string, maxBytes: number): Promise<Buffer | null> {
  const { bytes, truncated } = await runGit(repo, 'cat-file blob', [id], { maxBytes })
  return truncated ? null : bytes
}
