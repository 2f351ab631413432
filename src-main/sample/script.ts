/** Files by path. */
export type Files = Record<string, string>

export interface Edit {
  /** What the agent says of it afterwards. */
  summary: string
  files: Files
}

/** A task of the sample, and what the scripted agent does for it. No two tasks touch the same file. */
export interface ScriptedTask {
  title: string
  /** The key of its feature. */
  feature: string
  goal: string
  criteria: string[]
  /** The positions, from 1, of the tasks that must land first. */
  after: number[]
  /** The file that it reads first. */
  reads: string
  approach: string
  /** The first option is the recommendation. */
  question?: { text: string; options: [string, string] }
  /** A command that it asks to run after its edit. */
  command?: [string, ...string[]]
  edit: (answer: string) => Edit
  /** Its one answer to a request for changes. Each file's text is added at the end of that file. */
  revision: Edit
}

/** What the agent can do, with or without a card that the sample starts with. */
export type Job = Omit<ScriptedTask, 'feature'>

export function testFile(imports: string, module: string, ...tests: string[]): string {
  return `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { ${imports} } from '../src/${module}.js'
${tests.join('')}`
}

export function testCase(name: string, ...assertions: string[]): string {
  return `\ntest('${name}', () => {\n${assertions.map((line) => `  assert.${line}\n`).join('')}})\n`
}

const cart = (amount: string): string => `/** The price of a cart's lines, in cents. */
export function total(lines) {
  return lines.reduce((sum, line) => sum + ${amount}, 0)
}
`

const CART_TESTS = testFile(
  'total',
  'cart',
  testCase(
    'adds up the lines',
    'equal(total([{ cents: 350, quantity: 1 }, { cents: 200, quantity: 1 }]), 550)',
  ),
)

export const FIRST_FILES: Files = {
  'README.md': `# Tea shop

Forge's sample project: a shopping cart with real tests. Run them with \`node --test\`.

Its tasks are worked by a scripted agent, which uses no model and knows only those tasks.
To give it other work, choose a real agent in the project's settings.
`,
  'package.json': `${JSON.stringify({ name: 'tea-shop', private: true, type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
  'src/cart.js': cart('line.cents'),
  'test/cart.test.js': CART_TESTS,
}

export const SCRIPT: ScriptedTask[] = [
  {
    title: 'Add discount codes',
    feature: 'SHOP.discounts',
    goal: 'The code TEA10 takes 10% off a price.',
    criteria: ['TEA10 takes 10% off', 'An unknown code changes nothing'],
    after: [],
    reads: 'src/cart.js',
    approach:
      'Prices are whole cents, so I will add a `discounted` function that keeps them whole, with tests.',
    question: {
      text: '10% off $3.55 is $3.195. Which way should it round?',
      options: ['Round down', 'Round up'],
    },
    edit(answer) {
      const [way, round, cents] = /\bup\b/i.test(answer) ? ['up', 'ceil', 320] : ['down', 'floor', 319]
      return {
        summary: `TEA10 now takes 10% off, and a fraction of a cent is rounded ${way}.`,
        files: {
          'src/discount.js': `const PERCENT_OFF = new Map([['TEA10', 10]])

/** The price after a discount code, rounded ${way} to a whole cent. */
export function discounted(cents, code) {
  const percent = PERCENT_OFF.get(code) ?? 0
  return Math.${round}((cents * (100 - percent)) / 100)
}
`,
          'test/discount.test.js': testFile(
            'discounted',
            'discount',
            testCase(`takes 10% off, rounded ${way}`, `equal(discounted(355, 'TEA10'), ${cents})`),
            testCase('ignores an unknown code', "equal(discounted(355, 'COFFEE'), 355)"),
          ),
        },
      }
    },
    revision: {
      summary: 'I added a test for a price with no code at all.',
      files: { 'test/discount.test.js': testCase('needs no code', 'equal(discounted(355), 355)') },
    },
  },
  {
    title: 'Count quantities in the cart total',
    feature: 'SHOP.cart',
    goal: 'Three teas at $3.50 come to $3.50. They should come to $10.50.',
    criteria: ['The total counts each line by its quantity', 'A test covers it'],
    after: [],
    reads: 'src/cart.js',
    approach: '`total` adds each price once and ignores `quantity`. I will fix that and add a test.',
    command: ['node', 'test/cart.test.js'],
    edit: () => ({
      summary: 'The total now multiplies each price by its quantity.',
      files: {
        'src/cart.js': cart('line.cents * line.quantity'),
        'test/cart.test.js':
          CART_TESTS + testCase('counts quantities', 'equal(total([{ cents: 350, quantity: 3 }]), 1050)'),
      },
    }),
    revision: {
      summary: 'I added a test for an empty cart.',
      files: { 'test/cart.test.js': testCase('charges nothing for an empty cart', 'equal(total([]), 0)') },
    },
  },
  {
    title: 'Print a receipt',
    feature: 'SHOP.receipt',
    goal: 'List what was bought, then the amount to pay after any discount code.',
    criteria: ['Each line shows its name and quantity', 'The amount to pay includes the discount'],
    after: [1],
    reads: 'src/discount.js',
    approach: 'I will build the receipt on `total` and `discounted`, and test it with a code.',
    edit: () => ({
      summary: '`receipt` lists the lines and ends with the amount to pay.',
      files: {
        'src/receipt.js': `import { total } from './cart.js'
import { discounted } from './discount.js'

/** What was bought and what it costs, as text. */
export function receipt(lines, code) {
  const bought = lines.map((line) => \`\${line.quantity} x \${line.name}\`)
  const dollars = (discounted(total(lines), code) / 100).toFixed(2)
  return [...bought, \`To pay: $\${dollars}\`].join('\\n')
}
`,
        'test/receipt.test.js': testFile(
          'receipt',
          'receipt',
          testCase(
            'lists the lines and applies the code',
            "equal(receipt([{ name: 'Sencha', cents: 500, quantity: 1 }], 'TEA10'), '1 x Sencha\\nTo pay: $4.50')",
          ),
        ),
      },
    }),
    revision: {
      summary: 'I added a test for an empty receipt.',
      files: {
        'test/receipt.test.js': testCase('prints an empty cart', "equal(receipt([]), 'To pay: $0.00')"),
      },
    },
  },
]
