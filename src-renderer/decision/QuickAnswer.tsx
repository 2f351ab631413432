import { clsx } from 'clsx'
import type { ReactElement, SyntheticEvent } from 'react'
import type { Decision, DecisionOption } from '#shared/decision.ts'
import type { Card } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { Button } from '../ui/Button.tsx'
import { readingOf, useAnswer } from './useAnswer.ts'

/** What a card has room to show whole. */
const MAX_CHARS = { title: 140, detail: 80, label: 24 }

/** The options that can be taken from the card: none, unless all that they decide is on it. */
function quickOptions({ kind, title, detail = '', options, multiple }: Decision): DecisionOption[] {
  const offered = options.filter(({ choice }) => choice.action !== 'always')
  const fits =
    title.length <= MAX_CHARS.title &&
    detail.length <= MAX_CHARS.detail &&
    !detail.includes('\n') &&
    offered.length <= 2 &&
    offered.every(({ label }) => label.length <= MAX_CHARS.label)
  return fits && !multiple && (kind === 'question' || kind === 'permission') ? offered : []
}

const keepFromCard = (event: SyntheticEvent): void => event.stopPropagation()

export function QuickAnswer({ decision, card }: { decision: Decision; card: Card }): ReactElement {
  const { ready, answer } = useAnswer(decision.id)
  const options = quickOptions(decision)
  const whole = options.length > 0
  const isPlan = decision.kind === 'plan'
  return (
    <div className="flex flex-col gap-1.5">
      <div className="rounded-md bg-needs-bg px-2 py-1.5 text-sm wrap-anywhere text-needs">
        <p className={clsx(!whole && 'line-clamp-3')}>{decision.title}</p>
        {decision.detail && (whole || decision.permission?.kind === 'command') && (
          <code className={clsx('text-xs', whole ? 'block whitespace-pre-wrap' : 'line-clamp-2')}>
            {decision.detail.slice(0, 2 * MAX_CHARS.detail)}
          </code>
        )}
      </div>
      <div
        className="flex flex-wrap gap-1.5 *:h-auto *:min-h-6.5 *:max-w-full *:flex-auto *:wrap-anywhere *:whitespace-normal"
        onClick={keepFromCard}
        onPointerDown={keepFromCard}
        onMouseDown={keepFromCard}
        onKeyDown={(event) => {
          if (event.key === 'Enter' || event.key === ' ') keepFromCard(event)
        }}
      >
        {options.map((option, index) => (
          <Button
            key={index}
            size="small"
            title={option.description}
            aria-disabled={!ready}
            onClick={() => answer({ options: [decision.options.indexOf(option)] })}
          >
            {option.label}
          </Button>
        ))}
        {!whole && (
          <Button size="small" onClick={() => openTask(card, isPlan ? 'plan' : 'activity')}>
            {isPlan ? readingOf(decision) : 'Open to answer'}
          </Button>
        )}
      </div>
    </div>
  )
}
