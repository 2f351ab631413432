import { parseArgs } from 'node:util'
import { history, idle, streaming } from './activity.ts'
import { dragging, launch, memory } from './board.ts'
import { opening, scrolling } from './review.ts'
import { scale } from './scale/index.ts'
import { search } from './search.ts'
import { fromNothing, fromSpare } from './worktrees.ts'

/** A row has a `budget` in its unit, or one of so many `times` its floor. */
const ROWS = [
  { name: 'launch', unit: 'ms', times: 1.7, measure: launch },
  { name: 'memory', unit: 'MiB', times: 1.5, measure: memory },
  { name: 'idle-cpu', unit: '%', budget: 1, measure: idle },
  { name: 'start', unit: 'ms', times: 0.25, measure: fromSpare },
  { name: 'start-cold', unit: 'ms', times: 1.4, measure: fromNothing },
  { name: 'drag', unit: 'ms', budget: 50, measure: dragging },
  { name: 'diff', unit: 'ms', budget: 220, measure: opening },
  { name: 'diff-stall', unit: 'ms', budget: 50, measure: scrolling },
  { name: 'stream', unit: 'ms', budget: 100, measure: streaming },
  { name: 'typing', unit: 'ms', budget: 50, measure: streaming },
  { name: 'history', unit: 'ms', budget: 150, measure: history },
  { name: 'capture', unit: 'ms', budget: 400, measure: fromSpare },
  { name: 'search', unit: 'ms', budget: 60, measure: search },
]

const { values, positionals } = parseArgs({
  options: { json: { type: 'boolean' }, scale: { type: 'boolean' } },
  allowPositionals: true,
})
if (values.scale) {
  await scale()
  process.exit()
}
const unknown = positionals.find((asked) => !ROWS.some(({ name }) => name === asked))
if (unknown) {
  console.error(`There is no row ${unknown}. The rows are: ${ROWS.map(({ name }) => name).join(', ')}.`)
  process.exit(1)
}

const rounded = (number) => number && Number(number.toFixed(number < 10 ? 2 : 0))
const measured = {}
const results = []
for (const { name, unit, budget, times, measure } of ROWS) {
  if (positionals.length > 0 && !positionals.includes(name)) continue
  if (!(name in measured)) Object.assign(measured, await measure())
  const { value, floor } = measured[name]
  results.push({ name, value: rounded(value), unit, floor: rounded(floor) })
  const limit = budget ?? times * floor
  const against = floor
    ? `${(value / floor).toFixed(2)} × ${rounded(floor)} ${unit}, budget ${times} ×`
    : `budget ${budget} ${unit}`
  const line = `${name.padEnd(11)}${String(rounded(value)).padStart(6)} ${unit.padEnd(4)} ${value <= limit ? 'met   ' : 'MISSED'} ${against}`
  if (!values.json) console.log(line)
}
if (values.json) console.log(JSON.stringify(results))
