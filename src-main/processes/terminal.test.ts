import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { listProcesses } from './table.ts'
import { Terminal } from './terminal.ts'

async function start(...args) {
  const terminal = await Terminal.start({ command: '/bin/sh', args, cwd: process.env.HOME, env: process.env })
  onTestFinished(() => terminal.stop())
  return terminal
}

test('a program gets input and its size, and reports its exit code', async () => {
  const terminal = await start('-c', 'read word; echo "got $word"; stty size; exit 7')
  terminal.resize(90, 20)
  terminal.write('hello\n')
  expect(await terminal.exited).toBe(7)
  expect(terminal.scrollback).toContain('got hello\r\n20 90')
  expect(terminal.running).toBe(false)
})

test('what a program leaves running ends with it', async () => {
  const terminal = await start('-c', "trap '' HUP; sleep 600 & echo $!")
  expect(await terminal.exited).toBe(0)
  expect(Number(terminal.scrollback)).toBeGreaterThan(0)
  expect((await listProcesses()).map(({ pid }) => pid)).not.toContain(Number(terminal.scrollback))
})

test('an interactive shell stops, even while it is held back', async () => {
  const terminal = await start('-i')
  await once(terminal, 'output')
  terminal.setPaused(true)
  await terminal.stop()
  expect(await terminal.exited).toBe(129)
})

test('the scrollback keeps only the end of a flood', async () => {
  const terminal = await start('-c', 'seq 200000')
  await terminal.exited
  expect(terminal.scrollback).toHaveLength(256 * 1024)
  expect(terminal.scrollback.slice(-8)).toBe('200000\r\n')
})

test('output that is held back when the program exits is not lost', async () => {
  const terminal = await start('-c', 'read go; seq 300')
  terminal.setPaused(true)
  terminal.write('\n')
  await terminal.exited
  expect(terminal.scrollback.trim().split('\r\n')).toEqual(
    Array.from({ length: 300 }, (_, index) => `${index + 1}`),
  )
})
