import { rmSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { blobsOf } from '#shared/diff.ts'
import { fuzzing } from '../../e2e/fixtures/fuzz.ts'
import { createRepository } from '../../e2e/fixtures/repository.ts'
import { listCheckouts } from './checkout.ts'
import { changedFiles, hunksOf } from './diff.ts'
import { mergeTrees } from './merge.ts'
import { blobIds, commitsBetween } from './refs.ts'
import { snapshot } from './snapshot.ts'
import { readStatus } from './status.ts'

/** Whatever separates, quotes or begins something in git's output. */
const PIECES =
  ' |\t|\n|\r|"|\\|:|-|+|?|!|*|[|0|a|語|\u2028| => |@@ -1 +1 @@|diff --git a/0 b/0|--- |\\ No newline|:100644 |branch refs/heads/|1\t2\t'.split(
    '|',
  )
const words = fc
  .array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 4 })
  .map((parts) => parts.join(''))
const content = fc.array(words, { maxLength: 12 }).map((lines) => lines.join('\n'))
const file = fc.record({
  name: words.map((name) => name.replaceAll('/', '_')),
  fate: fc.constantFrom('added', 'deleted', 'modified', 'renamed'),
  old: content,
  edited: content,
})
const files = fc.uniqueArray(file, { selector: ({ name }) => name, minLength: 8, maxLength: 25 })

const linesOf = (text) => text.match(/[^\n]*\n|[^\n]+/g) ?? []
const sorted = (paths) => [...paths].toSorted((a, b) => (a < b ? -1 : 1))

/** Rebuilds the new text from the old one, which holds every position and line of the hunks to account. */
function apply(old, hunks) {
  const result = linesOf(old)
  for (const { oldStart, oldCount, lines } of hunks.toReversed()) {
    const kept = lines.flatMap((line, at) =>
      /^[ +]/.test(line) ? line.slice(1) + (lines[at + 1]?.startsWith('\\') ? '' : '\n') : [],
    )
    result.splice(oldStart - 1, oldCount, ...kept)
  }
  return result.join('')
}

async function readsBack(changes, subject) {
  const having = (...fates) => changes.filter(({ fate }) => fates.includes(fate))
  const before = Object.fromEntries(
    having('deleted', 'modified', 'renamed').map(({ name, old }) => [name, old]),
  )
  const after = Object.fromEntries([
    ...having('added', 'modified').map(({ name, old, edited }) => [
      name,
      edited === old ? `${old}!` : edited,
    ]),
    ...having('renamed').map(({ name, old }) => [`moved/${name}`, old]),
  ])
  const { path: repo, git, write, commit } = createRepository(before)
  const base = git('rev-parse', 'HEAD')
  for (const name of Object.keys(before)) rmSync(join(repo, name))
  write(after)

  const status = await readStatus(repo)
  expect(sorted(status.modified)).toEqual(sorted(Object.keys(before)))
  expect(sorted(status.untracked)).toEqual(sorted(Object.keys(after).filter((name) => !(name in before))))
  const { tree } = await snapshot(repo, [])
  const head = commit({}, `Fuzz ${subject} it`)
  expect(tree).toBe(git('rev-parse', 'HEAD^{tree}'))
  expect(await commitsBetween(repo, base, head)).toEqual([{ commit: head, subject: `Fuzz ${subject} it` }])
  expect(sorted((await blobIds(repo, head, Object.keys(after))).keys())).toEqual(sorted(Object.keys(after)))

  const changed = await changedFiles(repo, base, head)
  const hunks = await hunksOf(repo, changed.map(blobsOf))
  const rebuilt = changed.flatMap(({ path, oldPath, change, added, removed }, at) => {
    const old = change === 'added' ? '' : before[oldPath]
    const text = apply(old, hunks[at])
    expect(added - removed).toBe(linesOf(text).length - linesOf(old).length)
    return change === 'deleted' ? [] : [[path, text]]
  })
  expect(Object.fromEntries(rebuilt)).toEqual(after)

  const elsewhere = `${repo}${changes[0].name}.`
  git('worktree', 'add', '-b', 'other', elsewhere, base)
  expect((await listCheckouts(repo)).slice(1)).toEqual([{ path: elsewhere, branch: 'other', bare: false }])

  const contested = having('added').map(({ name }) => name)
  git('switch', '--detach', base)
  const rival = commit(Object.fromEntries(contested.map((name) => [name, 'Not in the pieces\n'])))
  const { conflicts } = await mergeTrees(repo, { base, ours: head, theirs: rival })
  expect(conflicts).toEqual(expect.arrayContaining(contested.filter((name) => after[name] !== '')))
  rmSync(join(repo, '..'), { recursive: true })
}

test.skipIf(process.platform === 'win32')(
  "whatever is in names, contents and subjects is read back from git's output",
  () =>
    fc.assert(
      fc.asyncProperty(
        files,
        words.map((subject) => subject.replaceAll('\n', ' ')),
        readsBack,
      ),
      { ...fuzzing(8), endOnFailure: true },
    ),
)
