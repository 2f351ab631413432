import fc from 'fast-check'
import { expect, test } from 'vitest'
import { dropOn, nextStep, refusal, statusOf } from './rules.ts'
import { COLUMNS, splitPrompt } from './task.ts'

const facts = fc.record({
  intent: fc.constantFrom('none', 'start', 'stop', 'cancel'),
  mode: fc.constantFrom('agent', 'manual'),
  role: fc.constantFrom('implementer', 'coordinator', 'planning'),
  done: fc.boolean(),
  begun: fc.boolean(),
  hasWorktree: fc.boolean(),
  waitsFor: fc.subarray([1, 2]),
  step: fc.option(fc.constantFrom('prepare', 'run', 'capture', 'verify', 'land'), { freq: 2 }),
  turnRunning: fc.boolean(),
  unsentMessages: fc.nat(1),
  openDecisions: fc.nat(1),
  pausedUntil: fc.option(fc.nat(), { freq: 2 }),
  candidate: fc.option(fc.constant({ commit: 'a', proof: 'passed' }), { freq: 2 }),
})

const always = (holds) => fc.assert(fc.property(facts, holds), { seed: 1, numRuns: 3000 })

test('only landing or acceptance makes a task Done, and from there it cannot start', () => {
  always((task) => (statusOf(task) === 'done') === task.done)
  always((task) => !task.done || (refusal(task, 'start') !== null && nextStep(task) === null))
})

test('nothing begins while a dependency or a Decision is open', () => {
  always((task) => nextStep(task) === null || task.waitsFor.length + task.openDecisions === 0)
})

test('a drop does only what the rules allow, and never gives a verdict', () => {
  always((task) =>
    COLUMNS.every((column) => {
      const { effect, label } = dropOn(column, task, 'Claude')
      if (column === 'done') return effect === 'open' || effect === 'refuse'
      return (
        label !== '' && (['open', 'refuse', 'reorder'].includes(effect) || refusal(task, effect) === null)
      )
    }),
  )
})

test('the first line of a prompt is the title, and a long one loses no word', () => {
  expect(splitPrompt('\n  Fix VAT \r\n\r\nOn bundles.\n')).toEqual({ title: 'Fix VAT', goal: 'On bundles.' })
  const long = 'word '.repeat(60).trim()
  expect(splitPrompt(long)).toEqual({ title: `${'word '.repeat(16).trim()}…`, goal: long })
})
