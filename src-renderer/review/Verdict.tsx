import { useMutation } from '@tanstack/react-query'
import { GitMerge } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { counted, shortId } from '#shared/format.ts'
import { AUTHORITY_LABELS, type ReviewSheet } from '#shared/review.ts'
import { refusal } from '#shared/rules.ts'
import type { Card, TaskDetail } from '#shared/task.ts'
import { openTask } from '../app/route.ts'
import { call, useRead } from '../data/client.ts'
import { MergeChoices } from '../github/MergeChoices.tsx'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Field, Input, TextArea } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'
import { useShortcut } from '../ui/shortcuts.tsx'
import { toast } from '../ui/toasts.tsx'
import { useKept } from './view.ts'

export interface VerdictProps {
  card: Card
  detail: TaskDetail
  sheet: ReviewSheet
  /** Why approval is not offered, although the rules allow it. */
  withheld: string | undefined
}

interface AskingProps {
  taskId: number
  commit: string
  drafts: number
  onClose: () => void
}

function RequestChanges({ taskId, commit, drafts, onClose }: AskingProps): ReactElement {
  const text = useKept(({ requests }) => requests[taskId] ?? '')
  const keep = (typed?: string): void =>
    void useKept.setState(({ requests }) => ({ requests: { ...requests, [taskId]: typed } }))
  return (
    <Dialog
      title="Request changes"
      onClose={onClose}
      submit={{
        label: 'Send',
        disabled: drafts === 0 && !text.trim(),
        run: () => call('review.requestChanges', { taskId, commit, text }).then(() => keep()),
      }}
    >
      <Field
        label="What should change?"
        hint={
          drafts > 0
            ? `${counted(drafts, 'line comment')} will go with it.`
            : 'To comment on a line, click its number in the diff.'
        }
      >
        <TextArea autoFocus className="min-h-28" value={text} onChange={({ target }) => keep(target.value)} />
      </Field>
    </Dialog>
  )
}

function ConfirmLanding({
  taskId,
  commit,
  drafts,
  onClose,
  red,
  unticked,
  label,
}: AskingProps & { label: string; red: string[] | null; unticked: string[] }): ReactElement {
  const [reason, setReason] = useState('')
  return (
    <Dialog
      title={red ? `Land ${shortId(commit)} over a failed check?` : `Land ${shortId(commit)}?`}
      onClose={onClose}
      submit={{
        label: red ? 'Land anyway' : label,
        danger: !!red,
        disabled: !!red && !reason.trim(),
        run: () => call('review.approve', { taskId, commit, override: red ? reason : undefined }),
      }}
    >
      {red && (
        <>
          <Notice tone="fail">Required and failing: {red.join(', ')}</Notice>
          <Field
            label="Why is it safe to land?"
            hint="The reason is recorded with the landing, and holds for this revision only."
          >
            <Input autoFocus value={reason} onChange={({ target }) => setReason(target.value)} />
          </Field>
        </>
      )}
      {unticked.length > 0 && (
        <div>
          You have not ticked:
          <ul className="list-disc pl-5 wrap-anywhere text-muted">
            {unticked.map((text, index) => (
              <li key={index}>{text}</li>
            ))}
          </ul>
        </div>
      )}
      {drafts > 0 && <p>{counted(drafts, 'draft comment')} will not be sent to the agent.</p>}
    </Dialog>
  )
}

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
  const approval = useMutation({
    mutationFn: () => call('review.approve', { taskId, commit }),
    onError: ({ message }) => toast({ text: message, tone: 'fail' }),
  })
  const approve = (): void => {
    if (red || unticked.length > 0 || drafts > 0) setAsking('landing')
    else approval.mutate()
  }
  useShortcut('r', () => setAsking('changes'))
  return (
    <>
      <Button size="large" onClick={() => setAsking('changes')}>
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
      {!published?.approved && !withheld && (
        <Button
          size="large"
          look={red ? 'danger' : 'primary'}
          icon={GitMerge}
          disabled={approval.isPending}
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
