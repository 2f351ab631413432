import type { EntryFields } from '#shared/tree.ts'

type Named = Partial<EntryFields> & { name: string }

/** By key. The planned ones become active, and get their files, as the sample's tasks land. */
export const FEATURES: Record<string, Named> = {
  SHOP: {
    name: 'Shop',
    status: 'active',
    description: 'Everything between choosing a tea and paying for it.',
  },
  'SHOP.cart': {
    name: 'Cart',
    parentKey: 'SHOP',
    status: 'active',
    description: 'A customer sees what the teas in their cart come to.',
    technicalNotes: 'A line is `{ name, cents, quantity }`. Every amount is in whole cents.',
    files: ['src/cart.js', 'test/cart.test.js'],
    symbols: [{ name: 'total', location: 'src/cart.js' }],
  },
  'SHOP.discounts': {
    name: 'Discount codes',
    parentKey: 'SHOP',
    description: 'A customer who has a code pays less.',
    symbols: [{ name: 'discounted', location: 'src/discount.js' }],
  },
  'SHOP.receipt': {
    name: 'Receipt',
    parentKey: 'SHOP',
    description: 'A customer gets a list of what they bought and the amount to pay.',
    uses: ['SHOP.cart', 'SHOP.discounts'],
    symbols: [{ name: 'receipt', location: 'src/receipt.js' }],
  },
}

export const WORKFLOW: Named = {
  name: 'Buy tea',
  description: 'A customer fills a cart, uses a discount code and gets a receipt.',
  purpose: 'Turns a cart into an amount to pay.',
  steps: ['Put teas in the cart.', 'Enter a discount code, if there is one.', 'Read the receipt.'],
  uses: ['SHOP.cart', 'SHOP.discounts', 'SHOP.receipt'],
}

export const CONTEXT = `The pricing code of a small shop that sells tea.

- Money is counted in whole cents.
- It runs on Node alone, with no dependencies.
- Every change comes with a test. \`node --test\` runs them.
`
