import { CircleSmall, ExternalLink, Play, Square } from 'lucide-react'
import type { ReactElement, ReactNode } from 'react'
import { dollars, shortId, usageText } from '#shared/format.ts'
import { AUTHORITY_LABELS } from '#shared/review.ts'
import { refusal } from '#shared/rules.ts'
import type { TaskDetail, TaskLink } from '#shared/task.ts'
import { openEntry, openTask } from '../app/route.ts'
import { act, useRead } from '../data/client.ts'
import { useProject } from '../data/projects.ts'
import { FileChips } from '../editor/attachments.tsx'
import { PullRequestSection } from '../github/PullRequestSection.tsx'
import { showTerminal } from '../terminal/open.ts'
import { AppLink } from '../terminal/TerminalTab.tsx'
import { ProposedChanges } from '../tree/proposals.tsx'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/fields.tsx'
import { Notice, Section } from '../ui/layout.tsx'
import { StatusIcon } from '../ui/status.tsx'
import { MARGIN_BUTTON } from './Fact.tsx'
import { OUTCOMES } from './outcomes.ts'
import { clockTime } from './time.ts'
import { isInStage, type TaskProps } from './work.ts'

/** Leaves itself out when there is nothing to say. */
function Detail({ name, children }: { name: string; children: ReactNode }): ReactElement | null {
  if (!children) return null
  return (
    <>
      <dt className="text-muted">{name}</dt>
      <dd className="min-w-0 wrap-anywhere">{children}</dd>
    </>
  )
}

function links(tasks: TaskLink[], projectId: number): ReactNode {
  return (
    tasks.length > 0 &&
    tasks.map((task) => (
      <button
        key={task.id}
        type="button"
        title={task.title}
        onClick={() => openTask({ ...task, projectId })}
        className="flex max-w-full items-center gap-1.5 hover:underline"
      >
        <StatusIcon status={task.status} />
        <span className="truncate">
          #{task.number} {task.title}
        </span>
      </button>
    ))
  )
}

function Agent({ card, detail }: TaskProps): ReactNode {
  const agents =
    useRead('agent.list', {}).data?.filter(({ id, installed }) => installed || id === detail.instanceId) ?? []
  const name = detail.agentName ?? 'None found. Add one in Settings.'
  if (card.facts.mode === 'manual') return 'By hand'
  if (agents.length < 2 || refusal(card.facts, 'send')) return name
  return (
    <Select
      aria-label="Agent"
      title="Another agent takes over from the next turn."
      className="-my-1 w-full"
      value={detail.instanceId ?? ''}
      onChange={({ target }) => act('task.edit', { taskId: card.id, instanceId: Number(target.value) })}
    >
      {detail.instanceId === null && <option value="">{name} (default)</option>}
      {agents.map((agent) => (
        <option key={agent.id} value={agent.id}>
          {agent.name}
        </option>
      ))}
    </Select>
  )
}

function Details({ card, detail }: TaskProps): ReactElement {
  const { involvement, authority, spendLimitUsd, branch } = detail
  const { feature } = card
  const byAgent = card.facts.mode === 'agent'
  return (
    <dl className="grid grid-cols-[auto_1fr] gap-x-3.5 gap-y-1.75">
      <Detail name="Feature">
        {feature && (
          <button
            type="button"
            title={feature.key}
            className="text-left hover:underline"
            onClick={() => openEntry(card.projectId, 'feature', feature.key)}
          >
            {feature.name}
          </button>
        )}
      </Detail>
      <Detail name="Agent">
        <Agent card={card} detail={detail} />
      </Detail>
      <Detail name="Involvement">
        {byAgent && (
          <span className="block first-letter:uppercase">
            {involvement}
            {detail.planFirst && ', plan first'}
          </span>
        )}
      </Detail>
      <Detail name={card.landedCommit ? 'Landed on' : 'Lands on'}>
        <code>{detail.targetBranch}</code>
        {card.landedCommit && (
          <>
            {' '}
            as <code>{shortId(card.landedCommit)}</code>
          </>
        )}
      </Detail>
      <Detail name="Authority">
        {authority && <span className="block first-letter:uppercase">{AUTHORITY_LABELS[authority.by]}</span>}
      </Detail>
      <Detail name="Part of">{detail.parent && links([detail.parent], card.projectId)}</Detail>
      <Detail name="Override">
        {authority?.override && <span className="text-fail">{authority.override}</span>}
      </Detail>
      <Detail name="Branch">{branch && <code className="select-all">{branch}</code>}</Detail>
      <Detail name="After">{links(detail.after, card.projectId)}</Detail>
      <Detail name="Blocks">{links(detail.blocks, card.projectId)}</Detail>
      <Detail name="Spent">{usageText(detail.spent)}</Detail>
      <Detail name="Limit">{spendLimitUsd !== null && dollars(spendLimitUsd)}</Detail>
    </dl>
  )
}

function WorktreeActions({ card, detail }: TaskProps): ReactElement {
  const taskId = card.id
  const project = useProject(card.projectId)
  const app = detail.terminals.find(({ kind }) => kind === 'app')
  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap gap-1.5 *:flex-1">
        <Button icon={ExternalLink} onClick={() => act('task.openInEditor', { taskId })}>
          Open in editor
        </Button>
        {app?.running ? (
          <Button icon={Square} onClick={() => act('terminal.stop', { key: app.key })}>
            Stop app
          </Button>
        ) : (
          project?.settings.devCommand && (
            <Button icon={Play} onClick={() => act('terminal.open', { taskId, kind: 'app' })}>
              Run app
            </Button>
          )
        )}
      </div>
      {app && (
        <div className="flex justify-between gap-2">
          {app.running && app.url ? (
            <AppLink url={app.url} />
          ) : (
            <span className="text-muted">The app has ended.</span>
          )}
          <button type="button" className={MARGIN_BUTTON} onClick={() => showTerminal(card, app.key)}>
            Output
          </button>
        </div>
      )}
    </div>
  )
}

export function Failures({ failures }: Pick<TaskDetail, 'failures'>): ReactNode {
  return failures.map(({ id, message }) => (
    <Notice key={id} tone="fail">
      <p>{message}</p>
      <Button
        size="small"
        className="mt-1.5 text-text"
        onClick={() => act('operation.retry', { operationId: id })}
      >
        Retry
      </Button>
    </Notice>
  ))
}

export function SidePanel({ card, detail }: TaskProps): ReactElement {
  const { goal, criteria, attachments, runs, failures } = detail
  return (
    <aside
      aria-label="About this task"
      className="flex w-64 shrink-0 flex-col gap-5 overflow-y-auto border-l p-4 xl:w-77"
    >
      <Failures failures={failures} />
      <PullRequestSection card={card} detail={detail} />
      {goal && (
        <Section title="Goal">
          <p tabIndex={0} className="max-h-60 overflow-y-auto wrap-anywhere whitespace-pre-wrap">
            {goal}
          </p>
        </Section>
      )}
      {criteria.length > 0 && (
        <Section title="Acceptance criteria">
          {criteria.map(({ id, text }) => (
            <p key={id} className="flex gap-1.5 wrap-anywhere">
              <CircleSmall className="mt-0.5 text-muted" />
              {text}
            </p>
          ))}
        </Section>
      )}
      {attachments.length > 0 && (
        <Section title="Attachments">
          <FileChips files={attachments} />
        </Section>
      )}
      <Section title="Details">
        <Details card={card} detail={detail} />
      </Section>
      {card.facts.hasWorktree && !isInStage(card) && <WorktreeActions card={card} detail={detail} />}
      <ProposedChanges taskId={card.id} />
      {runs.length > 0 && (
        <Section title="Runs">
          {runs
            .toSorted((a, b) => b.id - a.id)
            .map(({ id, agent, outcome, startedAt }) => (
              <p key={id} className="flex gap-2 text-sm whitespace-nowrap">
                <span className="text-muted tabular-nums">{clockTime(startedAt)}</span>
                <span title={agent} className="flex-1 truncate">
                  {agent}
                </span>
                <span className={outcome ? (OUTCOMES[outcome].colour ?? 'text-muted') : 'text-working'}>
                  {outcome ? OUTCOMES[outcome].label : 'Running'}
                </span>
              </p>
            ))}
        </Section>
      )}
    </aside>
  )
}
