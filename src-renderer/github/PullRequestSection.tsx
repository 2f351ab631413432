import { useMutation } from '@tanstack/react-query'
import { CircleCheck, CircleMinus, CircleStop, CircleX, Clock, type LucideIcon, RotateCw } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import { shortId } from '#shared/format.ts'
import { type CiCheck, type CiFix, MAX_CI_FIXES, type PullRequest, WAITS } from '#shared/github.ts'
import { confirmLoss } from '../app/confirm.tsx'
import { call } from '../data/client.ts'
import type { TaskProps } from '../task/work.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Disclosure } from '../ui/Disclosure.tsx'
import { Badge, Notice, Section, type Tone } from '../ui/layout.tsx'
import { CommentsDialog } from './CommentsDialog.tsx'

/** In the order in which they are listed. */
const CHECKS: Record<CiCheck['state'], { icon: LucideIcon; colour: string }> = {
  failed: { icon: CircleX, colour: 'text-fail' },
  stopped: { icon: CircleStop, colour: 'text-fail' },
  pending: { icon: Clock, colour: 'text-working' },
  passed: { icon: CircleCheck, colour: 'text-pass' },
  skipped: { icon: CircleMinus, colour: 'text-muted' },
}

const OUTCOMES: Record<CiFix['outcome'], { text: string; colour: string }> = {
  working: { text: 'Not pushed yet', colour: 'text-muted' },
  pushed: { text: 'Waits for CI', colour: 'text-working' },
  fixed: { text: 'Fixed', colour: 'text-pass' },
  failed: { text: 'Not fixed', colour: 'text-fail' },
}

const STATES: Partial<Record<PullRequest['state'], { text: string; tone: Tone }>> = {
  open: { text: 'Open', tone: 'review' },
  merged: { text: 'Merged', tone: 'pass' },
  closed: { text: 'Closed', tone: 'plain' },
}

function Link({ url, children }: { url: string | null; children: ReactNode }): ReactElement {
  return (
    <a
      href={url ?? undefined}
      title={url ?? undefined}
      target="_blank"
      rel="noreferrer"
      className="min-w-0 flex-1 truncate [[href]]:hover:underline"
    >
      {children}
    </a>
  )
}

function Checks({ checks }: { checks: CiCheck[] }): ReactElement {
  return (
    <ul aria-label="CI" className="flex max-h-44 flex-col gap-1.5 overflow-y-auto">
      {Object.entries(CHECKS).flatMap(([state, { icon: Icon, colour }]) =>
        checks
          .filter((check) => check.state === state)
          .map(({ name, url }, at) => (
            <li key={state + at} className="flex items-center gap-2">
              <Icon className={colour} />
              <Link url={url}>{name}</Link>
              <span className="text-sm text-muted">{state}</span>
            </li>
          )),
      )}
    </ul>
  )
}

function Fix({
  fix: { commit, failed, summary, fix, outcome },
  attempt,
}: {
  fix: CiFix
  attempt: number
}): ReactElement {
  return (
    <Disclosure
      className="text-sm"
      summary={
        <>
          <span className="flex-1">
            CI fix, try {attempt} of {MAX_CI_FIXES}
          </span>
          <span className={OUTCOMES[outcome].colour}>{OUTCOMES[outcome].text}</span>
        </>
      }
    >
      <p className="mt-1 text-sm wrap-anywhere text-muted">
        {failed.join(', ')} failed on <code>{shortId(commit)}</code>.
        {fix && (
          <>
            {' '}
            The fix is <code>{shortId(fix)}</code>.
          </>
        )}
      </p>
      <pre className="mt-1 rounded-md bg-sunken p-2 text-xs wrap-anywhere whitespace-pre-wrap">{summary}</pre>
    </Disclosure>
  )
}

/** The task's pull request, or the branch that was pushed in place of one. */
export function PullRequestSection({ card, detail: { pullRequest } }: TaskProps): ReactElement | null {
  const task = { taskId: card.id }
  const [isReading, setReading] = useState(false)
  const refresh = useMutation({ mutationFn: () => call('github.refresh', task) })
  if (!pullRequest) return null
  const { state, number, url, remote, branch, pushed, checks, trouble, fixes } = pullRequest
  const waitsFor = card.facts.published?.waitsFor
  const badge = STATES[state]
  const problem = waitsFor && (trouble?.message ?? refresh.error?.message)
  const close = (): void =>
    confirmLoss({
      title: `Close pull request #${number}?`,
      text: 'The branch and the task’s work stay. Approving the work again opens a new pull request.',
      label: 'Close it',
      run: () => call('github.close', task),
    })
  const checkNow = waitsFor && (
    <IconButton
      icon={RotateCw}
      label="Check now"
      className="-mr-1.5"
      disabled={refresh.isPending}
      onClick={() => refresh.mutate()}
    />
  )
  return (
    <Section title={number ? 'Pull request' : 'Pushed branch'} action={checkNow}>
      <p className="flex items-center gap-2 pt-0.5">
        <Link url={url}>
          {number ? (
            <span className="font-medium underline">#{number}</span>
          ) : (
            <code>{`${remote}/${branch}`}</code>
          )}
        </Link>
        <code className="text-muted">{shortId(pushed)}</code>
        {badge && <Badge tone={badge.tone}>{badge.text}</Badge>}
      </p>
      {waitsFor && card.status === 'review' && (
        <p role="status" className="text-sm text-muted">
          {WAITS[waitsFor].text}
        </p>
      )}
      {problem && <Notice tone="fail">{problem}</Notice>}
      {checks.length > 0 && <Checks checks={checks} />}
      {fixes.map((fix, at) => (
        <Fix key={fix.startedAt} fix={fix} attempt={at + 1} />
      ))}
      {state === 'open' && (
        <div className="flex gap-1.5 pt-0.5 *:flex-1">
          <Button size="small" onClick={() => setReading(true)}>
            Comments…
          </Button>
          <Button size="small" onClick={close}>
            Close PR…
          </Button>
        </div>
      )}
      {isReading && <CommentsDialog card={card} onClose={() => setReading(false)} />}
    </Section>
  )
}
