import { GitMerge } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { counted, shortId } from '#shared/format.ts'
import { AUTHORITY_LABELS, type ReviewSheet } from '#shared/review.ts'
import { refusal } from '#shared/rules.ts'
import type { Card, TaskDetail } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { call, useRead } from '../data/client.ts'
import { usePending } from '../data/usePending.ts'
import { MergeChoices } from '../github/MergeChoices.tsx'
import { Button } from '../ui/Button.tsx'
import { Notice } from '../ui/layout.tsx'
import { isTyping, keysText, useShortcut } from '../ui/shortcuts.tsx'
import { ConfirmLanding, RequestChanges } from './verdictDialogs.tsx'

export interface VerdictProps {
  card: Card
  detail: TaskDetail
  sheet: ReviewSheet
  /** Why approval is not offered, although the rules allow it. */
  withheld: string | undefined
}

const APPROVE_KEYS = 'Mod+Shift+l'

function approvalLabel({ route, pullRequest }: TaskDetail): string {
  if (route === 'pull_request')
    return pullRequest?.state === 'open' ? 'Approve for the PR' : 'Approve and open PR'
  return route === 'push' ? 'Approve and push' : 'Approve and land'
}

function Choices({ card, detail, sheet, withheld }: VerdictProps): ReactElement {
  const taskId = card.id
  const { commit } = sheet.candidate
  const { published } = card.facts
  const [asking, setAsking] = useState<'changes' | 'landing' | null>(null)
  const comments = useRead('comment.list', { taskId }).data ?? []
  const drafts = comments.filter(({ state, body }) => state === 'draft' && body.trim()).length
  const unticked = detail.criteria
    .filter(({ id }) => !sheet.acknowledged.includes(id))
    .map(({ text }) => text)
  const failing = sheet.checks
    .filter(({ required, state }) => required && state === 'failed')
    .map(({ name }) => name)
  const red = sheet.proof === 'failed' ? failing : null
  const common = { taskId, commit, drafts, onClose: () => setAsking(null) }
  const [approving, attempt] = usePending()
  const approve = (): void => {
    if (red || unticked.length > 0 || drafts > 0) setAsking('landing')
    else attempt(() => call('review.approve', { taskId, commit }))
  }
  const canApprove = !published?.approved && !withheld
  useShortcut('r', () => setAsking('changes'))
  // A chord that is still held must not approve the next revision.
  useShortcut(APPROVE_KEYS, (event) => event.repeat || isTyping(event) || approve(), canApprove)
  return (
    <>
      <Button size="large" keys={drafts > 0 ? undefined : 'r'} onClick={() => setAsking('changes')}>
        Request changes
        {drafts > 0 && <span className="font-normal text-muted">{counted(drafts, 'comment')}</span>}
      </Button>
      {published?.approved && (
        <MergeChoices card={card} detail={detail} commit={commit} published={published} />
      )}
      {!published?.approved && withheld && (
        <p className="flex h-8.5 items-center justify-center text-center text-sm leading-4 text-muted">
          {withheld}
        </p>
      )}
      {canApprove && (
        <Button
          size="large"
          look={red ? 'danger' : 'primary'}
          icon={GitMerge}
          title={keysText(APPROVE_KEYS)}
          disabled={approving}
          onClick={approve}
        >
          {red ? (
            'Land anyway…'
          ) : (
            <>
              {approvalLabel(detail)} <code className="font-normal">{shortId(commit)}</code>
            </>
          )}
        </Button>
      )}
      {asking === 'changes' && <RequestChanges {...common} />}
      {asking === 'landing' && !withheld && (
        <ConfirmLanding {...common} label={approvalLabel(detail)} red={red} unticked={unticked} />
      )}
    </>
  )
}

/** The two verdicts, or what stands in their way. */
export function Verdict(props: VerdictProps): ReactElement {
  const { card, detail, sheet } = props
  const reason = refusal(card.facts, 'review')
  // The key ends whatever was begun for an earlier candidate: a press, the focus, a confirmation.
  if (!reason) return <Choices key={sheet.candidate.commit} {...props} />
  if (card.decision) {
    return (
      <>
        <Notice tone="needs">{card.decision.title}</Notice>
        <Button size="large" onClick={() => openTask(card, 'activity')}>
          Answer in Activity
        </Button>
      </>
    )
  }
  if (card.landedCommit) {
    const { by, override } = detail.authority ?? {}
    return (
      <Notice tone={override ? 'needs' : 'pass'}>
        Landed on {detail.targetBranch} as <code>{shortId(card.landedCommit)}</code>
        {by && `, ${AUTHORITY_LABELS[by]}`}.{override && `\nOver a failed check: ${override}`}
      </Notice>
    )
  }
  const isLocal = detail.route.startsWith('local')
  const progress = {
    land: isLocal ? `Landing on ${detail.targetBranch}…` : 'Working with the remote…',
    verify: 'Forge is checking this revision…',
  }
  const { step } = card.facts
  if (step !== 'land' && step !== 'verify') return <Notice>{reason}</Notice>
  return (
    <Notice tone="working">
      <p role="status">{progress[step]}</p>
      {card.doing && <p className="truncate">{card.doing.text}</p>}
    </Notice>
  )
}
