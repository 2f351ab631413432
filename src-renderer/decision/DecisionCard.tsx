import { clsx } from 'clsx'
import { Check, Hand } from 'lucide-react'
import { type ReactElement, useRef, useState } from 'react'
import type { Decision, DecisionOption } from '#shared/decision.ts'
import { age } from '#shared/format.ts'
import type { Card } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { useDraft } from '../data/drafts.ts'
import { Button } from '../ui/Button.tsx'
import { onSendingKey, useShortcut } from '../ui/shortcuts.tsx'
import { useNow } from '../ui/useNow.ts'
import { WithCode } from '../ui/WithCode.tsx'
import { Output } from './Output.tsx'
import { readingOf, useAnswer } from './useAnswer.ts'

const ROW = 'flex items-baseline gap-2 rounded-md px-2.5 py-1.75 text-left'

/** Shows a row's number, and makes it the row's key. A key that is held down counts once. */
function NumberKey({
  number,
  enabled,
  run,
}: {
  number: number
  enabled: boolean
  run: () => void
}): ReactElement {
  useShortcut(String(number), (event) => event.repeat || run(), enabled)
  return (
    <kbd aria-hidden className="w-2 shrink-0 font-sans text-xs text-muted">
      {enabled && number < 10 && number}
    </kbd>
  )
}

interface Row extends Omit<DecisionOption, 'choice'> {
  picked?: boolean
  run: () => void
}

interface DecisionCardProps {
  decision: Decision
  card: Card
  /** The number keys answer this Decision. Of several on screen, only one has them. */
  keyed: boolean
}

/** Render it with the Decision's id as its key. */
export function DecisionCard({ decision, card, keyed }: DecisionCardProps): ReactElement {
  const { id, title, why, detail, options, multiple, words, permission } = decision
  const [typed, setTyped] = useDraft(`decision:${id}`)
  const [picks, setPicks] = useState<number[]>([])
  const { ready, answer } = useAnswer(id, () => setTyped(''))
  const box = useRef<HTMLTextAreaElement>(null)
  const now = useNow()

  const toggle = (index: number): void =>
    setPicks(picks.includes(index) ? picks.filter((other) => other !== index) : [...picks, index])
  const rows = options.map(({ choice, ...option }, index): Row => {
    // A plan is approved where it can be read.
    if (choice.action === 'approve_plan')
      return { label: readingOf(decision), run: () => openTask(card, 'plan') }
    if (multiple) return { ...option, picked: picks.includes(index), run: () => ready && toggle(index) }
    return { ...option, run: () => answer({ options: [index] }) }
  })
  const sendWords = (): void => {
    if (typed.trim()) answer({ words: typed })
  }
  const sendPicks = (): void => answer({ options: picks.toSorted((a, b) => a - b) })

  return (
    <section
      aria-label="Decision"
      className="flex flex-col gap-2 rounded-lg border border-needs bg-surface p-3.5"
    >
      <p className="flex items-center gap-1.5 text-sm text-needs">
        <Hand /> Decision · waiting {age(now - decision.createdAt)}
      </p>
      <div className="wrap-anywhere whitespace-pre-line">
        <h2 className="text-lg font-semibold">{title}</h2>
        <p className="text-muted">
          <WithCode text={why} />
        </p>
      </div>
      {detail && (
        <Output text={detail} diff={permission?.kind === 'edit'} className="rounded-md border px-2.5 py-2" />
      )}
      {rows.map(({ label, description, recommended, picked, run }, index) => (
        <button
          key={index}
          type="button"
          aria-disabled={!ready}
          aria-pressed={picked}
          onClick={run}
          className={clsx(ROW, 'ring-muted/50 hover:ring', recommended ? 'bg-needs-bg' : 'bg-sunken')}
        >
          <NumberKey number={index + 1} enabled={keyed} run={run} />
          {multiple && (
            <span className="size-3.5 shrink-0 self-center rounded-sm ring ring-muted">
              {picked && <Check />}
            </span>
          )}
          <span className="min-w-0 flex-1 wrap-anywhere">
            <span className="mr-1 font-semibold">{label}</span> {description}
          </span>
          {recommended && <span className="text-sm text-needs">Recommended</span>}
        </button>
      ))}
      {words && (
        <div className={clsx(ROW, 'bg-sunken ring-working has-[textarea:focus]:ring')}>
          <NumberKey number={rows.length + 1} enabled={keyed} run={() => box.current?.focus()} />
          <textarea
            ref={box}
            aria-label="Your answer"
            placeholder={words.placeholder}
            value={typed}
            onChange={(event) => setTyped(event.target.value)}
            onKeyDown={(event) => onSendingKey(event, sendWords)}
            className="field-sizing-content max-h-48 min-w-0 flex-1 resize-none outline-none"
          />
          {typed.trim() && (
            <Button
              size="small"
              look="primary"
              keys="Mod+Enter"
              className="-my-1 -mr-1.5 self-end"
              aria-disabled={!ready}
              onClick={sendWords}
            >
              Answer
            </Button>
          )}
        </div>
      )}
      {multiple && <SendPicks count={picks.length} keyed={keyed} run={sendPicks} />}
    </section>
  )
}

function SendPicks({ count, keyed, run }: { count: number; keyed: boolean; run: () => void }): ReactElement {
  useShortcut('Mod+Enter', run, keyed && count > 0)
  return (
    <Button
      look="primary"
      keys={keyed ? 'Mod+Enter' : undefined}
      className="self-end"
      disabled={count === 0}
      onClick={run}
    >
      {count === 0 ? 'Pick one or more' : `Answer with ${count} picked`}
    </Button>
  )
}
