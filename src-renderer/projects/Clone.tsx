import { useMutation } from '@tanstack/react-query'
import { type ReactElement, type Ref, useEffect, useState } from 'react'
import { act, call } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/layout.tsx'

export function isCloneUrl(text: string): boolean {
  return /^\s*([a-z+]+:\/\/|[\w.-]+@[\w.-]+:)\S/i.test(text)
}

const cancel = (): void => act('clone.cancel', {})

interface CloneProps {
  url: string
  /** Gets the button that starts it, while there is one. */
  starter: Ref<HTMLButtonElement>
  onCloned: (path: string) => void
}

export function Clone({ url, starter, onCloned }: CloneProps): ReactElement {
  const [progress, setProgress] = useState<{ stage: string; percent: number }>()
  const clone = useMutation({ mutationFn: (parent: string) => call('clone.start', { url, parent }) })
  useEffect(() => {
    const unsubscribe = window.forge.subscribe((changes) => {
      const latest = changes.findLast((change) => change.topic === 'clone')
      if (latest) setProgress(latest)
    })
    return () => {
      unsubscribe()
      cancel()
    }
  }, [])
  const start = (): void =>
    act('desktop.pickFolder', {}, (parent) => {
      setProgress(undefined)
      if (parent) clone.mutate(parent, { onSuccess: onCloned })
    })
  return (
    <>
      <div className="flex items-center gap-3">
        {clone.isPending ? (
          <Button onClick={cancel}>Stop</Button>
        ) : (
          <Button ref={starter} keys="Enter" onClick={start}>
            Clone into a folder…
          </Button>
        )}
        <p className="text-sm text-muted">
          {clone.isPending
            ? (progress?.stage ?? 'Connecting…')
            : 'Forge makes a new folder inside the one that you choose.'}
        </p>
        {clone.isPending && (
          <progress
            aria-label="Cloning"
            className="h-1.5 flex-1 overflow-hidden rounded-full [&::-webkit-progress-bar]:bg-sunken [&::-webkit-progress-value]:bg-working"
            max={100}
            value={progress?.percent ?? 0}
          />
        )}
      </div>
      {clone.error && <Notice tone="fail">{clone.error.message}</Notice>}
    </>
  )
}
