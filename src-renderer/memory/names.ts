import type { Memory } from '#shared/tree.ts'

const USUAL = new Map([
  [
    'context',
    {
      title: 'Product context',
      purpose: 'What the product is, who it is for and what it must never do. Every agent starts with it.',
    },
  ],
  ['handoff', { title: 'Handoff', purpose: 'Where the work stands, for whoever goes on with it.' }],
  ['user', { title: 'User', purpose: 'Who you are and how you like to work.' }],
  ['scope', { title: 'Scope', purpose: 'What is in, and what is left out on purpose.' }],
  ['decisions', { title: 'Decisions', purpose: 'What was decided, and why.' }],
])

export function purposeOf({ name }: Memory): string | undefined {
  return USUAL.get(name)?.purpose
}

export function titleOf({ name, task }: Memory): string {
  return task ? `Handoff of #${task.number}` : (USUAL.get(name)?.title ?? name)
}

export function memoryId({ name, task }: Memory): string {
  return task ? `${name} of task ${task.number}` : name
}
