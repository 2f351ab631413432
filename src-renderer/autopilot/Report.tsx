import { CircleCheck, CircleX } from 'lucide-react'
import type { ReactElement } from 'react'
import { type ItemState, type Night, NIGHT_ROLES } from '#shared/autopilot.ts'
import { counted, shortId } from '#shared/format.ts'
import type { Card } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { useCard } from '../data/cards.ts'
import { useRead } from '../data/client.ts'
import { DecisionCard } from '../decision/DecisionCard.tsx'
import { Progress } from '../task/Progress.tsx'
import { Button } from '../ui/Button.tsx'
import { LineCounts, Notice } from '../ui/layout.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { StatusIcon } from '../ui/status.tsx'
import { ItemRow } from './ItemRow.tsx'
import { Claims, Group, Row } from './rows.tsx'
import { AT_WORK, ROLE_LABELS } from './states.tsx'
import { Totals } from './Totals.tsx'

function fate({ status, landedCommit, decision }: Card, branch: string | null): string {
  if (status === 'review') return `The night’s work waits for your review on ${branch}.`
  if (status === 'done')
    return landedCommit ? `The night’s work has landed as ${shortId(landedCommit)}.` : 'Nothing was merged.'
  if (status === 'cancelled') return 'The night’s task is cancelled, and nothing was merged.'
  return decision ? `${branch} needs you: ${decision.title}` : `Forge is getting ${branch} ready for review.`
}

/** What has become of the night's branch, and the way to its review. */
function Morning({ card, branch }: { card: Card; branch: string | null }): ReactElement {
  const inReview = card.status === 'review'
  useShortcut('r', () => openTask(card), inReview)
  return (
    <section aria-label="Morning" className="flex items-center gap-2 rounded-lg border bg-surface p-3">
      <StatusIcon status={card.status} />
      <p className="flex-1 font-medium wrap-anywhere">{fate(card, branch)}</p>
      {card.size && inReview && (
        <span className="mr-1 shrink-0 text-sm text-muted">
          {counted(card.size.files, 'file')} <LineCounts {...card.size} />
        </span>
      )}
      <Button look={inReview ? 'primary' : 'plain'} keys={inReview ? 'r' : ''} onClick={() => openTask(card)}>
        {inReview ? 'Review' : 'Open'}
      </Button>
    </section>
  )
}

function Standing({ night }: { night: Night }): ReactElement | null {
  const card = useCard(night.task.id)
  if (!card) return null
  if (night.state === 'ended') return <Morning card={card} branch={night.branch} />
  if (card.decision) return <DecisionCard keyed decision={card.decision} card={card} />
  if (night.state === 'paused')
    return <Notice>The night is paused, and all work is kept. Its time limit still counts.</Notice>
  return card.facts.step && <Progress taskId={card.id} />
}

function Cast({ settings: { roles, parallel } }: Night): ReactElement {
  const agents = useRead('agent.list', {}).data
  const parts = NIGHT_ROLES.map((role) => {
    const name = agents?.find(({ id }) => id === roles[role].instanceId)?.name ?? 'an agent since removed'
    return `${ROLE_LABELS[role]}: ${name} ${roles[role].model}`.trim()
  })
  return <p className="text-sm text-muted">{agents && [...parts, `${parallel} at once`].join(' · ')}</p>
}

export function Report({ projectId, night }: { projectId: number; night: Night }): ReactElement {
  const { items, records, defaults, stoppedBecause, state } = night
  const group = (title: string, ...states: ItemState[]): ReactElement => (
    <Group title={title}>
      {items
        .filter((item) => states.includes(item.state))
        .map((item) => (
          <ItemRow key={item.task.id} {...{ projectId, night, item }} />
        ))}
    </Group>
  )
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="mx-auto flex max-w-4xl flex-col gap-5 p-6">
        <div className="flex flex-col gap-2.5">
          <Totals night={night} />
          {stoppedBecause && <Notice>The night ended early. {stoppedBecause}</Notice>}
          <Standing night={night} />
        </div>
        {group('At work', ...AT_WORK)}
        {group('Blocked', 'blocked')}
        {group('Skipped', 'skipped')}
        {group(state === 'ended' ? 'Unfinished' : 'Stopped', 'unfinished')}
        <Group title="Defaults taken">
          {defaults.map(({ taskNumber, question, answer }, at) => (
            <p key={at} className="flex gap-2 px-3 py-2 wrap-anywhere">
              <span className="shrink-0 text-muted">#{taskNumber}</span>
              <span className="flex-1">{question}</span>
              <span className="max-w-2/5 font-medium">{answer}</span>
            </p>
          ))}
        </Group>
        <Group title="Workflows">
          {records
            .filter(({ kind }) => kind === 'workflows')
            .map((record) => (
              <Row
                key={record.id}
                icon={
                  record.passed ? <CircleCheck className="text-pass" /> : <CircleX className="text-fail" />
                }
                name={record.key}
                code=""
                aside={`the tester ${record.passed ? 'passed' : 'failed'} it`}
                startsOpen={!record.passed}
              >
                <Claims records={[record]} />
              </Row>
            ))}
        </Group>
        {group('Landed', 'landed')}
        {group('Waiting', 'waiting')}
        <Cast {...night} />
      </div>
    </div>
  )
}
