import { ShieldAlert } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { shortId } from '#shared/format.ts'
import type { ReviewSheet } from '#shared/review.ts'
import { refusal, taskNumbers } from '#shared/rules.ts'
import type { Card, TaskDetail } from '#shared/task.ts'
import { navigate } from '../app/route.ts'
import { act } from '../data/client.ts'
import { PullRequestSection } from '../github/PullRequestSection.tsx'
import { RequirementList } from '../iteration/RequirementList.tsx'
import { ProposedChanges } from '../tree/proposals.tsx'
import { Touches } from '../tree/Touches.tsx'
import { Button } from '../ui/Button.tsx'
import { Checkbox, TextArea } from '../ui/fields.tsx'
import { LineCounts, Notice, Section } from '../ui/layout.tsx'
import { CheckList } from './CheckList.tsx'
import { Spelled } from './CodeText.tsx'
import { Reviews } from './Reviews.tsx'
import { Verdict, type VerdictProps } from './Verdict.tsx'
import { jumpTo } from './view.ts'

interface PartProps {
  card: Card
  detail: TaskDetail
  sheet: ReviewSheet
  /** The candidate awaits a verdict. */
  open: boolean
}

function Revision({ card, detail, sheet: { candidate }, open }: PartProps): ReactElement {
  const { target, tasks } = card.conflicts
  const update = open && !refusal(card.facts, 'update') && (
    <Button
      size="small"
      look={target ? 'plain' : 'quiet'}
      className={target ? '' : '-mr-2'}
      onClick={() => act('task.updateFromBase', { taskId: card.id })}
    >
      Update from base
    </Button>
  )
  return (
    <Section title={`Revision ${candidate.number}`} action={update}>
      <p className="flex items-baseline justify-between gap-2 pt-0.5">
        <code title={candidate.commit}>{shortId(candidate.commit)}</code>
        <LineCounts {...candidate} />
      </p>
      {open && target === null && (
        <p className="text-sm wrap-anywhere text-muted">Not yet compared with {detail.targetBranch}</p>
      )}
      {open && target !== null && (
        <p className={`text-sm wrap-anywhere ${target ? 'text-fail' : 'text-pass'}`}>
          {target ? 'Conflicts with' : 'Merges cleanly into'} {detail.targetBranch}
        </p>
      )}
      {open && tasks.length > 0 && (
        <p className="text-sm text-needs">Would conflict with {taskNumbers(tasks)}</p>
      )}
    </Section>
  )
}

function Checks({ card, sheet, open }: PartProps): ReactElement {
  const { checks, proof, candidate } = sheet
  const rerun = (check?: string): void =>
    act('review.rerun', { taskId: card.id, commit: candidate.commit, check })
  return (
    <Section title="Checks Forge ran on this revision">
      {checks.length > 0 && (
        <CheckList checks={checks} onRerun={open ? ({ name }) => rerun(name) : undefined} />
      )}
      {proof === 'none' && (
        <p className="text-sm text-muted">
          {checks.length === 0
            ? `No checks.${card.facts.published?.number ? '' : ' Nothing has tested this work.'}`
            : 'No check has passed on this work.'}{' '}
          <button
            type="button"
            className="text-text underline"
            onClick={() => navigate({ screen: 'project', projectId: card.projectId })}
          >
            Set up checks
          </button>
        </p>
      )}
      {proof === 'unchecked' && open && (
        <p className="text-sm text-needs">
          A required check has no result yet.{' '}
          <button type="button" className="underline" onClick={() => rerun()}>
            Run the checks
          </button>
        </p>
      )}
    </Section>
  )
}

function Message({ taskId, saved }: { taskId: number; saved: string }): ReactElement {
  const [typed, setTyped] = useState<string>()
  return (
    <TextArea
      aria-label="Landing message"
      className="text-sm"
      value={typed ?? saved}
      onChange={({ target: { value: message } }) => {
        setTyped(message)
        if (message.trim()) act('review.setMessage', { taskId, message })
      }}
      // What stays on show is what would land.
      onBlur={() => setTyped(undefined)}
    />
  )
}

export function SidePanel(props: VerdictProps): ReactElement {
  const { card, detail, sheet } = props
  const { commit, sensitive } = sheet.candidate
  const taskId = card.id
  const open = !refusal(card.facts, 'review')
  return (
    <>
      <div className="flex min-h-0 flex-1 flex-col gap-5 overflow-y-auto p-4">
        {open && sheet.heldBecause && <Notice tone="needs">{sheet.heldBecause}</Notice>}
        <Revision {...props} open={open} />
        <PullRequestSection card={card} detail={detail} />
        <Checks {...props} open={open} />
        {sheet.landingChecks.length > 0 && (
          <Section title="Checks on the merged result">
            <CheckList checks={sheet.landingChecks} />
          </Section>
        )}
        {sensitive.length > 0 && (
          <Section title="Sensitive files">
            <p className="text-sm text-muted">
              These decide what checks, hooks or agents do. Read them with care.
            </p>
            {sensitive.map((path) => (
              <button
                key={path}
                type="button"
                className="flex gap-2 text-left text-needs hover:underline"
                onClick={() => jumpTo({ path, line: 'first' })}
              >
                <ShieldAlert className="mt-0.5" />
                <code className="wrap-anywhere">
                  <Spelled text={path} />
                </code>
              </button>
            ))}
          </Section>
        )}
        {card.kind === 'iteration' && <RequirementList taskId={taskId} request={detail.goal} />}
        {detail.criteria.length > 0 && (
          <Section title="Acceptance criteria">
            {detail.criteria.map(({ id: criterionId, text }) => (
              <Checkbox
                key={criterionId}
                disabled={!open}
                checked={sheet.acknowledged.includes(criterionId)}
                onChange={({ target }) =>
                  act('review.acknowledge', { taskId, commit, criterionId, met: target.checked })
                }
              >
                {text}
              </Checkbox>
            ))}
          </Section>
        )}
        <Touches card={card} candidate={sheet.candidate} />
        <ProposedChanges taskId={taskId} />
        <Reviews taskId={taskId} sheet={sheet} open={open} />
        {open && (
          <Section title="Landing message">
            <Message taskId={taskId} saved={sheet.message} />
          </Section>
        )}
      </div>
      <div className="flex shrink-0 flex-col gap-2 border-t p-4">
        <Verdict {...props} />
      </div>
    </>
  )
}
