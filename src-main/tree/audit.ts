import { hash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { CodeSymbol, Entry } from '#shared/tree.ts'
import { git, gitFields, runGit } from '../git/run.ts'
import { targetTip } from '../github/target.ts'
import { enqueue, type Perform } from '../operations/queue.ts'
import { find, get, update } from '../store/rows.ts'
import { inSlices } from '../store/slices.ts'
import { first, transaction } from '../store/store.ts'
import { eachEntry, entriesOf, NOTHING_GONE, pathsOf, saveEntry } from './entries.ts'
import { withPaths } from './paths.ts'
import { treeChanged, treeRecord, updateTree } from './state.ts'

/** A larger file is generated or no source at all, so its symbols get the benefit of the doubt. */
const MAX_SOURCE_BYTES = 1024 * 1024
/** How much one git process is asked for. */
const BATCH_BYTES = 16 * 1024 * 1024
/** How far back a missing file's rename is looked for. */
const RENAME_COMMITS = 2000

/** Every file and folder of a commit. A folder has no size. */
type Listing = Map<string, { id: string; size: number }>

async function listingOf(repo: string, commit: string): Promise<Listing> {
  const listing: Listing = new Map()
  await inSlices(await gitFields(repo, 'ls-tree -r -t -l -z', [commit]), (line) => {
    const tab = line.indexOf('\t')
    const [, , id = '', size] = line.slice(0, tab).split(/ +/)
    listing.set(line.slice(tab + 1), { id, size: Number(size) })
  })
  return listing
}

/** The latest name of each file that was renamed. Commit by commit, as a file may change a lot between renames. */
async function renamesBefore(repo: string, commit: string): Promise<Map<string, string>> {
  const input = `${await git(repo, `rev-list --first-parent -n ${RENAME_COMMITS}`, [commit])}\n`
  const command =
    'diff-tree --stdin -r -z -M --diff-merges=first-parent --diff-filter=R --name-status --no-commit-id'
  const fields = await gitFields(repo, command, [], { input })
  const latest = new Map<string, string>()
  for (let at = 0; at < fields.length; at += 3) {
    const [, from = '', to = ''] = fields.slice(at, at + 3)
    if (!latest.has(from)) latest.set(from, latest.get(to) ?? to)
  }
  return latest
}

/** Where a folder went: the one folder that its files moved to, if they make up at least half of that. */
function movedFolder(folder: string, renames: Map<string, string>, listing: Listing): string | undefined {
  const moved = [...renames].filter(([from, to]) => from.startsWith(`${folder}/`) && listing.has(to))
  const places = moved.flatMap(([from, to]) => {
    const inside = from.slice(folder.length)
    return to.endsWith(inside) ? to.slice(0, -inside.length) : []
  })
  if (new Set(places).size !== 1) return undefined
  const files = [...listing].filter(([path, { size }]) => size >= 0 && path.startsWith(`${places[0]}/`))
  return places.length * 2 >= files.length ? places[0] : undefined
}

/** A pattern cannot be told to be missing. */
function isMissing(path: string, listing: Listing): boolean {
  return !listing.has(path) && !path.includes('*')
}

function fingerprint(feature: Entry, listing: Listing): string {
  const contents = pathsOf(feature).map((path) => [path, listing.get(path)?.id])
  return hash('sha1', JSON.stringify([feature.status, feature.symbols, feature.files.length, contents]))
}

function placesOf({ location }: CodeSymbol, { files }: Entry): string[] {
  return location === null ? files : [location]
}

/** `Cart.total()` is there when both of its words are. */
function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? []
}

/** For each file that should hold symbols and is small enough to read: the names that it does hold. */
async function findSymbols(
  repo: string,
  features: Entry[],
  listing: Listing,
): Promise<Map<string, Set<string>>> {
  const names = new Map<string, Set<string>>()
  const batches: { path: string; id: string; size: number }[][] = []
  let bytesInBatch = Infinity
  await inSlices(features, (feature) => {
    for (const symbol of feature.status === 'active' ? feature.symbols : []) {
      for (const path of placesOf(symbol, feature)) {
        const blob = listing.get(path)
        if (!blob || !(blob.size <= MAX_SOURCE_BYTES)) continue
        if (!names.has(path)) {
          if (bytesInBatch > BATCH_BYTES) {
            batches.push([])
            bytesInBatch = 0
          }
          batches.at(-1)?.push({ path, ...blob })
          bytesInBatch += blob.size
        }
        names.set(path, (names.get(path) ?? new Set<string>()).add(symbol.name))
      }
    }
  })
  for (const batch of batches) {
    const input = batch.map(({ id }) => `${id}\n`).join('')
    const { bytes } = await runGit(repo, 'cat-file --batch', [], { input })
    let end = -1
    await inSlices(batch, ({ path, size }) => {
      const start = bytes.indexOf('\n', end + 1) + 1
      end = start + size
      const words = new Set(wordsOf(bytes.toString('utf8', start, end)))
      const held = [...(names.get(path) ?? [])].filter((name) =>
        wordsOf(name).every((word) => words.has(word)),
      )
      names.set(path, new Set(held))
    })
  }
  return names
}

function goneFrom(feature: Entry, listing: Listing, held: Map<string, Set<string>>): Entry['gone'] {
  if (feature.status !== 'active') return NOTHING_GONE
  const isGone = (symbol: CodeSymbol): boolean => {
    const lacks = (path: string): boolean =>
      isMissing(path, listing) || held.get(path)?.has(symbol.name) === false
    const places = placesOf(symbol, feature)
    return places.length > 0 && places.every(lacks)
  }
  return {
    files: feature.files.filter((path) => isMissing(path, listing)),
    symbols: feature.symbols.filter(isGone).map(({ name }) => name),
  }
}

/** Follows renames and flags what is gone, in the features whose files have changed since their last audit. */
export const audit: Perform<'audit'> = async ({ projectId }) => {
  const project = get('projects', projectId)
  const repo = project.path
  const tip = await targetTip(project)
  const listing = await listingOf(repo, tip)
  const stale: Entry[] = []
  await inSlices(eachEntry(projectId, 'feature'), (feature) => {
    if (feature.audited !== fingerprint(feature, listing)) stale.push(feature)
  })
  const anyMissing = stale.some((feature) => pathsOf(feature).some((path) => isMissing(path, listing)))
  const renames = anyMissing ? await renamesBefore(repo, tip) : new Map<string, string>()
  const follow = (path: string): string => {
    if (!isMissing(path, listing)) return path
    const renamed = renames.get(path) ?? movedFolder(path, renames, listing)
    return renamed && listing.has(renamed) ? renamed : path
  }
  const followed: [Entry, Entry][] = []
  await inSlices(stale, (feature) => followed.push([feature, withPaths(feature, follow)]))
  const held = await findSymbols(
    repo,
    followed.map(([, feature]) => feature),
    listing,
  )

  let changed = false
  await inSlices(followed, ([seen, feature]) => {
    const now = find('entries', feature.id)
    // An edit since it was read has asked for another audit.
    if (!now || fingerprint(now, listing) !== fingerprint(seen, listing)) return
    saveEntry(now, { files: feature.files, symbols: feature.symbols })
    const gone = goneFrom(feature, listing, held)
    const differs = !isDeepStrictEqual(gone, now.gone)
    update('entries', now.id, { gone: differs ? gone : undefined, audited: fingerprint(feature, listing) })
    changed ||= differs
  })
  return () => {
    if (treeRecord(projectId).auditedTip !== tip) updateTree(projectId, { auditedTip: tip })
    if (changed) treeChanged(projectId)
  }
}

export async function auditIfMoved(projectId: number): Promise<void> {
  if (!first(entriesOf(projectId, 'feature').select('id').limit(1))) return
  // A project whose base is missing says so on its board.
  const tip = await targetTip(get('projects', projectId)).catch(() => null)
  if (tip && tip !== treeRecord(projectId).auditedTip) transaction(() => enqueue('audit', { projectId }, {}))
}
