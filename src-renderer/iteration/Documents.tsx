import { FileText, Lock } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import { ALLOWED, type IterationDetail, LIFECYCLE_LABELS } from '#shared/iteration.ts'
import { SUBJECT_NAMES } from '#shared/plan.ts'
import type { Card } from '#shared/task.ts'
import { useRead } from '../data/client.ts'
import { PlanTab } from '../plan/PlanTab.tsx'
import { Empty } from '../ui/layout.tsx'
import { Segments } from '../ui/Segments.tsx'
import { Artifacts } from './Artifacts.tsx'
import { RequirementsEditor, TaskPlanEditor } from './editors.tsx'

const GATED = {
  requirements: { stage: 'requirements', Editor: RequirementsEditor },
  tasks: { stage: 'planning', Editor: TaskPlanEditor },
} as const

export type DocumentTab = keyof typeof GATED | 'artifacts'

export const DOCUMENT_TABS = [
  { value: 'requirements', label: 'Requirements' },
  { value: 'tasks', label: 'Plan' },
  { value: 'artifacts', label: 'Artifacts' },
] as const

/** The document that a gate in this phase is about. */
export function documentAt({ lifecycle }: IterationDetail): keyof typeof GATED {
  return lifecycle === 'planning' ? 'tasks' : 'requirements'
}

interface DocumentProps {
  card: Card
  iteration: IterationDetail
  subject: keyof typeof GATED
}

function GatedDocument({
  card,
  iteration: { lifecycle, fast },
  subject,
}: DocumentProps): ReactElement | null {
  const revisions = useRead('plan.revisions', { taskId: card.id, subject }).data
  const { stage, Editor } = GATED[subject]
  const name = SUBJECT_NAMES[subject]
  if (!revisions) return null
  if (revisions.length === 0) {
    return (
      <Empty icon={FileText} title={fast ? `No ${name}` : `No ${name} yet`}>
        {fast
          ? 'A fast iteration goes straight to one task.'
          : `The agent writes the ${name} in the ${LIFECYCLE_LABELS[stage]} stage.`}
      </Empty>
    )
  }
  const isLocked = !ALLOWED[lifecycle].includes(subject)
  const atGate = lifecycle === stage
  return (
    <>
      {!atGate && (
        <p className="flex shrink-0 items-center gap-1.5 border-b px-3 py-1.5 text-sm text-muted">
          {isLocked && <Lock />}
          {isLocked
            ? `Locked since Planning ended. ${subject === 'tasks' ? 'Its tasks can still be edited on the board.' : 'A change of requirements takes a new iteration.'}`
            : 'You can edit these between the agent’s turns until Planning ends. It then redoes its stage.'}
        </p>
      )}
      <div className="flex min-h-0 flex-1">
        <PlanTab
          key={revisions.length}
          card={card}
          subject={subject}
          Editor={isLocked ? null : Editor}
          closed={!atGate}
          afterVerdict={() => {}}
        />
      </div>
    </>
  )
}

export function Document({
  tab,
  ...props
}: Omit<DocumentProps, 'subject'> & { tab: DocumentTab }): ReactElement {
  return tab === 'artifacts' ? (
    <Artifacts iteration={props.iteration} />
  ) : (
    <GatedDocument key={tab} subject={tab} {...props} />
  )
}

/** An Iteration's documents on its task's screen. Each gate brings up its own. */
export function Documents({ card }: { card: Card }): ReactElement | undefined {
  const iteration = useRead('iteration.get', { taskId: card.id }).data
  const [chosen, choose] = useState<{ tab: DocumentTab; lifecycle: string }>()
  if (!iteration) return undefined
  const { lifecycle } = iteration
  const tab = chosen?.lifecycle === lifecycle ? chosen.tab : documentAt(iteration)
  return (
    <div className="flex min-w-0 flex-1 flex-col bg-surface">
      <div className="flex shrink-0 items-center justify-between border-b px-3 py-2">
        <Segments
          label="Documents"
          value={tab}
          options={DOCUMENT_TABS}
          onChange={(next) => choose({ tab: next, lifecycle })}
        />
        <span className="text-muted">Stage: {LIFECYCLE_LABELS[lifecycle]}</span>
      </div>
      <Document card={card} iteration={iteration} tab={tab} />
    </div>
  )
}
