import { Plus, X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ProjectSettings } from '#shared/project.ts'
import { useRead } from '../data/client.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Checkbox, Field, filledLines, Input, NumberInput, Select } from '../ui/fields.tsx'

/** The fields of a project's form that were touched. */
export type ProjectEdits = Partial<ProjectSettings & { name: string; baseBranch: string }>

export interface FieldsProps {
  settings: ProjectSettings
  edit: (change: ProjectEdits) => void
}

export const CODE = 'font-mono text-sm'

/** The settings without the lines and rows that were left blank. */
export function tidied(settings: Partial<ProjectSettings>): Partial<ProjectSettings> {
  const { copyFiles, checks, allowRules } = settings
  const filledChecks = checks?.filter(({ name, command }) => (name + command).trim() !== '')
  if (filledChecks?.some(({ name, command }) => !name.trim() || !command.trim())) {
    throw new Error('Give each check a name and a command, or remove it.')
  }
  return {
    ...settings,
    ...(copyFiles && { copyFiles: filledLines(copyFiles) }),
    ...(filledChecks && {
      checks: filledChecks.map((check) => ({ ...check, paths: filledLines(check.paths) })),
    }),
    ...(allowRules && { allowRules: allowRules.filter(({ pattern }) => pattern.trim() !== '') }),
  }
}

export function BaseBranchField({
  value,
  branches,
  onChange,
}: {
  value: string
  branches: string[]
  onChange: (branch: string) => void
}): ReactElement {
  return (
    <Field label="Base branch" hint="Tasks start from it and land on it.">
      <Select value={value} onChange={({ target }) => onChange(target.value)}>
        {[...new Set([...branches, value])].map((branch) => (
          <option key={branch}>{branch}</option>
        ))}
      </Select>
    </Field>
  )
}

export function AgentFields({ settings, edit }: FieldsProps): ReactElement {
  const agents = useRead('agent.list', {}).data
  const { allowRules } = settings
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Default agent">
          <Select
            value={settings.instanceId ?? ''}
            onChange={({ target }) => edit({ instanceId: Number(target.value) || null })}
          >
            <option value="">The first one found</option>
            {agents?.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </Select>
        </Field>
        <Field label="Most tasks in review" hint="No new task starts while this many wait for you.">
          <NumberInput
            min={1}
            placeholder="No limit"
            value={settings.maxInReview}
            onChange={(maxInReview) => edit({ maxInReview })}
          />
        </Field>
      </div>
      <div className="flex flex-col gap-1.5">
        <span className="text-sm font-medium">Always allowed</span>
        {allowRules.map((rule, index) => (
          <div key={index} role="group" aria-label={`Rule ${index + 1}`} className="flex gap-1.5">
            <Select
              aria-label="Kind"
              value={rule.kind}
              onChange={({ target }) =>
                edit({
                  allowRules: allowRules.with(index, {
                    ...rule,
                    kind: target.value === 'tool' ? 'tool' : 'command',
                  }),
                })
              }
            >
              <option value="command">Commands that begin with</option>
              <option value="tool">The tool named</option>
            </Select>
            <Input
              aria-label="Pattern"
              className={`${CODE} flex-1`}
              value={rule.pattern}
              onChange={({ target }) =>
                edit({ allowRules: allowRules.with(index, { ...rule, pattern: target.value }) })
              }
            />
            <IconButton
              icon={X}
              label="Remove rule"
              onClick={() => edit({ allowRules: allowRules.toSpliced(index, 1) })}
            />
          </div>
        ))}
        <div className="flex items-center gap-3">
          <Button
            size="small"
            icon={Plus}
            onClick={() => edit({ allowRules: [...allowRules, { kind: 'command', pattern: '' }] })}
          >
            Add rule
          </Button>
          <p className="text-sm text-muted">
            Agents do these without asking. Each part of a compound command must match a rule.
          </p>
        </div>
      </div>
    </>
  )
}

export function BranchFields({ settings, edit }: FieldsProps): ReactElement {
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Land as">
          <Select
            value={settings.landAs}
            onChange={({ target }) => edit({ landAs: target.value === 'merge' ? 'merge' : 'squash' })}
          >
            <option value="squash">One squashed commit</option>
            <option value="merge">A merge commit</option>
          </Select>
        </Field>
        <Field label="Branch names" hint="{number} and {slug} stand for the task's.">
          <Input
            className={CODE}
            value={settings.branchPattern}
            onChange={({ target }) => edit({ branchPattern: target.value })}
          />
        </Field>
      </div>
      <Checkbox checked={settings.spare} onChange={({ target }) => edit({ spare: target.checked })}>
        Keep a spare worktree ready, so that a task starts at once
      </Checkbox>
      <Checkbox checked={settings.submodules} onChange={({ target }) => edit({ submodules: target.checked })}>
        Check out submodules in each worktree
      </Checkbox>
    </>
  )
}
