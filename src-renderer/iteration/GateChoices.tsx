import type { ReactElement } from 'react'
import type { Gates, IterationOptions } from '#shared/iteration.ts'
import { Checkbox } from '../ui/fields.tsx'

export type Option = keyof Gates | 'reviewEach' | 'writeSpecs'

interface GateChoicesProps {
  options: IterationOptions
  /** Those that can no longer make a difference. */
  fixed: Option[]
  onChange: (change: Partial<IterationOptions>) => void
}

/** Where the Iteration stops for the person, and whether it writes specs. */
export function GateChoices({ options, fixed, onChange }: GateChoicesProps): ReactElement {
  const gate = (name: keyof Gates, label: string): ReactElement | false =>
    !fixed.includes(name) && (
      <Checkbox
        checked={!options.gates[name]}
        onChange={({ target }) => onChange({ gates: { ...options.gates, [name]: !target.checked } })}
      >
        {label}
      </Checkbox>
    )
  const option = (name: Exclude<Option, keyof Gates>, label: string): ReactElement | false =>
    !fixed.includes(name) && (
      <Checkbox checked={options[name]} onChange={({ target }) => onChange({ [name]: target.checked })}>
        {label}
      </Checkbox>
    )
  return (
    <div className="flex flex-col gap-1.5">
      {gate('allowPrd', 'Ask me to approve the requirements')}
      {gate('allowPlan', 'Ask me to approve the plan')}
      {option('reviewEach', 'Ask me to review each task')}
      {gate('allowMerge', 'Ask me to review the feature before it lands')}
      {options.gates.allowMerge && !fixed.includes('allowMerge') && (
        <p className="pl-5.25 text-sm text-needs">
          It lands unseen if a required check passes and no sensitive file changed.
        </p>
      )}
      {option('writeSpecs', 'Commit its documents under specs/')}
    </div>
  )
}
