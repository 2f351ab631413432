import { ListChecks, Play, Plus } from 'lucide-react'
import { type ReactElement, type ReactNode, useState } from 'react'
import type { Entry, EntryDetail } from '#shared/tree.ts'
import { useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Select } from '../ui/fields.tsx'
import { showNewFeature, showPlanTasks } from './dialogs.tsx'
import { isClosed, Iteration } from './Iteration.tsx'

function Starters({ entry }: { entry: Entry }): ReactElement | null {
  const { projectId, status } = entry
  if (status === 'archived') return null
  return (
    <>
      <Button
        look={status === 'planned' ? 'primary' : 'plain'}
        icon={status === 'planned' ? Play : Plus}
        title="An agent writes requirements and a plan, and its tasks build them"
        onClick={() => showNewFeature(projectId, entry)}
      >
        {status === 'planned' ? 'Build this feature' : 'New iteration'}
      </Button>
      <Button
        icon={ListChecks}
        title="Split a plan of your own into tasks"
        onClick={() => showPlanTasks(projectId, entry.id)}
      >
        Write a plan
      </Button>
    </>
  )
}

/** A feature's latest Iteration, or a chosen one. `children` are its Overview. */
export function FeatureLifecycle({
  detail: { entry },
  children,
}: {
  detail: EntryDetail
  children: ReactNode
}): ReactNode {
  const iterations = useRead('iteration.list', { featureId: entry.id }).data
  const [choice, choose] = useState<{ id: number; among: number }>()
  if (!iterations) return null
  const [latest] = iterations
  const starters = iterations.every(isClosed) && <Starters entry={entry} />
  if (!latest) {
    return (
      <>
        <div className="flex gap-2 empty:hidden">{starters}</div>
        {children}
      </>
    )
  }
  const taskId = choice?.among === iterations.length ? choice.id : latest.id
  const picker = iterations.length > 1 && (
    <Select
      aria-label="Iteration"
      className="max-w-48"
      value={taskId}
      onChange={({ target }) => choose({ id: Number(target.value), among: iterations.length })}
    >
      {iterations.map(({ id, title }, index) => (
        <option key={id} value={id}>
          {iterations.length - index}. {title}
        </option>
      ))}
    </Select>
  )
  return (
    <Iteration
      key={taskId}
      taskId={taskId}
      others={
        <>
          {picker}
          {starters}
        </>
      }
    >
      {children}
    </Iteration>
  )
}
