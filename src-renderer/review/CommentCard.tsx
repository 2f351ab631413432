import { Trash2 } from 'lucide-react'
import { type ReactElement, useEffect, useRef } from 'react'
import { shortId } from '#shared/format.ts'
import { linesOf, type ReviewComment } from '#shared/review.ts'
import { act } from '../data/client.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { TextArea } from '../ui/fields.tsx'
import { Badge } from '../ui/layout.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { isPress } from '../ui/shortcuts.tsx'
import { toast } from '../ui/toasts.tsx'
import { Spelled } from './CodeText.tsx'
import { patchComment } from './reads.ts'
import { useView } from './view.ts'

interface CommentCardProps {
  taskId: number
  comment: ReviewComment
  /** It does not stand under its lines, so it names its file and quotes them. */
  apart?: boolean
}

export function CommentCard({ taskId, comment, apart }: CommentCardProps): ReactElement {
  const { id: commentId, state } = comment
  const box = useRef<HTMLTextAreaElement>(null)
  useEffect(() => {
    if (useView.getState().begun !== commentId) return
    box.current?.focus()
    useView.setState({ begun: null })
  }, [commentId])
  const place = `${comment.side === 'old' ? 'removed ' : ''}${linesOf(comment)}`
  const undo = (): void =>
    act('comment.undelete', { commentId }, (restored) => patchComment(taskId, commentId, restored))
  const remove = (): void =>
    act('comment.delete', { commentId }, () => {
      patchComment(taskId, commentId, null)
      if (comment.body.trim())
        toast({ text: `Deleted the comment on ${place}.`, action: { label: 'Undo', run: undo } })
    })
  const resolved = state === 'resolved'
  return (
    <article
      aria-label={`Comment on ${place}`}
      className="flex flex-col gap-1.5 rounded-lg border bg-canvas px-2.5 py-2"
    >
      <header className="flex items-center gap-1.5 text-sm">
        <span className="min-w-0 truncate text-muted">
          <b className="font-semibold text-text">You</b> on <code>{shortId(comment.writtenOn)}</code> ·{' '}
          {apart && <Spelled text={`${comment.path}, `} />}
          {place}
        </span>
        {state === 'draft' && <Badge tone="review">Draft</Badge>}
        {resolved && <Badge>Resolved</Badge>}
        {comment.outdated && <Badge>Outdated</Badge>}
        <span className="flex-1" />
        {state !== 'draft' && (
          <Button
            size="small"
            onClick={() =>
              act('comment.resolve', { commentId, resolved: !resolved }, () =>
                patchComment(taskId, commentId, { ...comment, state: resolved ? 'sent' : 'resolved' }),
              )
            }
          >
            {resolved ? 'Reopen' : 'Resolve'}
          </Button>
        )}
        <IconButton icon={Trash2} size="small" label="Delete comment" onClick={remove} />
      </header>
      {(apart || comment.outdated) && !resolved && (
        <pre className="line-clamp-6 border-l-2 pl-2.5 break-all whitespace-pre-wrap text-muted">
          {comment.quote}
        </pre>
      )}
      {state === 'draft' ? (
        <TextArea
          ref={box}
          aria-label="Comment"
          placeholder="Saved as you type. It goes to the agent when you request changes."
          defaultValue={comment.body}
          onChange={({ target: { value: body } }) => {
            patchComment(taskId, commentId, { ...comment, body })
            act('comment.edit', { commentId, body })
          }}
          onKeyDown={(event) => {
            if (!isPress(event, 'Escape') && !isPress(event, 'Mod+Enter')) return
            event.preventDefault()
            if (!event.currentTarget.value.trim()) remove()
            event.currentTarget.closest<HTMLElement>('[data-scroller]')?.focus()
          }}
        />
      ) : (
        <p className={resolved ? 'truncate text-muted' : 'wrap-anywhere whitespace-pre-wrap'}>
          {comment.body}
        </p>
      )}
      {comment.reply && !resolved && (
        <figure className="ml-1.5 border-l-2 pl-3.5">
          <figcaption className="text-sm text-muted">{comment.reply.agent} says</figcaption>
          <Markdown>{comment.reply.text}</Markdown>
        </figure>
      )}
    </article>
  )
}
