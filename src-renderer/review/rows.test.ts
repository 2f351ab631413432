import { structuredPatch } from 'diff'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { inTreeOrder } from '#shared/diff.ts'
import { colour } from './colouring.ts'
import { treeOf } from './files.ts'
import { piecesOf, rowsOf } from './rows.ts'
import { CHANGED, SYNTAX } from './styles.ts'

function hunksBetween(before, after) {
  const [from, to] = [before, after].map((lines) => lines.map((line) => `${line}\n`).join(''))
  return structuredPatch('', '', from, to, '', '', { context: 3 }).hunks.map((hunk) => ({
    ...hunk,
    oldCount: hunk.oldLines,
    newCount: hunk.newLines,
    heading: '',
  }))
}

const edits = fc.array(fc.constantFrom('+', '-', ...Array(11).fill('=')), {
  minLength: 1,
  maxLength: 80,
  size: 'max',
})
const ranges = fc.array(fc.tuple(fc.integer({ min: -5, max: 80 }), fc.integer({ min: 1, max: 80 })))

test('in either layout, each line of both files is on show under its number or inside a gap', () => {
  fc.assert(
    fc.property(edits, ranges, fc.boolean(), (script, shown, split) => {
      const without = (sign) => script.flatMap((edit, index) => (edit === sign ? [] : `line ${index}`))
      const files = { old: without('+'), new: without('-') }
      const hunks = hunksBetween(files.old, files.new)
      fc.pre(hunks.length > 0)
      const rows = rowsOf(piecesOf(hunks, files.new, shown), split)
      for (const side of ['old', 'new']) {
        const read = []
        for (const { gap, [side]: line } of rows) {
          if (gap) read.push(...files.new.slice(gap.first - 1, gap.last))
          if (line) expect(read.push(line.text)).toBe(line[side])
        }
        expect(read).toEqual(files[side])
      }
    }),
  )
})

test('colours syntax across lines, and marks only the words that changed', () => {
  const comment = ['/* Idle', 'const inside */']
  const pieces = piecesOf(
    hunksBetween([...comment, 'const limit = old'], [...comment, 'const limit = fresh']),
  )
  const colours = colour('src/session.ts', pieces)
  const style = (className) => SYNTAX.findIndex((entry) => entry.className === className)
  expect(colours.get(2)).toEqual([15, style('text-muted')])
  expect(colours.get(3)).toEqual([5, style('text-review'), 14, 0, 19, CHANGED])
  expect(colours.get(-3)).toEqual([5, style('text-review'), 14, 0, 17, CHANGED])
})

test('the tree lists folders first, joins lone ones, and keeps the order of the diff', () => {
  const files = inTreeOrder(
    ['a.md', 'src/app/z.ts', 'src/app/ui/b.ts', 'src-x/c.ts'].map((path) => ({ path })),
  )
  const outline = (closed) => treeOf(files, closed).map(({ name, depth }) => ' '.repeat(depth) + name)
  expect(outline([])).toEqual(['src/app', ' ui', '  b.ts', ' z.ts', 'src-x', ' c.ts', 'a.md'])
  expect(treeOf(files, []).flatMap(({ file }) => file ?? [])).toEqual(files)
  expect(outline(['src/app/'])).toEqual(['src/app', 'src-x', ' c.ts', 'a.md'])
})
