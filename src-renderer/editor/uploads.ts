import { del, get, keys, set } from 'idb-keyval'
import { useEffect } from 'react'
import { create } from 'zustand'
import type { Upload } from '#shared/contract/tasks.ts'
import { messageOf } from '#shared/problem.ts'
import { call } from '../data/client.ts'
import { toast } from '../ui/toasts.tsx'

/** Files are too large for local storage, so IndexedDB keeps them. A draft's are read when it is first shown. */
const useLoaded = create<Partial<Record<string, Upload[]>>>(() => ({}))

function warn(error: unknown): void {
  toast({ text: `This draft's files will not survive a restart. ${messageOf(error)}`, tone: 'fail' })
}

/** Whether no screen can show the draft again. A cancelled task can be restored, so its drafts stay. */
async function isGone(key: string): Promise<boolean> {
  const [kind, ...ids] = key.split(':')
  const id = Number(ids.at(-1))
  if (kind !== 'message') {
    const projectId = Number(ids[0])
    if (!(await call('overview', {})).projects.some((project) => project.id === projectId)) return true
    if (ids[1] === 'new') return false
    if (kind === 'feature')
      return !(await call('tree.outline', { projectId, kind })).some((row) => row.id === id)
  }
  const [card] = await call('cards', { ids: [id] })
  return !card || card.status === 'done'
}

async function dropAbandoned(): Promise<void> {
  for (const key of await keys<string>()) if (await isGone(key)) await del(key)
}

/** Once for each window, and with its first draft, so that starting the app does not open IndexedDB. */
let swept: Promise<void> | undefined

async function load(key: string): Promise<void> {
  // What a failure leaves behind is tried again by the next window.
  swept ??= dropAbandoned().catch(() => {})
  if (useLoaded.getState()[key]) return
  const stored = await get<Upload[]>(key).catch(warn)
  useLoaded.setState((loaded) => ({ [key]: loaded[key] ?? stored ?? [] }))
}

async function change(key: string, next: (now: Upload[]) => Upload[]): Promise<void> {
  await load(key)
  const uploads = next(useLoaded.getState()[key] ?? [])
  useLoaded.setState({ [key]: uploads })
  await (uploads.length > 0 ? set(key, uploads) : del(key)).catch(warn)
}

interface Uploads {
  uploads: Upload[]
  attach: (added: Upload[]) => void
  detach: (...gone: Upload[]) => void
}

/**
 * The files that wait with a draft. Like its text they outlive its screen and the app.
 * `key` names their owner: `message:<task>`, `task:<project>:<task or new>` or `feature:<project>:<entry or new>`.
 */
export function useUploads(key: string): Uploads {
  useEffect(() => void load(key), [key])
  return {
    uploads: useLoaded((loaded) => loaded[key]) ?? [],
    attach: (added) => void change(key, (now) => [...now, ...added]),
    detach: (...gone) => void change(key, (now) => now.filter((upload) => !gone.includes(upload))),
  }
}
