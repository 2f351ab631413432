import type { ReactElement } from 'react'
import { ALL_GATES_ASK, type IterationOptions } from '#shared/iteration.ts'
import type { OutlineRow } from '#shared/tree.ts'
import { useProject } from '../data/projects.ts'
import { RouteField } from '../github/RouteField.tsx'
import { Checkbox, ticked } from '../ui/fields.tsx'
import { Section } from '../ui/layout.tsx'
import { GateChoices } from './GateChoices.tsx'

/** How a feature is to be built. */
export interface Choices extends IterationOptions {
  fast: boolean
  waitsFor: string[]
  instanceId: number | null
  push: boolean | null
  openPr: boolean | null
}

export const USUAL: Choices = {
  fast: false,
  gates: ALL_GATES_ASK,
  reviewEach: false,
  writeSpecs: false,
  waitsFor: [],
  instanceId: null,
  push: null,
  openPr: null,
}

interface FeatureOptionsProps {
  projectId: number
  /** The other features. */
  rows: OutlineRow[]
  choices: Choices
  edit: (change: Partial<Choices>) => void
}

export function FeatureOptions({ projectId, rows, choices, edit }: FeatureOptionsProps): ReactElement {
  const { fast, waitsFor } = choices
  const project = useProject(projectId)
  const underWay = rows.filter(
    ({ key, task, progress }) =>
      task ?? (waitsFor.includes(key) || (progress && progress.done < progress.total)),
  )
  return (
    <div className="grid grid-cols-2 gap-5 border-t pt-3">
      <Section title="Gates">
        <GateChoices
          options={choices}
          fixed={fast ? ['allowPrd', 'allowPlan', 'writeSpecs'] : []}
          onChange={edit}
        />
      </Section>
      <div className="flex flex-col gap-4">
        <Section title="Waits for">
          {underWay.map(({ key, name }) => (
            <Checkbox
              key={key}
              checked={waitsFor.includes(key)}
              onChange={({ target }) => edit({ waitsFor: ticked(waitsFor, key, target.checked) })}
            >
              {name} <code className="text-muted">{key}</code>
            </Checkbox>
          ))}
          {underWay.length === 0 && <p className="text-muted">No other feature is being built.</p>}
        </Section>
        {project && <RouteField project={project} value={choices} onChange={edit} />}
      </div>
    </div>
  )
}
