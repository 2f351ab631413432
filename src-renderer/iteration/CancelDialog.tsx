import type { ReactElement } from 'react'
import { taskNumbers } from '#shared/rules.ts'
import { call, useRead } from '../data/client.ts'
import { Dialog } from '../ui/Dialog.tsx'

/** Asked first, since restoring an Iteration does not restore its tasks. */
export function CancelDialog({ taskId, onClose }: { taskId: number; onClose: () => void }): ReactElement {
  const open = (useRead('iteration.get', { taskId }).data?.tasks ?? [])
    .filter(({ status }) => status !== 'done' && status !== 'cancelled')
    .map(({ number }) => number)
  return (
    <Dialog
      title="End this iteration?"
      onClose={onClose}
      submit={{ label: 'End the iteration', danger: true, run: () => call('task.cancel', { taskId }) }}
    >
      <p>
        {open.length > 0 && `This also cancels ${taskNumbers(open)}. `}
        Its branch and documents are kept, and nothing lands.
      </p>
    </Dialog>
  )
}
