import type { TerminalInfo } from '#shared/task.ts'
import type { Terminal } from '../processes/terminal.ts'
import { publish, touch } from '../store/feed.ts'

/** How far a program may run ahead of the window that draws its output. */
const MAX_UNDRAWN_CHARS = 200_000

interface Entry {
  terminal: Terminal
  /** Set for a terminal that a task's Terminal tab lists. */
  listing?: Pick<TerminalInfo, 'kind' | 'url'> & { taskId: number }
}

const terminals = new Map<string, Entry>()
/** The keys that the window is attached to, each with the characters that it has yet to draw. */
const undrawn = new Map<string, number>()

export function taskTerminal(taskId: number, kind: TerminalInfo['kind']): string {
  return `${kind}:${taskId}`
}

function setUndrawn(key: string, chars: number): void {
  undrawn.set(key, chars)
  terminals.get(key)?.terminal.setPaused(chars > MAX_UNDRAWN_CHARS)
}

/** Makes the terminal reachable from the window. A listed one stays readable after it exits. */
export function showTerminal(key: string, terminal: Terminal, listing?: Entry['listing']): void {
  const entry = { terminal, listing }
  terminals.set(key, entry)
  terminal.on('output', (text) => {
    const chars = undrawn.get(key)
    if (chars === undefined) return
    publish({ topic: 'terminal', key, text })
    setUndrawn(key, chars + text.length)
  })
  if (listing) touch(listing.taskId)
  void terminal.exited.then(() => {
    if (terminals.get(key) !== entry) return
    if (listing) touch(listing.taskId)
    else terminals.delete(key)
  })
}

export function findTerminal(key: string): Terminal | undefined {
  return terminals.get(key)?.terminal
}

export function terminalsOf(taskId: number): TerminalInfo[] {
  return [...terminals].flatMap(([key, { terminal, listing }]) =>
    listing?.taskId === taskId
      ? { key, kind: listing.kind, url: listing.url, running: terminal.running }
      : [],
  )
}

export function attach(key: string): string {
  setUndrawn(key, 0)
  return findTerminal(key)?.scrollback ?? ''
}

export function drawn(key: string, chars: number): void {
  const before = undrawn.get(key)
  if (before !== undefined) setUndrawn(key, Math.max(0, before - chars))
}

export function detach(key: string): void {
  undrawn.delete(key)
  findTerminal(key)?.setPaused(false)
}

export function detachAll(): void {
  for (const key of undrawn.keys()) detach(key)
}

/** Ends and forgets the task's terminals, or with no task every one. */
export async function closeTerminals(taskId?: number): Promise<void> {
  const closing = [...terminals].filter(
    ([, { listing }]) => taskId === undefined || listing?.taskId === taskId,
  )
  for (const [key] of closing) terminals.delete(key)
  await Promise.all(closing.map(([, { terminal }]) => terminal.stop()))
}
