import { expect, test } from 'vitest'
import { hasNewer, MAX_ITEMS, merged } from './history.ts'

const range = (from, to, body = 'old') =>
  Array.from({ length: to - from }, (_, index) => ({ seq: from + index, body }))
const history = (from, to) => ({ items: range(from, to), total: to })

test('a change replaces its item and leaves the others as the same objects', () => {
  const before = history(10, 13)
  const after = merged(before, range(12, 14, 'new'), 'newest')
  expect(after).toEqual({ items: [...range(10, 12), ...range(12, 14, 'new')], total: 14 })
  expect(after.items[0]).toBe(before.items[0])
  expect(hasNewer(after)).toBe(false)
})

test('an item beyond a gap is counted but not kept', () => {
  const after = merged(history(10, 13), [...range(2, 3), ...range(20, 21)], 'newest')
  expect(after).toEqual({ items: range(10, 13), total: 21 })
  expect(hasNewer(after)).toBe(true)
})

test('memory is bounded at the end that is not being read', () => {
  const full = history(100, 100 + MAX_ITEMS)
  const newer = range(100 + MAX_ITEMS, 150 + MAX_ITEMS)
  expect(merged(full, range(0, 100), 'oldest').items).toEqual(range(0, MAX_ITEMS))
  expect(merged(full, newer, 'oldest').items).toEqual(full.items)
  expect(merged(full, newer, 'newest').items).toEqual(range(150, 150 + MAX_ITEMS))
})
