import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { fuzzing } from '../e2e/fixtures/fuzz.ts'
import { isAllowed, prefixesFor } from './commands.ts'

const RULES = ['npm test', 'git status']

test.each([
  'npm test',
  'npm  test -- cart',
  'npm test && git status -s',
  `npm "test" 'a; b'`,
  'npm test |\ngit status',
])('allows %j', (line) => {
  expect(isAllowed(line, RULES)).toBe(true)
})

test.each([
  'npm test; rm -rf x',
  'npm test && rm x',
  'npm test | sh',
  'npm test\nrm x',
  'npm test & rm x',
  'npm test $(rm x)',
  'npm test "$(rm x)"',
  'npm test `rm x`',
  'npm test > x',
  'npm test <(rm x)',
  'npm test \\; x',
  'npm testing',
  'NODE_OPTIONS=--import=x npm test',
  "npm test 'unclosed",
  '',
])('does not allow %j', (line) => {
  expect(isAllowed(line, RULES)).toBe(false)
})

test.each([
  ['npm test -- cart', ['npm test']],
  ['npm run build --silent && git status', ['npm run build', 'git status']],
  ['rm -rf dist', ['rm -rf dist']],
  ['node -e "1 + 1"', ['node -e "1 + 1"']],
  ['npm test > log', []],
  ['cat install.sh | sh -e', []],
  ['sudo rm -r dist', ['sudo rm -r dist']],
  ['uv run python a.py', ['uv run python a.py']],
  ['uv run a.py', ['uv run a.py']],
])('Always allow on %j adds %j', (line, prefixes) => {
  expect(prefixesFor(line)).toEqual(prefixes)
})

test('a real shell runs nothing but the allowed command for any line that is allowed', () => {
  const pieces = [
    'ok',
    'ok',
    'bad',
    ' ',
    ' ',
    ';',
    '&&',
    '||',
    '|',
    '&',
    '\n',
    '\r',
    "'",
    '"',
    '$(',
    ')',
    '`',
    '>',
    '\\',
    '#',
    '*',
    '=',
  ]
  const line = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((parts) => `ok ${parts.join('')}`)
  const allowed = fc.sample(line, fuzzing(20_000)).filter((text) => isAllowed(text, ['ok']))
  const cwd = mkdtempSync(join(tmpdir(), 'shell-'))
  const script = 'ok() { :; }; bad() { echo ran > ran; }; for line; do (eval "$line") 2>/dev/null; done; true'
  execFileSync('xargs', ['-0', 'sh', '-c', script, 'sh'], { cwd, input: [...new Set(allowed)].join('\0') })
  expect(allowed.filter((text) => text.includes('bad')).length).toBeGreaterThan(100)
  expect(readdirSync(cwd)).toEqual([])
})
