import { expect, test } from 'vitest'
import { passagesOf } from './passages.ts'

const paragraph = `${'word '.repeat(400)}\n\n`

test('a growing text changes only its last passage', () => {
  const text = `${paragraph}- one\n- two\n\n\`\`\`js\n${paragraph}\`\`\`\n${paragraph}${paragraph}End`
  const whole = passagesOf(text)
  expect(whole.map(({ kind }) => kind).join()).toBe('markdown,markdown,code,markdown,markdown,markdown')
  for (let length = 1; length < text.length; length += 7) {
    const settled = passagesOf(text.slice(0, length)).slice(0, -1)
    expect(settled).toEqual(whole.slice(0, settled.length))
  }
})

test('a fence ends only at marks of its own kind and length', () => {
  expect(passagesOf('````md\n```\n~~~~\n# not a heading\n````\nAfter')).toEqual([
    { kind: 'code', text: '```\n~~~~\n# not a heading\n' },
    { kind: 'markdown', text: 'After\n' },
  ])
})

test('code inside a list item stays with its item', () => {
  const text = `1. Run\n   \`\`\`\n   ${paragraph}   more\n   \`\`\``
  expect(passagesOf(text)).toEqual([{ kind: 'markdown', text: `${text}\n` }])
})

test('a huge unbroken passage is not parsed', () => {
  expect(passagesOf('*a '.repeat(10_000))[0].kind).toBe('plain')
})
