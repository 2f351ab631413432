import type { ReactElement } from 'react'
import type { PlanRevision } from '#shared/plan.ts'
import { call } from '../data/client.ts'
import { useDraft } from '../data/drafts.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { TextArea } from '../ui/fields.tsx'

export interface EditorProps {
  taskId: number
  /** The revision to start with. */
  from?: PlanRevision
  onClose: () => void
}

/** Closing keeps the edits as a draft. */
export function PlanEditor({ taskId, from, onClose }: EditorProps): ReactElement {
  const [draft, setDraft] = useDraft(`plan:${taskId}:${from?.id ?? 'first'}`)
  const original = from?.markdown ?? ''
  const save = async (): Promise<void> => {
    await call('plan.write', { taskId, markdown: draft })
    setDraft('')
  }
  return (
    <Dialog
      wide
      title={from ? `Edit revision ${from.number}` : 'Write a plan'}
      onClose={onClose}
      submit={{ label: 'Save as a new revision', run: save, disabled: !draft.trim() || draft === original }}
    >
      <TextArea
        aria-label="Plan"
        placeholder="The steps to take, in Markdown"
        defaultValue={draft || original}
        onChange={(event) => setDraft(event.target.value)}
        className="max-h-[60vh]! min-h-72! font-mono text-sm"
      />
    </Dialog>
  )
}
