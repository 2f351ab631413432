import { chmodSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { blobsOf } from '#shared/diff.ts'
import { createRepository } from '../../e2e/fixtures/repository.ts'
import { changedFiles, changeSummary, firstChangedFiles, hunksOf, patch, readBlob } from './diff.ts'

const LINES = Array.from({ length: 20 }, (_, line) => `line ${line}\n\n`).join('')
const PICTURE = Buffer.from([0x89, 0, 0xff, 0xfe, 10, 0])

test('lists additions, deletions, renames, modes and binaries under their exact names', async () => {
  const repo = createRepository({ 'old.txt': LINES, 'gone.txt': 'a\nb\n', 'run.sh': 'true\n' })
  repo.git('mv', 'old.txt', 'né w\t.txt')
  repo.git('rm', 'gone.txt')
  chmodSync(join(repo.path, 'run.sh'), 0o755)
  repo.commit({ ':odd\nname': 'one\n', 'logo.png': PICTURE })

  expect(await changedFiles(repo.path, 'HEAD~', 'HEAD^{tree}')).toMatchObject([
    { path: ':odd\nname', change: 'added', added: 1, removed: 0, binary: false },
    { path: 'gone.txt', change: 'deleted', removed: 2 },
    { path: 'logo.png', change: 'added', added: 0, binary: true },
    { path: 'né w\t.txt', oldPath: 'old.txt', change: 'renamed', added: 0 },
    { path: 'run.sh', change: 'modified', oldMode: '100644', newMode: '100755' },
  ])
  expect(await changeSummary(repo.path, 'HEAD~', 'HEAD')).toEqual({
    paths: [':odd\nname', 'gone.txt', 'logo.png', 'old.txt', 'né w\t.txt', 'run.sh'],
    files: 5,
    added: 1,
    removed: 2,
  })
})

test.each(['*.lock', '*'])(
  '%s -diff hides no text, and a real binary stays out of the patch',
  async (glob) => {
    const repo = createRepository({ '.gitattributes': `${glob} -diff\n`, 'deps.lock': 'safe\n' })
    repo.commit({ 'deps.lock': 'swapped\nin\n', 'new.lock': 'new\n', 'logo.png': PICTURE })

    expect(await changedFiles(repo.path, 'HEAD~', 'HEAD')).toMatchObject([
      { path: 'deps.lock', binary: false, added: 2, removed: 1 },
      { path: 'logo.png', binary: true },
      { path: 'new.lock', binary: false, added: 1 },
    ])
    const text = await patch(repo.path, 'HEAD~', 'HEAD')
    expect(text).toContain('-safe\n+swapped\n')
    expect(text.match(/^Binary files .*/gm)).toEqual(['Binary files /dev/null and b/logo.png differ'])
    expect(text).not.toContain('\0')
  },
)

test("the user's diff settings change nothing", async () => {
  const repo = createRepository({ 'é.txt': LINES, '.gitattributes': '*.txt diff=loud\n' })
  repo.commit({ 'é.txt': LINES.replace('line 9', 'nine') })
  const read = () =>
    Promise.all([patch(repo.path, 'HEAD~', 'HEAD'), changedFiles(repo.path, 'HEAD~', 'HEAD')])
  const before = await read()
  const settings = {
    'diff.noprefix': 'true',
    'diff.external': 'false',
    'diff.context': '9',
    'diff.loud.textconv': 'rev',
    'diff.suppressBlankEmpty': 'true',
    'color.ui': 'always',
    'core.abbrev': '5',
    'core.quotePath': 'true',
  }
  for (const setting of Object.entries(settings)) repo.git('config', ...setting)

  expect(await read()).toEqual(before)
  expect(before[0]).toContain('--- a/é.txt\n+++ b/é.txt\n@@ -16,7 +16,7 @@')
})

test('a path is not a pattern', async () => {
  const repo = createRepository()
  repo.commit({ '[id].ts': 'route\n', 'i.ts': 'other\n' })
  const text = await patch(repo.path, 'HEAD~', 'HEAD', ['[id].ts'], 0)
  expect(text).toContain('+route')
  expect(text).not.toContain('+other')
})

test('a patch too large to show is a Problem, and costs the other files none of their hunks', async () => {
  const repo = createRepository()
  repo.commit({ 'dump.sql': `${'x'.repeat(1023)}\n`.repeat(33 * 1024), 'small.txt': 'hi\n' })
  await expect(patch(repo.path, 'HEAD~', 'HEAD')).rejects.toThrow('too large')
  const pairs = (await changedFiles(repo.path, 'HEAD~', 'HEAD')).map(blobsOf)
  expect(await hunksOf(repo.path, pairs)).toMatchObject([null, [{ lines: ['+hi'] }]])
})

test('a blob is read byte for byte, or not at all when it is over the limit', async () => {
  const content = Buffer.alloc(3_000_000, PICTURE)
  const repo = createRepository({ 'big.bin': content })
  const id = repo.git('rev-parse', 'HEAD:big.bin')
  expect((await readBlob(repo.path, id, content.length)).equals(content)).toBe(true)
  expect(await readBlob(repo.path, id, content.length - 1)).toBeNull()
  expect(await readBlob(repo.path, id, 10)).toBeNull()
})

test('hunks are read by blob, whatever the files are called, hold or turn into', async () => {
  const repo = createRepository({
    '.gitattributes': '* -diff\n',
    'a.txt': 'one\ntwo\n',
    gone: 'x\n',
    link: 'text\n',
  })
  repo.git('rm', 'gone', 'link')
  symlinkSync('a.txt', join(repo.path, 'link'))
  repo.commit({ 'a.txt': 'one\r\ntwo', 'b "\n': 'diff --git a/0 b/0\n@@ -1 +1 @@\n' })
  const pairs = (await changedFiles(repo.path, 'HEAD~', 'HEAD')).map(blobsOf)

  const NO_NEWLINE = '\\ No newline at end of file'
  expect(await hunksOf(repo.path, pairs)).toMatchObject([
    [{ oldStart: 1, newCount: 2, lines: ['-one', '-two', '+one\r', '+two', NO_NEWLINE] }],
    [{ oldStart: 1, oldCount: 0, lines: ['+diff --git a/0 b/0', '+@@ -1 +1 @@'] }],
    [{ newStart: 1, newCount: 0, lines: ['-x'] }],
    [{ lines: ['-text', '+a.txt', NO_NEWLINE] }],
  ])
  expect(await hunksOf(repo.path, [pairs[1]])).toMatchObject([[{ newCount: 2 }]])
  expect(await hunksOf(repo.path, [pairs[2]])).toMatchObject([[{ oldCount: 1 }]])
})

test('the first files are those that the whole list begins with, renames included', async () => {
  const repo = createRepository({ 'old.txt': LINES })
  repo.git('rm', 'old.txt')
  repo.commit({ 'a.txt': 'a\n', 'b.txt': 'b\n', 'src/new.txt': `${LINES}more\n` })
  expect(await firstChangedFiles(repo.path, 'HEAD~', 'HEAD', 2)).toMatchObject([
    { path: 'a.txt', added: 1 },
    { path: 'src/new.txt', oldPath: 'old.txt', added: 1 },
  ])
})
