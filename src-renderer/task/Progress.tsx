import { CircleDashed, CirclePause, Clock, GitPullRequestArrow, LoaderCircle } from 'lucide-react'
import type { ReactElement } from 'react'
import { duration } from '#shared/format.ts'
import { awaitsReview, isBusy, taskNumbers } from '#shared/rules.ts'
import type { Doing } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { useCard } from '../data/cards.ts'
import { useNow } from '../ui/useNow.ts'
import { STEPS } from './doing.ts'
import { Fact, MARGIN_BUTTON } from './Fact.tsx'
import { clockTime } from './time.ts'

/** The other kinds are tool calls, which have a line of their own. */
const UNLISTED = new Set<Doing['kind']>(['thinking', 'setup', 'check', 'waiting'])

/** A shorter silence is an agent's usual pace. */
const QUIET_MS = 20_000

/** What the task is at now, or what it waits for. */
export function Progress({ taskId }: { taskId: number }): ReactElement | null {
  const card = useCard(taskId)
  const now = useNow()
  if (!card || card.status === 'needs_you') return null
  const { facts, doing, status } = card
  if (isBusy(facts)) {
    const quiet = now - (doing?.at ?? now)
    const step =
      facts.step && !facts.turnRunning ? STEPS[facts.step].text : `${card.agent ?? 'The agent'} is working`
    return (
      <Fact
        icon={LoaderCircle}
        tone="running"
        aside={quiet >= QUIET_MS && `last sign of life ${duration(quiet)} ago`}
      >
        <span className="line-clamp-1 text-working">
          {(doing && UNLISTED.has(doing.kind) && doing.text) || step}
        </span>
      </Fact>
    )
  }
  if (facts.pausedUntil !== null)
    return (
      <Fact icon={CirclePause}>Paused by a rate limit. It resumes at {clockTime(facts.pausedUntil)}.</Fact>
    )
  if (status === 'todo')
    return <Fact icon={CircleDashed}>Not started. Press Start when it is ready to go.</Fact>
  if (status === 'queued') {
    const cause = facts.waitsFor.length > 0 ? `${taskNumbers(facts.waitsFor)} to land` : 'a free slot'
    return <Fact icon={Clock}>Waits for {cause}.</Fact>
  }
  if (status === 'working' && facts.intent === 'stop')
    return <Fact icon={CirclePause}>Stopped. Its work is kept, and Resume carries on from here.</Fact>
  if (status === 'working' && facts.role === 'coordinator')
    return <Fact icon={Clock}>Waits for its tasks to land on its branch.</Fact>
  if (awaitsReview(facts)) {
    const open = (
      <button type="button" className={MARGIN_BUTTON} onClick={() => openTask(card, 'changes')}>
        Show the diff
      </button>
    )
    return (
      <Fact icon={GitPullRequestArrow} aside={open}>
        Waits for your verdict.
      </Fact>
    )
  }
  return null
}
