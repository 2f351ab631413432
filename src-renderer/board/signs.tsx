import { clsx } from 'clsx'
import {
  Archive,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  Ellipsis,
  GitBranch,
  GitMerge,
  GitPullRequest,
  History,
  Hourglass,
  Link,
  type LucideIcon,
  Square,
  TriangleAlert,
  User,
} from 'lucide-react'
import type { ReactElement } from 'react'
import { age, counted, shortId } from '#shared/format.ts'
import { type Published, WAITS } from '#shared/github.ts'
import { isBusy, taskNumbers } from '#shared/rules.ts'
import type { Card, Doing } from '#shared/task.ts'
import { DOING_ICONS, STEPS } from '../task/doing.ts'
import { clockTime } from '../task/time.ts'

/** One line of a card that tells its state. */
interface Sign {
  icon: LucideIcon
  text?: string
  /** Stands before the text, in a code font. */
  code?: string
  colour?: 'text-working' | 'text-needs' | 'text-review' | 'text-pass' | 'text-fail'
}

/** Models think for a minute or two. Beyond that, silence is worth knowing of. */
const QUIET_MS = 3 * 60_000

const SAID_IN_WORDS: Doing['kind'][] = ['thinking', 'terminal', 'setup', 'check', 'waiting']
/** Forge hears nothing of these while they last, so their silence says nothing. */
const UNHEARD: Doing['kind'][] = ['terminal', 'waiting']

const BY_HAND: Sign = { icon: User, text: 'By hand' }

function busySigns({ doing, facts }: Card, now: number): Sign[] {
  const step = facts.turnRunning || !facts.step ? { icon: Ellipsis, text: 'Working' } : STEPS[facts.step]
  if (!doing?.text) return [{ ...step, colour: 'text-working' }]
  const font = SAID_IN_WORDS.includes(doing.kind) ? 'text' : 'code'
  const signs: Sign[] = [{ icon: DOING_ICONS[doing.kind], [font]: doing.text, colour: 'text-working' }]
  if (now - doing.at > QUIET_MS && !UNHEARD.includes(doing.kind))
    signs.push({ icon: Hourglass, text: `Quiet for ${age(now - doing.at)}` })
  return signs
}

function workingSigns(card: Card, now: number): Sign[] {
  const { facts } = card
  if (isBusy(facts)) return busySigns(card, now)
  if (facts.pausedUntil !== null)
    return [{ icon: CirclePause, text: `Rate-limited until ${clockTime(facts.pausedUntil)}` }]
  if (facts.intent === 'stop') return [{ icon: Square, text: 'Stopped' }]
  return [facts.mode === 'manual' ? BY_HAND : { icon: CirclePause, text: 'Waits for your message' }]
}

function proofSign({ facts, checks }: Card): Sign {
  const failed = `${checks.failed.join(', ')} failed`
  switch (facts.candidate?.proof ?? 'unchecked') {
    case 'failed':
      return { icon: CircleX, text: failed, colour: 'text-fail' }
    case 'unchecked':
      return { icon: CircleDashed, text: 'Not checked' }
    case 'none':
      return { icon: CircleDashed, text: checks.failed.length > 0 ? `Optional ${failed}` : 'No checks' }
    case 'passed':
      return checks.failed.length > 0
        ? { icon: TriangleAlert, text: `${checks.passed} passed, optional ${failed}`, colour: 'text-needs' }
        : { icon: CircleCheck, text: `${counted(checks.passed, 'check')} passed`, colour: 'text-pass' }
  }
}

function publishedSign({ number, waitsFor }: Published): Sign | false {
  if (!waitsFor) return false
  const { text, person } = WAITS[waitsFor]
  const urgent = waitsFor === 'merge' ? 'text-pass' : 'text-needs'
  return {
    icon: GitPullRequest,
    text: number ? `PR #${number} · ${text}` : text,
    colour: person ? urgent : undefined,
  }
}

function statusSigns(card: Card, now: number): (Sign | false)[] {
  const { facts } = card
  const waitsFor = taskNumbers(facts.waitsFor)
  switch (card.status) {
    case 'todo':
      return [
        waitsFor !== '' && { icon: Link, text: `After ${waitsFor}` },
        facts.mode === 'manual' && BY_HAND,
        facts.begun && { icon: Archive, text: 'Its work is kept' },
      ]
    case 'queued':
      return [
        waitsFor
          ? { icon: Link, text: `Waits for ${waitsFor}` }
          : { icon: Hourglass, text: 'Waits for a free slot' },
      ]
    case 'working':
      return workingSigns(card, now)
    case 'needs_you':
      return []
    case 'review':
      if (facts.step === 'land')
        return [{ ...STEPS.land, colour: 'text-working' }, ...(card.doing?.text ? busySigns(card, now) : [])]
      return [
        !(facts.published && facts.candidate?.proof === 'none') && proofSign(card),
        facts.published !== null && publishedSign(facts.published),
        card.changedSinceReview && {
          icon: History,
          text: 'Changed since your review',
          colour: 'text-review',
        },
      ]
    case 'done': {
      // On a narrow card it moves to the next line whole.
      const ago = (now - card.since < 60_000 ? 'just now' : `${age(now - card.since)} ago`).replaceAll(
        ' ',
        '\u00A0',
      )
      return card.landedCommit
        ? [{ icon: GitMerge, code: shortId(card.landedCommit), text: ` · ${ago}` }]
        : [{ icon: CircleCheck, text: `${facts.published ? 'Merged' : 'Nothing to land'} · ${ago}` }]
    }
    case 'cancelled':
      return [facts.begun && { icon: Archive, text: 'Its work is kept' }]
  }
}

export function signsOf(card: Card, now: number): Sign[] {
  const { tasks, target } = card.conflicts
  const rivals = [taskNumbers(tasks), target && 'its base'].filter(Boolean).join(', and ')
  const isOpen = card.status !== 'done' && card.status !== 'cancelled'
  const conflict: Sign = { icon: TriangleAlert, text: `Conflicts with ${rivals}`, colour: 'text-needs' }
  const { parentBranch, landedCommit } = card
  const onto = parentBranch !== null &&
    (isOpen || landedCommit !== null) && {
      icon: GitBranch,
      text: `${isOpen ? 'Lands' : 'Landed'} on ${parentBranch}`,
    }
  return [...statusSigns(card, now), onto, isOpen && rivals !== '' && conflict].filter(
    (sign) => sign !== false,
  )
}

export function SignLine({ sign: { icon: Icon, text, code, colour } }: { sign: Sign }): ReactElement {
  return (
    <p
      title={(code ?? '') + (text ?? '')}
      className={clsx('flex min-w-0 gap-1.5 text-sm', colour ?? 'text-muted')}
    >
      <Icon className="mt-0.5" />
      {/* What an agent does changes many times a second, and must not make the column jump. */}
      <span className={text ? 'line-clamp-2 wrap-anywhere' : 'truncate'}>
        {code && <code className="text-xs">{code}</code>}
        {text}
      </span>
    </p>
  )
}
