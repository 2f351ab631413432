import { expect, test } from 'vitest'
import { merge } from './merge.ts'

test.each([
  ['A\nA\n\nb\n\nc', 'a\n\nb\n\nC', 'A\nA\n\nb\n\nC'],
  ['b\n\nc', 'a\n\nb\n\nc\nd', 'b\n\nc\nd'],
  ['a\n\nb\n\nc\nours', 'a\n\nb\n\nc\ntheirs', 'a\n\nb\n\nc\ntheirs\nours'],
  ['a\n\nours\n\nc', 'a\n\ntheirs\n\nc', undefined],
  ['a\n\nc', 'a\n\nB\n\nc', undefined],
  ['', 'a\n\nB\n\nc', undefined],
])('the edits %j and %j of three paragraphs merge into %j', (after, current, text) => {
  const { merged, clashes } = merge({ text: 'a\n\nb\n\nc' }, { text: after }, { text: current })
  expect([merged.text, clashes]).toEqual([text, text === undefined ? ['text'] : []])
})
