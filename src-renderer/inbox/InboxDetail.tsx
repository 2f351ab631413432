import { CircleCheck, CircleDashed, CircleX, GitPullRequestArrow, History, TriangleAlert } from 'lucide-react'
import type { ReactElement } from 'react'
import { counted, shortId } from '#shared/format.ts'
import { pullRequestNeed, taskNumbers } from '#shared/rules.ts'
import type { Card, InboxItem } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { useRead } from '../data/client.ts'
import { DecisionCard } from '../decision/DecisionCard.tsx'
import { Fact } from '../task/Fact.tsx'
import { Button } from '../ui/Button.tsx'
import { LineCounts, Section } from '../ui/layout.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'

export function openItem({ card, decision }: InboxItem): void {
  openTask(card, decision?.kind === 'plan' ? 'plan' : undefined)
}

function ProofFact({ card: { facts, checks } }: { card: Card }): ReactElement {
  switch (facts.candidate?.proof) {
    case 'passed':
      return (
        <Fact
          icon={CircleCheck}
          tone="pass"
          aside={checks.failed.length > 0 && `optional ${checks.failed.join(', ')} failed`}
        >
          {counted(checks.passed, 'check')} passed
        </Fact>
      )
    case 'failed':
      return (
        <Fact icon={CircleX} tone="fail" boxed>
          Failed: {checks.failed.join(', ')}
        </Fact>
      )
    case 'unchecked':
      return (
        <Fact icon={TriangleAlert} tone="warn">
          A required check has no result yet
        </Fact>
      )
    default:
      return <Fact icon={CircleDashed}>No check has proven this revision</Fact>
  }
}

function ReviewSummary({ card }: { card: Card }): ReactElement {
  const { size, conflicts, facts } = card
  const need = pullRequestNeed(facts)
  const sheet = useRead('review.sheet', { taskId: card.id }).data
  return (
    <section aria-label="Review" className="flex flex-col rounded-lg border border-review p-3.5">
      <p className="flex items-center gap-1.5 text-sm text-review">
        <GitPullRequestArrow /> Review · <code>{shortId(facts.candidate?.commit ?? '')}</code>
      </p>
      {size && (
        <h2 className="mt-2 mb-1 flex items-baseline gap-2 text-lg font-semibold">
          {counted(size.files, 'file')} changed <LineCounts {...size} />
        </h2>
      )}
      {need && <Fact icon={GitPullRequestArrow}>{need}</Fact>}
      <ProofFact card={card} />
      {card.changedSinceReview && <Fact icon={History}>Changed since your review</Fact>}
      {conflicts.target && (
        <Fact icon={TriangleAlert} tone="warn">
          Conflicts with the branch that it lands on
        </Fact>
      )}
      {conflicts.tasks.length > 0 && (
        <Fact icon={TriangleAlert} tone="warn">
          Conflicts with {taskNumbers(conflicts.tasks)}
        </Fact>
      )}
      {!!sheet?.candidate.sensitive.length && (
        <Fact icon={TriangleAlert} tone="warn" detail={sheet.candidate.sensitive.join('\n')}>
          Changes checks, hooks or agent settings
        </Fact>
      )}
      {sheet?.heldBecause && (
        <Fact icon={TriangleAlert} tone="warn">
          {sheet.heldBecause}
        </Fact>
      )}
      <Button look="primary" keys="Enter" className="mt-2 self-start" onClick={() => openTask(card)}>
        {need ? 'Open the task' : 'Review the changes'}
      </Button>
    </section>
  )
}

export function InboxDetail({ item }: { item: InboxItem }): ReactElement {
  const { card, project, decision } = item
  const goal = useRead('task.get', { taskId: card.id }).data?.goal
  useShortcut('Enter', () => openItem(item))
  return (
    <div className="min-w-0 flex-1 overflow-y-auto bg-surface p-6">
      <div className="mx-auto flex max-w-180 flex-col gap-4">
        <div className="flex items-start gap-4">
          <div className="min-w-0 flex-1 wrap-anywhere">
            <p className="text-sm text-muted">
              {[`${project} #${card.number}`, card.agent].filter(Boolean).join(' · ')}
            </p>
            <h2 className="text-lg font-semibold">{card.title}</h2>
          </div>
          {decision && (
            <Button keys="Enter" onClick={() => openItem(item)}>
              Open task
            </Button>
          )}
        </div>
        {decision ? <DecisionCard decision={decision} card={card} keyed /> : <ReviewSummary card={card} />}
        {goal && (
          <Section title="Goal">
            <p className="wrap-anywhere whitespace-pre-wrap">{goal}</p>
          </Section>
        )}
      </div>
    </div>
  )
}
