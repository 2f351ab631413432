import { type ReactElement, useState } from 'react'
import { counted, shortId } from '#shared/format.ts'
import { call } from '../data/client.ts'
import { useDraft } from '../data/drafts.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Field, Input, TextArea } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'

interface VerdictDialogProps {
  taskId: number
  commit: string
  /** How many line comments are not sent yet. */
  drafts: number
  onClose: () => void
}

export function RequestChanges({ taskId, commit, drafts, onClose }: VerdictDialogProps): ReactElement {
  const [text, setText] = useDraft(`request-changes:${taskId}`)
  return (
    <Dialog
      title="Request changes"
      onClose={onClose}
      submit={{
        label: 'Send',
        disabled: drafts === 0 && !text.trim(),
        run: () => call('review.requestChanges', { taskId, commit, text }).then(() => setText('')),
      }}
    >
      <Field
        label="What should change?"
        hint={
          drafts > 0
            ? `${counted(drafts, 'line comment')} will go with it.`
            : 'To comment on a line, click its number in the diff.'
        }
      >
        <TextArea
          autoFocus
          className="min-h-28"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </Field>
    </Dialog>
  )
}

export function ConfirmLanding({
  taskId,
  commit,
  drafts,
  onClose,
  red,
  unticked,
  label,
}: VerdictDialogProps & { label: string; red: string[] | null; unticked: string[] }): ReactElement {
  const [reason, setReason] = useState('')
  return (
    <Dialog
      title={red ? `Land ${shortId(commit)} over a failed check?` : `Land ${shortId(commit)}?`}
      onClose={onClose}
      submit={{
        label: red ? 'Land anyway' : label,
        danger: !!red,
        disabled: !!red && !reason.trim(),
        run: () => call('review.approve', { taskId, commit, override: red ? reason : undefined }),
      }}
    >
      {red && (
        <>
          <Notice tone="fail">Required and failing: {red.join(', ')}</Notice>
          <Field
            label="Why is it safe to land?"
            hint="The reason is recorded with the landing, and holds for this revision only."
          >
            <Input autoFocus value={reason} onChange={({ target }) => setReason(target.value)} />
          </Field>
        </>
      )}
      {unticked.length > 0 && (
        <div>
          You have not ticked these acceptance criteria:
          <ul className="list-disc pl-5 wrap-anywhere text-muted">
            {unticked.map((text, index) => (
              <li key={index}>{text}</li>
            ))}
          </ul>
        </div>
      )}
      {drafts > 0 && <p>{counted(drafts, 'draft comment')} will not be sent to the agent.</p>}
    </Dialog>
  )
}
