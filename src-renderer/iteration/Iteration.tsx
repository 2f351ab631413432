import { clsx } from 'clsx'
import { GitBranch } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import { age, usageText } from '#shared/format.ts'
import { type IterationDetail, STAGES } from '#shared/iteration.ts'
import type { Card } from '#shared/task.ts'
import { taskActions } from '../app/taskActions.ts'
import { useCard } from '../data/cards.ts'
import { act, useRead } from '../data/client.ts'
import { FileChips } from '../editor/attachments.tsx'
import { ActivityTab } from '../task/ActivityTab.tsx'
import { Failures } from '../task/SidePanel.tsx'
import { Commands } from '../task/TaskBar.tsx'
import { withoutDoing } from '../task/work.ts'
import { Badge, Section } from '../ui/layout.tsx'
import { Menu } from '../ui/Menu.tsx'
import { Segments } from '../ui/Segments.tsx'
import { useNow } from '../ui/useNow.ts'
import { Document, DOCUMENT_TABS, documentAt } from './Documents.tsx'
import { GateChoices, type Option } from './GateChoices.tsx'
import { StageBar } from './StageBar.tsx'
import { Standing } from './Standing.tsx'

const [REQUIREMENTS, PLAN, ARTIFACTS] = DOCUMENT_TABS
const TABS = [
  { value: 'overview', label: 'Overview' },
  REQUIREMENTS,
  PLAN,
  { value: 'conversation', label: 'Conversation' },
  ARTIFACTS,
] as const

export const isClosed = ({ status }: Pick<Card, 'status'>): boolean =>
  status === 'done' || status === 'cancelled'

/** The options whose moment has passed, or has come: an open gate is passed by answering it. */
function fixedOptions({ lifecycle, fast }: IterationDetail, { decision }: Card): Option[] {
  const passed = STAGES.findIndex((stage) => stage === lifecycle) + (decision?.kind === 'plan' ? 1 : 0)
  const isPast = (stage: (typeof STAGES)[number]): boolean => STAGES.indexOf(stage) < passed
  const fixed: Record<Option, boolean> = {
    allowPrd: fast || isPast('requirements'),
    allowPlan: fast || isPast('planning'),
    reviewEach: isPast('implementation'),
    allowMerge: isPast('implementation'),
    writeSpecs: fast || isPast('implementation'),
  }
  return (Object.keys(fixed) as Option[]).filter((option) => fixed[option])
}

function Spending({
  card,
  iteration: { history, spent },
}: {
  card: Card
  iteration: IterationDetail
}): ReactElement {
  const now = useNow()
  const time = age((isClosed(card) ? card.since : now) - (history[0]?.at ?? now))
  return (
    <span className="flex-1 text-sm whitespace-nowrap text-muted">
      {[time, usageText(spent)].filter(Boolean).join(' · ')}
    </span>
  )
}

interface IterationProps {
  taskId: number
  /** The controls that are about the feature's other Iterations. */
  others: ReactNode
  children: ReactNode
}

export function Iteration({ taskId, others, children }: IterationProps): ReactElement | null {
  const card = useCard(taskId, withoutDoing)
  const detail = useRead('task.get', { taskId }).data
  const iteration = useRead('iteration.get', { taskId }).data
  const [tab, setTab] = useState<(typeof TABS)[number]['value']>('overview')
  if (!card || !detail || !iteration) return null
  const actions = taskActions(card)
  const gate = documentAt(iteration)
  const canConfigure = !isClosed(card) && iteration.lifecycle !== 'review'
  return (
    <div className="@container flex flex-1 flex-col gap-3.5">
      <StageBar card={card} detail={detail} iteration={iteration} />
      <div role="group" aria-label="This iteration" className="flex flex-wrap items-center gap-2">
        {detail.branch && (
          <Badge className="max-w-56">
            <GitBranch />
            <span className="truncate select-all">{detail.branch}</span>
          </Badge>
        )}
        <Spending card={card} iteration={iteration} />
        <div className="ml-auto flex items-center gap-2">
          {others}
          <Commands card={card} detail={detail} />
          {actions.length > 0 && <Menu items={actions} />}
        </div>
      </div>
      <Failures failures={detail.failures} />
      {(tab !== 'conversation' || card.status === 'review') && (
        <Standing card={card} detail={detail} onRead={tab === gate ? undefined : () => setTab(gate)} />
      )}
      <div>
        <Segments label="Feature views" value={tab} options={TABS} onChange={setTab} />
      </div>
      {tab === 'overview' ? (
        <div className="flex flex-col gap-5 pt-1.5">
          {children}
          <div className={clsx('grid gap-5', canConfigure && '@2xl:grid-cols-2')}>
            <Section title="Request">
              <blockquote
                tabIndex={0}
                className="max-h-60 overflow-y-auto border-l-2 pl-2.5 wrap-anywhere whitespace-pre-wrap"
              >
                {iteration.request}
              </blockquote>
              <FileChips files={detail.attachments} />
            </Section>
            {canConfigure && (
              <Section title="Gates ahead">
                <GateChoices
                  options={iteration}
                  fixed={fixedOptions(iteration, card)}
                  onChange={(change) => act('iteration.configure', { taskId, ...change })}
                />
              </Section>
            )}
          </div>
        </div>
      ) : (
        <div
          className={clsx(
            'flex flex-col overflow-clip rounded-lg border',
            tab === 'conversation' ? 'min-h-90 flex-[1_1_0px]' : '@2xl:min-h-90 @2xl:flex-[1_1_0px]',
          )}
        >
          {tab === 'conversation' ? (
            <ActivityTab card={card} detail={detail} />
          ) : (
            <Document card={card} iteration={iteration} tab={tab} />
          )}
        </div>
      )}
    </div>
  )
}
