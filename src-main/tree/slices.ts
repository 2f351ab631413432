import { setImmediate } from 'node:timers/promises'
import { transaction } from '../store/store.ts'

/** Short enough that agents' output and the window's calls are not held up. */
const SLICE_MS = 12

/** Works through a long list in short transactions, and lets other work run between them. */
export async function inSlices<Item>(items: Iterable<Item>, work: (item: Item) => void): Promise<void> {
  const rest = items[Symbol.iterator]()
  const slice = (): boolean => {
    for (const end = performance.now() + SLICE_MS; performance.now() < end;) {
      const next = rest.next()
      if (next.done) return false
      work(next.value)
    }
    return true
  }
  while (transaction(slice)) await setImmediate()
}
