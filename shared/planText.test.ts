import fc from 'fast-check'
import { expect, test } from 'vitest'
import { planText } from './documents.ts'
import { arranged, parsePlan, remaining } from './planText.ts'

const task = (title, more = {}) => ({ title, goal: '', actionItems: [], criteria: [], after: [], ...more })
const titles = (markdown, split?) => parsePlan(markdown, split).tasks.map(({ title }) => title)

test("reads back the Markdown of an agent's plan", () => {
  const plan = {
    overview: 'In steps.',
    tasks: [
      task('Model', { goal: 'Store it.\n\nIn cents.', actionItems: ['Migrate'], criteria: ['It saves'] }),
      task('Ledger'),
      task('Button', { after: [1, 2], criteria: ['It shows', 'It works'] }),
    ],
  }
  expect(parsePlan(planText(plan))).toMatchObject(plan)
})

test.each([
  ['bullets of every kind', '- Model\n* Ledger\n • Button'],
  ['numbers, with a BOM and CRLF', '\uFEFF1. Model\r\n2) Ledger\r\n\r\n10. Button\r\n'],
  ['checkboxes', '# Refunds\n- [ ] Model\n1. [x] Ledger\n[ ] Button'],
  ['bold leads', '- **Model**: store it\n- **Ledger:** book it\n- **Task 3:** Button'],
  ['headings under a title', '# Refunds\n## Model ##\n### Notes\n### More\n## Ledger\n- a\n## Button'],
  [
    'named tasks in phases',
    '## Phase 1: A\n### Task 1: Model\n### Task 2 - Ledger\n## Phase 2: B\n### Task 3. Button',
  ],
  ['tasks with their own steps', '## 1. Model\n### Steps\n- a\n## 2. Ledger\n## 3. Button\n### Steps\n- b'],
  [
    'a design with a task section',
    '## Goals\n- Fast\n## Tasks\n- Model\n- Ledger\n- Button\n## Risks\n- Fraud',
  ],
  ['code that looks like a plan', '- Model\n```sh\n# build\n\n- x\n```\n- Ledger\n- Button\n\n* * *'],
])('finds the tasks in %s', (_, markdown) => {
  expect(titles(markdown)).toEqual(['Model', 'Ledger', 'Button'])
})

test('nested bullets are action items, criteria and dependencies', () => {
  const { overview, tasks } = parsePlan(`Refunds, for support.

3. Model
\t- Add the table,
\t  with an index
\t\t- [x] Name it
\t- **Acceptance criteria:**
\t\t- [ ] It saves
\t- Seed it
4. Ledger (after 3)
   Done when: it balances
5. Button
   - Depends on: task 4 and Model
   - After lunch

   Files:
   - a.ts

Ship on Friday.`)
  expect(overview).toBe('Refunds, for support.\n\nShip on Friday.')
  expect(tasks).toMatchObject([
    task('Model', {
      actionItems: ['Add the table, with an index', '[x] Name it', 'Seed it'],
      criteria: ['It saves'],
    }),
    task('Ledger', { after: [1], criteria: ['it balances'] }),
    task('Button', { after: [2, 1], actionItems: ['After lunch'], goal: 'Files:\n- a.ts' }),
  ])
})

test('the caller may choose the split, and plain text is one task', () => {
  expect(titles('## Back\n- Model\n## Front\n- Button', 'items')).toEqual(['Model', 'Button'])
  expect(parsePlan('\nAdd refunds\nFor support.').tasks).toMatchObject([
    task('Add refunds', { goal: 'For support.' }),
  ])
  expect(parsePlan(`- ${'long '.repeat(60)}end`).tasks[0].goal).toMatch(/^long .* end$/)
  expect(titles(' \n')).toEqual([])
})

test('ticked tasks go to the overview, and dependencies follow their tasks', () => {
  const { overview, tasks } = remaining(parsePlan('- [x] Model\n- [ ] Ledger\n- [ ] Button (after 1, 2)'))
  expect(overview).toBe('Already done:\n- Model')
  expect(arranged(tasks, [1, 0])).toMatchObject([task('Button', { after: [2] }), task('Ledger')])
})

test('no word is dropped, whatever the layout', () => {
  const starts = [
    '',
    '\n',
    '# ',
    '## ',
    '## 2. ',
    '## Tasks\n',
    '- ',
    '  - ',
    '\t* [x] ',
    '1. ',
    '  ',
    '```\n',
  ]
  const labels = ['', 'Acceptance: ', 'Steps:\n', 'After ', '**Task 1:** ', '**', '(after 1) ']
  const parts = [starts, labels, ['', ':', '**', '**: also', ' (after 1)']]
  const line = fc.tuple(...parts.map((choices) => fc.constantFrom(...choices)))
  fc.assert(
    fc.property(fc.array(line, { maxLength: 12 }), (lines) => {
      const markdown = lines.map(([start, label, end], at) => `${start}${label}w${at}w${end}`).join('\n')
      const kept = JSON.stringify(remaining(parsePlan(markdown)))
      for (const at of lines.keys()) expect(kept).toContain(`w${at}w`)
    }),
    { numRuns: 1000 },
  )
})
