import { del, get, set } from 'idb-keyval'
import { useEffect } from 'react'
import { create } from 'zustand'
import type { Upload } from '#shared/contract/tasks.ts'
import { messageOf } from '#shared/problem.ts'
import { toast } from '../ui/toasts.tsx'

/** Files are too large for local storage, so IndexedDB keeps them. A draft's are read when it is first shown. */
const useLoaded = create<Partial<Record<string, Upload[]>>>(() => ({}))

function warn(error: unknown): void {
  toast({ text: `This draft's files will not survive a restart. ${messageOf(error)}`, tone: 'fail' })
}

async function load(key: string): Promise<void> {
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

/** The files that wait with a draft. Like its text they outlive its screen and the app. */
export function useUploads(key: string): Uploads {
  useEffect(() => void load(key), [key])
  return {
    uploads: useLoaded((loaded) => loaded[key]) ?? [],
    attach: (added) => void change(key, (now) => [...now, ...added]),
    detach: (...gone) => void change(key, (now) => now.filter((upload) => !gone.includes(upload))),
  }
}
