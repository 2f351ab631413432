import type { Analysis, Requirements, Research, TaskPlan } from '#shared/iteration.ts'
import { SAMPLE_REQUEST } from '#shared/sample.ts'
import { type Job, testCase, testFile } from './script.ts'

const COST: Job = {
  title: 'Work out the shipping cost',
  goal: 'A function gives the cost of shipping goods of a given price.',
  criteria: ['Shipping costs $4.90', 'It is free from $30.00'],
  after: [],
  reads: 'src/cart.js',
  approach: 'I will add a `shipping` function in whole cents, and test both sides of the threshold.',
  edit: () => ({
    summary: '`shipping` charges $4.90, and nothing from $30.00.',
    files: {
      'src/shipping.js': `const FLAT_CENTS = 490
const FREE_FROM_CENTS = 3000

/** What it costs to ship goods of this price. */
export function shipping(cents) {
  return cents >= FREE_FROM_CENTS ? 0 : FLAT_CENTS
}
`,
      'test/shipping.test.js': testFile(
        'shipping',
        'shipping',
        testCase('is free from $30', 'equal(shipping(2999), 490)', 'equal(shipping(3000), 0)'),
      ),
    },
  }),
  revision: {
    summary: 'I added a test for a large order.',
    files: { 'test/shipping.test.js': testCase('is free for a large order', 'equal(shipping(99_000), 0)') },
  },
}

const CHECKOUT: Job = {
  title: 'Add shipping at the checkout',
  goal: "The amount to pay is the cart's total and its shipping.",
  criteria: ['The amount includes shipping', 'An empty cart costs nothing'],
  after: [1],
  reads: 'src/shipping.js',
  approach: 'I will add `toPay` on top of `total` and `shipping`.',
  edit: () => ({
    summary: '`toPay` adds shipping to the total of a cart that has something in it.',
    files: {
      'src/checkout.js': `import { total } from './cart.js'
import { shipping } from './shipping.js'

/** The price of a cart's lines with their shipping, in cents. */
export function toPay(lines) {
  const goods = total(lines)
  return lines.length === 0 ? 0 : goods + shipping(goods)
}
`,
      'test/checkout.test.js': testFile(
        'toPay',
        'checkout',
        testCase('adds shipping', 'equal(toPay([{ cents: 500, quantity: 1 }]), 990)', 'equal(toPay([]), 0)'),
      ),
    },
  }),
  revision: {
    summary: 'I added a test for a cart that ships free.',
    files: {
      'test/checkout.test.js': testCase('ships free', 'equal(toPay([{ cents: 3000, quantity: 1 }]), 3000)'),
    },
  },
}

export const FEATURE_TASKS = [COST, CHECKOUT]

/** The feature as one job: for `fast`, and for the changes that its review asks for. */
export const WHOLE_FEATURE: Job = {
  ...CHECKOUT,
  title: 'Add shipping costs',
  reads: COST.reads,
  approach: `${COST.approach} ${CHECKOUT.approach}`,
  edit() {
    const [cost, checkout] = [COST.edit(''), CHECKOUT.edit('')]
    return { summary: `${cost.summary} ${checkout.summary}`, files: { ...cost.files, ...checkout.files } }
  },
}

/** The title of the job that a first prompt is about. The feature goes by its request, since it may have any name. */
export function titleIn(prompt: string): string | undefined {
  const [, title, goal] = /^# Task \d+: (.+)(?:\n\n(.+))?/m.exec(prompt) ?? []
  return goal?.trim() === SAMPLE_REQUEST ? WHOLE_FEATURE.title : title
}

/** What each stage hands in, by its tool. `revised` is the one answer to feedback. */
export const RESULTS: Record<string, (revised: boolean) => Analysis | Requirements | Research | TaskPlan> = {
  submit_analysis: () => ({
    summary: 'The shop prices a cart in whole cents, and knows nothing of shipping.',
    technologies: ['JavaScript modules', "Node's test runner"],
    files: ['src/cart.js'],
  }),
  submit_requirements: (revised) => ({
    summary: 'A customer pays for shipping, unless the order is large enough.',
    requirements: [
      { type: 'functional', text: 'Shipping costs $4.90.' },
      { type: 'functional', text: 'Shipping is free when the goods cost $30.00 or more.' },
      ...(revised ? [{ type: 'functional' as const, text: 'An empty cart costs nothing.' }] : []),
      { type: 'non_functional', text: 'Every amount stays in whole cents.' },
    ],
  }),
  submit_research: () => ({
    summary: 'There is one choice to make.',
    decisions: [
      {
        topic: 'Where shipping is added',
        chosen: 'In a new checkout function',
        rejected: ['Inside `total`'],
        rationale: 'A discount code applies to `total`, and must not reduce the shipping.',
      },
    ],
  }),
  submit_plan: (revised) => ({
    overview: 'First the cost by itself, then its use at the checkout.',
    tasks: FEATURE_TASKS.map(({ title, goal, criteria, after, edit }) => ({
      title,
      goal,
      actionItems: Object.keys(edit('').files).map((name) => `Write \`${name}\``),
      criteria: revised ? [...criteria, 'A test covers it'] : criteria,
      after,
    })),
  }),
}
