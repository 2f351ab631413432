import { type ReactElement, useState } from 'react'
import { refusal } from '#shared/rules.ts'
import type { Card } from '#shared/task.ts'
import { call, useRead } from '../data/client.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Checkbox, ticked } from '../ui/fields.tsx'
import { Badge, Notice } from '../ui/layout.tsx'

/** Shows comments as plain text, so that nothing which the agent would read is hidden from the person. */
export function CommentsDialog({ card, onClose }: { card: Card; onClose: () => void }): ReactElement {
  const taskId = card.id
  const { data, error } = useRead('github.comments', { taskId }, { gcTime: 0 })
  const [picked, setPicked] = useState<string[]>([])
  const comments = data?.filter(({ id }) => picked.includes(id)) ?? []
  const reason = refusal(card.facts, 'send')
  const submit = {
    label: 'Send to the agent',
    disabled: comments.length === 0,
    run: () => call('github.sendComments', { taskId, comments }),
  }
  const canSend = !reason && !!data?.length
  return (
    <Dialog
      wide
      title="Comments on the pull request"
      onClose={onClose}
      submit={canSend ? submit : undefined}
      footer={
        <p className="text-sm text-muted">
          {canSend ? 'Other people wrote these. Read each before the agent does.' : reason}
        </p>
      }
    >
      {error && <Notice tone="fail">{error.message}</Notice>}
      {!data && !error && <p className="text-muted">Asking GitHub…</p>}
      {data?.length === 0 && (
        <p className="text-muted">Nobody has commented yet. Ask for a review on GitHub.</p>
      )}
      {data?.map(({ id, author, place, body, sent }) => (
        <Checkbox
          key={id}
          className="rounded-md border p-2.5"
          disabled={!canSend}
          checked={picked.includes(id)}
          onChange={({ target }) => setPicked(ticked(picked, id, target.checked))}
        >
          <span className="flex items-center gap-2 text-sm">
            <span className="font-medium">{author}</span>
            {place && <code className="text-muted">{place}</code>}
            {sent && <Badge>Sent</Badge>}
          </span>
          <span className="whitespace-pre-wrap">{body}</span>
        </Checkbox>
      ))}
    </Dialog>
  )
}
