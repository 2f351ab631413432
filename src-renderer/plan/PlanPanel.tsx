import { Check, X } from 'lucide-react'
import type { ReactElement } from 'react'
import { counted } from '#shared/format.ts'
import { type PlanComment, type PlanRevision, SUBJECT_NAMES } from '#shared/plan.ts'
import type { Card } from '#shared/task.ts'
import { act } from '../data/client.ts'
import { useDraft } from '../data/drafts.ts'
import { useSettled } from '../decision/useAnswer.ts'
import { ProposedChanges } from '../tree/proposals.tsx'
import { Button, IconButton } from '../ui/Button.tsx'
import { TextArea } from '../ui/fields.tsx'
import { Section } from '../ui/layout.tsx'
import { isPress } from '../ui/shortcuts.tsx'
import { toast } from '../ui/toasts.tsx'

function Quote({ text, onRemove }: { text: string; onRemove?: () => void }): ReactElement {
  return (
    <div className="flex items-start gap-1">
      <blockquote className="line-clamp-4 flex-1 border-l-2 pl-2 text-sm wrap-anywhere text-muted">
        {text}
      </blockquote>
      {onRemove && (
        <IconButton size="small" icon={X} label="Comment on the whole instead" onClick={onRemove} />
      )}
    </div>
  )
}

function Comment({
  taskId,
  revisionId,
  comment: { id, quote, body, sent },
}: {
  taskId: number
  revisionId: number
  comment: PlanComment
}): ReactElement {
  const undo = (): void => act('plan.comment', { taskId, revisionId, quote, body })
  const remove = (): void =>
    act('plan.deleteComment', { taskId, commentId: id }, () =>
      toast({ text: 'Deleted the comment.', action: { label: 'Undo', run: undo } }),
    )
  return (
    <article className="flex flex-col gap-1 rounded-lg border bg-surface px-2.5 py-2">
      <div className="flex h-4 items-center justify-between text-sm text-muted">
        {sent ? 'Sent' : 'Not sent yet'}
        {!sent && (
          <IconButton size="small" icon={X} label="Delete comment" className="-mr-2" onClick={remove} />
        )}
      </div>
      {quote && <Quote text={quote} />}
      <p className="wrap-anywhere whitespace-pre-wrap">{body}</p>
    </article>
  )
}

interface PlanPanelProps {
  card: Card
  revisions: PlanRevision[]
  shown: PlanRevision
  /** The passage that the next comment is about. */
  quote: string
  clearQuote: () => void
  /** It takes comments and a verdict. */
  open: boolean
  afterVerdict: () => void
}

/** The comments on the revision that is on screen, and the verdict on it. */
export function PlanPanel(props: PlanPanelProps): ReactElement {
  const { card, revisions, shown, quote, clearQuote, open, afterVerdict } = props
  const taskId = card.id
  const [body, setBody] = useDraft(`plan-comment:${taskId}`)
  const settled = useSettled(shown.id)
  const name = SUBJECT_NAMES[shown.subject]
  const latest = revisions.at(-1) ?? shown
  const unsent =
    revisions.flatMap(({ comments }) => comments).filter(({ sent }) => !sent).length + (body.trim() ? 1 : 0)

  /** Saves what is in the box as a comment, if anything is. */
  const comment = (then?: () => void): void => {
    if (!body.trim()) return then?.()
    act('plan.comment', { taskId, revisionId: shown.id, quote, body }, () => {
      setBody('')
      clearQuote()
      then?.()
    })
  }

  return (
    <aside
      aria-label="Plan review"
      className="flex shrink-0 flex-col @max-2xl:contents @2xl:w-64 @2xl:border-l @5xl:w-77"
    >
      <div className="flex flex-col gap-5 p-4 @max-2xl:border-t @2xl:flex-1 @2xl:overflow-y-auto">
        <Section title={`Comments on revision ${shown.number}`}>
          {shown.comments.map((each) => (
            <Comment key={each.id} taskId={taskId} revisionId={shown.id} comment={each} />
          ))}
          {!open && shown.comments.length === 0 && <p className="text-muted">None.</p>}
          {open && (
            <>
              {quote && <Quote text={quote} onRemove={clearQuote} />}
              <TextArea
                id="plan-comment"
                aria-label="Comment"
                placeholder={
                  quote ? 'Comment on this passage…' : 'Comment on the whole text, or select a passage first…'
                }
                value={body}
                onChange={(event) => setBody(event.target.value)}
                onKeyDown={(event) => {
                  if (isPress(event, 'Mod+Enter')) comment()
                  if (event.key === 'Escape') event.currentTarget.blur()
                }}
              />
              <Button keys="Mod+Enter" className="self-end" disabled={!body.trim()} onClick={() => comment()}>
                Add comment
              </Button>
            </>
          )}
        </Section>
        <ProposedChanges taskId={taskId} />
      </div>
      {open && (
        // Under a long document it stays in view, at the edge of the page's padding.
        <div className="flex gap-2 p-4 @max-2xl:sticky @max-2xl:-bottom-5 @max-2xl:items-center @max-2xl:border-t @max-2xl:bg-surface @max-2xl:py-2.5 @2xl:flex-col">
          <p className="flex-1 text-sm text-muted">
            {unsent > 0
              ? `${counted(unsent, 'comment')} to send. Approving sends none.`
              : 'To request changes, add a comment.'}
          </p>
          <Button
            size="large"
            disabled={unsent === 0}
            onClick={() => comment(() => act('plan.requestChanges', { taskId, text: '' }, afterVerdict))}
          >
            Request changes
          </Button>
          {shown === latest && !shown.approvedAt && (
            <Button
              size="large"
              look="primary"
              icon={Check}
              disabled={!settled || card.facts.turnRunning}
              title={card.facts.turnRunning ? `The agent is still at work on the ${name}.` : undefined}
              onClick={() => act('plan.approve', { taskId, revisionId: shown.id }, afterVerdict)}
            >
              Approve revision {shown.number}
            </Button>
          )}
        </div>
      )}
    </aside>
  )
}
