import { SquareTerminal } from 'lucide-react'
import type { ReactElement } from 'react'
import { isBusy, refusal } from '#shared/rules.ts'
import { openTask } from '../app/route.ts'
import { act } from '../data/client.ts'
import { DecisionCard } from '../decision/DecisionCard.tsx'
import { openShell } from '../terminal/open.ts'
import { Button } from '../ui/Button.tsx'
import { ActivityList } from './ActivityList.tsx'
import { Composer } from './Composer.tsx'
import { MARGIN_BUTTON } from './Fact.tsx'
import { Message } from './Message.tsx'
import { Progress } from './Progress.tsx'
import { isByHand, isInTerminal, type TaskProps } from './work.ts'

/** Stands in for the composer where no agent reads messages. */
function Guidance({ card, detail }: TaskProps): ReactElement | null {
  const inTerminal = isInTerminal(detail)
  if (refusal(card.facts, 'ready') || (card.facts.mode === 'agent' && !inTerminal)) return null
  return (
    <div className="flex items-center gap-3 rounded-lg border px-3 py-2.5">
      <p className="flex-1 text-muted">
        {inTerminal
          ? 'The agent works in its terminal, so talk to it there.'
          : 'Work in this task’s worktree, with your editor or a shell.'}{' '}
        When it is finished, press Ready for review.
      </p>
      <Button
        icon={SquareTerminal}
        onClick={() => (inTerminal ? openTask(card, 'terminal') : openShell(card))}
      >
        {inTerminal ? 'Show the terminal' : 'Open a shell'}
      </Button>
    </div>
  )
}

export function ActivityTab({ card, detail }: TaskProps): ReactElement {
  const { id: taskId, facts } = card
  return (
    <>
      <ActivityList
        taskId={taskId}
        canRestore={!refusal(facts, 'rewind') && !isBusy(facts)}
        waiting={detail.decisions.length > 0}
      >
        <Progress taskId={taskId} />
        <div className="flex flex-col gap-2 pt-1.5 pb-3">
          {detail.unsent.map(({ id, text, attachments }) => (
            <Message
              key={id}
              queued
              heading="Queued for the next turn"
              text={text}
              attachments={attachments}
              aside={
                <button
                  type="button"
                  className={MARGIN_BUTTON}
                  onClick={() => act('task.unsend', { taskId, messageId: id })}
                >
                  Remove
                </button>
              }
            />
          ))}
          {detail.decisions.map((decision, index) => (
            <DecisionCard key={decision.id} decision={decision} card={card} keyed={index === 0} />
          ))}
        </div>
      </ActivityList>
      <div className="overflow-hidden px-6 pb-3.5 [scrollbar-gutter:stable_both-edges] *:mx-auto *:max-w-180">
        {isByHand({ card, detail }) ? (
          <Guidance card={card} detail={detail} />
        ) : (
          !refusal(facts, 'send') && <Composer card={card} />
        )}
      </div>
    </>
  )
}
