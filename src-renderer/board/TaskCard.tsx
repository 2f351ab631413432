import { useDraggable } from '@dnd-kit/core'
import { clsx } from 'clsx'
import { Ellipsis, Play } from 'lucide-react'
import { memo, type ReactElement, useRef } from 'react'
import { age, counted } from '#shared/format.ts'
import { refusal } from '#shared/rules.ts'
import type { Card } from '#shared/task.ts'
import { useCard } from '../data/cards.ts'
import { act } from '../data/client.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { LineCounts } from '../ui/layout.tsx'
import { onDemand } from '../ui/onDemand.tsx'
import { useNow } from '../ui/useNow.ts'
import { useDrag } from './drag.ts'
import { showTaskMenu, useOpener } from './opener.ts'
import { SignLine, signsOf } from './signs.tsx'

const QuickAnswer = onDemand(async () => (await import('../decision/QuickAnswer.tsx')).QuickAnswer)

/** Has the browser note when a card is first painted, which is what the benchmark calls the launch. */
const TIMED = { elementtiming: 'card' }

const FRAME = 'flex flex-col gap-1 rounded-lg border bg-surface px-2 py-2 xl:px-2.5'

function Footer({ card, now }: { card: Card; now: number }): ReactElement | null {
  const { status, size, agent, facts } = card
  if (status !== 'working' && !(status === 'review' && size)) return null
  const text =
    status === 'review' && size
      ? counted(size.files, 'file')
      : [facts.mode === 'agent' && agent, age(now - card.since)].filter(Boolean).join(' · ')
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-2 text-sm text-muted">
      <span className="truncate">{text}</span>
      {size && size.files > 0 && <LineCounts added={size.added} removed={size.removed} />}
    </div>
  )
}

const Face = memo(function Face({ card }: { card: Card }): ReactElement {
  const now = useNow()
  return (
    <>
      <span className="truncate text-sm text-muted">
        #{card.number}
        {card.feature && <span className="ml-1.5">{card.feature.name}</span>}
      </span>
      <h3 {...TIMED} title={card.title} className="line-clamp-3 leading-snug font-medium wrap-anywhere">
        {card.title}
      </h3>
      {signsOf(card, now).map((sign, index) => (
        <SignLine key={index} sign={sign} />
      ))}
      <Footer card={card} now={now} />
    </>
  )
})

const Controls = memo(function Controls({ card }: { card: Card }): ReactElement {
  const canResume = card.status === 'working' && refusal(card.facts, 'start') === null
  return (
    <>
      {card.decision && <QuickAnswer decision={card.decision} card={card} />}
      {canResume && (
        <Button
          size="small"
          icon={Play}
          className="mt-0.5"
          onClick={() => act('task.start', { taskId: card.id })}
        >
          Resume
        </Button>
      )}
      <IconButton
        icon={Ellipsis}
        label={`Actions for #${card.number}`}
        aria-keyshortcuts="."
        tabIndex={-1}
        className="absolute top-1 right-1 size-6! opacity-0 group-hover:opacity-100 group-focus-visible:opacity-100"
        onClick={({ currentTarget }) => showTaskMenu(card, currentTarget)}
      />
    </>
  )
})

function DraggableCard({ card, isFirst }: { card: Card; isFirst: boolean }): ReactElement {
  const element = useRef<HTMLElement>(null)
  const { setNodeRef, listeners } = useDraggable({ id: card.id })
  const isLifted = useDrag(({ drag }) => drag?.id === card.id)
  return (
    <div ref={setNodeRef} {...listeners}>
      <article
        ref={element}
        aria-describedby="card-keys"
        {...useOpener(card, element, isFirst)}
        className={clsx(
          FRAME,
          'group relative scroll-my-2 select-none data-selected:border-text data-selected:bg-sunken',
          isLifted ? 'border-dashed border-muted/50 bg-transparent *:opacity-30' : 'hover:border-muted/50',
        )}
      >
        <Face card={card} />
        <Controls card={card} />
      </article>
    </div>
  )
}

export const TaskCard = memo(function TaskCard({
  id,
  isFirst,
}: {
  id: number
  isFirst: boolean
}): ReactElement {
  const card = useCard(id)
  return card ? <DraggableCard card={card} isFirst={isFirst} /> : <div className={clsx(FRAME, 'h-19.5')} />
})

export function LiftedCard({ id }: { id: number }): ReactElement | undefined {
  const card = useCard(id)
  return (
    card && (
      <div
        aria-hidden
        className={clsx(FRAME, 'rotate-1 cursor-grabbing border-muted/50 text-text shadow-xl')}
      >
        <Face card={card} />
      </div>
    )
  )
}
