import { CircleCheck, MessageSquare, Sparkles } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import { counted, shortId } from '#shared/format.ts'
import type { Review, ReviewSheet } from '#shared/review.ts'
import { useStructuredAgents } from '../data/agents.ts'
import { act } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Badge, Section } from '../ui/layout.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { Menu } from '../ui/Menu.tsx'
import { jumpTo } from './view.ts'

function headline({ kind, reviewer, verdict, findings }: Review): string {
  if (kind === 'person') return verdict === 'approved' ? 'You approved' : 'You asked for changes'
  const blocking = findings.filter((finding) => finding.blocking).length
  if (blocking > 0) return `${reviewer} says: ${counted(blocking, 'blocking finding')}`
  return `${reviewer} says: ${verdict === 'approved' ? 'no blocking findings' : 'it needs changes'}`
}

function ReviewEntry({ review }: { review: Review }): ReactElement {
  const { kind, verdict, stale, summary, findings } = review
  const [open, setOpen] = useState(!stale && findings.length > 0)
  const Icon = kind === 'person' && verdict === 'approved' ? CircleCheck : MessageSquare
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        className="flex w-full items-start gap-2 text-left"
        onClick={() => setOpen(!open)}
      >
        <Icon className="mt-0.75 text-muted" />
        <span className={`min-w-0 flex-1 wrap-anywhere ${stale ? 'text-muted' : ''}`}>
          {headline(review)}
        </span>
        {stale && <Badge>STALE</Badge>}
      </button>
      {open && (
        <div className="mt-1 ml-1.5 flex flex-col gap-2 border-l-2 pl-3.5 text-sm wrap-anywhere">
          <p className="text-muted">
            On <code>{shortId(review.commit)}</code>
            {stale && ', so it says nothing about this revision'}
          </p>
          {summary && <Markdown>{summary}</Markdown>}
          {findings.map(({ path, line, body, blocking }, index) => (
            <div key={index}>
              {blocking && <b className="mr-1.5 font-medium text-needs">Blocking</b>}
              {path && (
                <button
                  type="button"
                  className="text-left font-mono underline"
                  onClick={() => jumpTo({ path, line: (!stale && line) || 'first' })}
                >
                  {line ? `${path}:${line}` : path}
                </button>
              )}
              <p className="whitespace-pre-wrap">{body}</p>
            </div>
          ))}
        </div>
      )}
    </div>
  )
}

function AskAgent({ taskId, commit }: { taskId: number; commit: string }): ReactElement {
  const items = useStructuredAgents()?.map(({ id: instanceId, name }) => ({
    label: `Second opinion from ${name}`,
    icon: Sparkles,
    run: () => act('review.secondOpinion', { taskId, commit, instanceId }),
  }))
  if (items?.length === 0)
    return <p className="text-sm text-muted">No installed agent can review. Add one in Settings.</p>
  return (
    <Menu
      items={items ?? []}
      trigger={
        <Button size="small" className="self-start">
          Ask an agent…
        </Button>
      }
    />
  )
}

/** The person's verdicts, and what other agents claim. */
export function Reviews({
  taskId,
  sheet,
  open,
}: {
  taskId: number
  sheet: ReviewSheet
  open: boolean
}): ReactNode {
  const entries = (kind: Review['kind']): ReactElement[] =>
    sheet.reviews
      .filter((review) => review.kind === kind)
      .map((review) => <ReviewEntry key={`${review.id} ${review.stale}`} review={review} />)
  const [own, opinions] = [entries('person'), entries('agent')]
  return (
    <>
      {own.length > 0 && <Section title="Your reviews">{own}</Section>}
      {(open || opinions.length > 0) && (
        <Section title="Second opinion">
          {opinions}
          {sheet.reviewing ? (
            <p role="status" className="text-working">
              {sheet.reviewing} is reviewing…
            </p>
          ) : (
            open && <AskAgent taskId={taskId} commit={sheet.candidate.commit} />
          )}
        </Section>
      )}
    </>
  )
}
