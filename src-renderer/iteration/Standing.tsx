import { Ban, GitPullRequestArrow, Hand, Link } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { WAITS } from '#shared/github.ts'
import { awaitsReview } from '#shared/rules.ts'
import type { Card } from '#shared/task.ts'
import { openEntry, openTask } from '../app/route.ts'
import { useCard } from '../data/cards.ts'
import { DecisionCard } from '../decision/DecisionCard.tsx'
import { readingOf } from '../decision/useAnswer.ts'
import { Progress } from '../task/Progress.tsx'
import type { TaskProps } from '../task/work.ts'
import { Button } from '../ui/Button.tsx'
import { Notice, type Tone } from '../ui/layout.tsx'

function Banner({ tone, children }: { tone?: Tone; children: ReactNode }): ReactElement {
  return (
    <Notice tone={tone} className="flex min-h-10 items-center gap-2 py-1.5! text-base!">
      {children}
    </Notice>
  )
}

/** What a Blocked Iteration waits for: a feature, or a task of one. */
function Awaited({ taskId }: { taskId: number }): ReactElement | undefined {
  const card = useCard(taskId)
  if (!card) return undefined
  const feature = card.kind === 'iteration' ? card.feature : null
  return (
    <button
      type="button"
      className="mr-1 underline"
      onClick={() => (feature ? openEntry(card.projectId, 'feature', feature.key) : openTask(card))}
    >
      {feature?.name ?? `#${card.number} ${card.title}`}
    </button>
  )
}

function Review({ card }: { card: Card }): ReactElement {
  const { number, waitsFor } = card.facts.published ?? {}
  const remotely = waitsFor && `${number ? `Pull request #${number}` : 'Pushed'}: ${WAITS[waitsFor].text}`
  return (
    <Banner tone="review">
      <GitPullRequestArrow />
      <span className="flex-1">{remotely ?? 'The whole feature is ready for your review.'}</span>
      <Button size="small" onClick={() => openTask(card, 'changes')}>
        {awaitsReview(card.facts) ? 'Review the changes' : 'Open the review'}
      </Button>
    </Banner>
  )
}

/** What the Iteration is at or waits for. `onRead` shows a gate's document, unless that is on show. */
export function Standing({ card, detail, onRead }: TaskProps & { onRead?: () => void }): ReactNode {
  const { decision, facts, status } = card
  if (decision && decision.kind !== 'plan')
    return <DecisionCard key={decision.id} decision={decision} card={card} keyed />
  if (decision) {
    return (
      onRead && (
        <Banner tone="needs">
          <Hand />
          <span className="flex-1">{decision.title}</span>
          <Button size="small" onClick={onRead}>
            {readingOf(decision)}
          </Button>
        </Banner>
      )
    )
  }
  if (status === 'cancelled') {
    return (
      <Banner>
        <Ban /> This iteration was cancelled. Its branch and documents are kept.
      </Banner>
    )
  }
  if (status === 'queued' && facts.waitsFor.length > 0) {
    return (
      <Banner>
        <Link />
        <span>
          Blocked. It starts after the landing of{' '}
          {detail.after
            .filter(({ number }) => facts.waitsFor.includes(number))
            .map(({ id }) => (
              <Awaited key={id} taskId={id} />
            ))}
        </span>
      </Banner>
    )
  }
  return status === 'review' && facts.step === null ? <Review card={card} /> : <Progress taskId={card.id} />
}
