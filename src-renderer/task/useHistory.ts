import { useEffect, useState } from 'react'
import { messageOf } from '#shared/problem.ts'
import { call } from '../data/client.ts'
import { toast } from '../ui/toasts.tsx'
import { type History, merged } from './history.ts'

const PAGE = 100

type Load = (page: 'older' | 'newer' | 'latest') => void

export type ShownHistory = History & { load: Load }

/**
 * Keeps a part of the task's activity true, and shows changes at most once a frame. Reads and changes are
 * applied in one queue, so that a change which arrives during a read is not lost under its page.
 */
function follow(
  taskId: number,
  isPinned: () => boolean,
  show: (history: History, load: Load) => void,
): () => void {
  let history: History = { items: [], total: 0 }
  let queue = Promise.resolve()
  let loading = false
  let frame = 0

  const enqueue = (next: () => History | Promise<History>, atOnce = false): void => {
    queue = queue
      .then(async () => {
        history = await next()
        if (atOnce) show(history, load)
        else
          frame ||= requestAnimationFrame(() => {
            frame = 0
            show(history, load)
          })
      })
      .catch((error: unknown) => toast({ text: messageOf(error), tone: 'fail' }))
  }
  const read = async (page: Parameters<Load>[0]): Promise<History> => {
    const first = history.items[0]?.seq ?? 0
    const before = { older: first, newer: first + history.items.length + PAGE, latest: undefined }[page]
    const items = await call('task.activity', { taskId, before, limit: PAGE })
    if (page === 'latest') return { items, total: (items.at(-1)?.seq ?? -1) + 1 }
    return merged(history, items, page === 'older' ? 'oldest' : 'newest')
  }
  const load: Load = (page) => {
    if (loading && page !== 'latest') return
    loading = true
    enqueue(() => read(page).finally(() => (loading = false)), true)
  }

  load('latest')
  return window.forge.subscribe((changes) => {
    const items = changes.flatMap((change) =>
      change.topic === 'activity' && change.taskId === taskId ? change.items : [],
    )
    if (items.length > 0) enqueue(() => merged(history, items, isPinned() ? 'newest' : 'oldest'))
  })
}

/** Undefined until the newest page is read. `pinned` says that the person follows the end. */
export function useHistory(taskId: number, pinned: { current: boolean }): ShownHistory | undefined {
  const [shown, setShown] = useState<ShownHistory>()
  useEffect(
    () =>
      follow(
        taskId,
        () => pinned.current,
        (history, load) => setShown({ ...history, load }),
      ),
    [taskId, pinned],
  )
  return shown
}
