import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import { age, counted, shortId } from '#shared/format.ts'
import { type IterationDetail, LIFECYCLE_LABELS, type Research, STAGES } from '#shared/iteration.ts'
import type { PlanRevision, Subject } from '#shared/plan.ts'
import { AUTHORITY_LABELS } from '#shared/review.ts'
import type { Card } from '#shared/task.ts'
import { useRead } from '../data/client.ts'
import type { TaskProps } from '../task/work.ts'

type Stage = (typeof STAGES)[number]

const NOW: Partial<Record<Card['status'], string>> = {
  needs_you: 'border-needs text-needs',
  working: 'border-working text-working',
  review: 'border-review text-review',
  done: 'border-pass',
}

function useLatest(taskId: number, subject: Subject): PlanRevision | undefined {
  return useRead('plan.revisions', { taskId, subject }).data?.at(-1)
}

function gateLine(allowed: boolean, revision: PlanRevision | undefined): string {
  if (!revision?.approvedAt) return allowed ? 'Does not ask' : 'Asks you'
  if (allowed) return 'Passed unasked'
  return revision.number > 1 ? `You approved r${revision.number}` : 'You approved'
}

function useLines({ card, detail, iteration }: StageBarProps): Record<Stage, string | undefined> {
  const { taskId, gates, history } = iteration
  const topics = (useLatest(taskId, 'research')?.content as Research | undefined)?.decisions
  const [began, ended] = ['analyze', 'requirements'].map(
    (stage) => history.find(({ lifecycle }) => lifecycle === stage)?.at,
  )
  const tasks = iteration.tasks.filter(({ status }) => status !== 'cancelled')
  const landed = tasks.filter(({ status }) => status === 'done').length
  const passed = detail.authority && AUTHORITY_LABELS[detail.authority.by]
  return {
    analyze: began && ended ? age(ended - began) : undefined,
    requirements: gateLine(gates.allowPrd, useLatest(taskId, 'requirements')),
    research: topics && counted(topics.length, 'topic'),
    planning: gateLine(gates.allowPlan, useLatest(taskId, 'tasks')),
    implementation: tasks.length > 0 ? `${landed} of ${tasks.length} landed` : undefined,
    review: passed ?? (card.status === 'done' ? undefined : gateLine(gates.allowMerge, undefined)),
    maintain: card.landedCommit ? `Landed ${shortId(card.landedCommit)}` : undefined,
  }
}

interface StageBarProps extends TaskProps {
  iteration: IterationDetail
}

export function StageBar(props: StageBarProps): ReactElement {
  const { card, iteration } = props
  const lines = useLines(props)
  const current = STAGES.findIndex((stage) => stage === iteration.lifecycle)
  const isAtRest = card.facts.intent !== 'start' && !card.facts.done
  return (
    <ol aria-label="Stages" className="flex gap-1">
      {STAGES.map((stage, at) => {
        const skipped = iteration.fast && at < STAGES.indexOf('implementation')
        const line = skipped ? 'Skipped' : lines[stage]
        return (
          <li
            key={stage}
            aria-current={at === current ? 'step' : undefined}
            className={clsx(
              'flex-auto border-t-3 pt-1 pr-0.5 @2xl:flex-1 @2xl:basis-0',
              at === current && ((!isAtRest && NOW[card.status]) || 'border-muted'),
              at < current && !skipped && 'border-pass',
              (at > current || skipped) && 'text-muted',
            )}
          >
            <p className="text-sm">{LIFECYCLE_LABELS[stage]}</p>
            <p className="text-xs text-muted first-letter:uppercase">{line}</p>
          </li>
        )
      })}
    </ol>
  )
}
