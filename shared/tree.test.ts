import { expect, test } from 'vitest'
import { nest } from './tree.ts'

const shape = (nodes) => nodes.map(({ key, row, children }) => [row ? key : `(${key})`, ...shape(children)])
const nested = (parents) =>
  shape(nest(Object.entries(parents).map(([key, parentKey]) => ({ key, parentKey }))))

test('keys without a parent go under the entry or a group named by their prefix', () => {
  expect(
    nested({
      '.env': null,
      AUTH: null,
      'AUTH.login': null,
      'CART.add': 'lost',
      'CART.pay': 'AUTH.login',
      z: null,
    }),
  ).toEqual([['.env'], ['AUTH', ['AUTH.login', ['CART.pay']]], ['(CART)', ['CART.add']], ['z']])
})

test('no row is lost to a loop of parents or of prefixes', () => {
  expect(nested({ A: 'A.b', 'A.b': null, x: 'y', y: 'x' })).toEqual([
    ['A.b', ['A']],
    ['y', ['x']],
  ])
})
