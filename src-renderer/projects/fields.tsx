import { Plus, X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { ProjectSettings } from '#shared/project.ts'
import type { Check } from '#shared/verification.ts'
import { useRead } from '../data/client.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Checkbox, Field, filledLines, Input, Lines, NumberInput, Select } from '../ui/fields.tsx'

/** The fields of a project's form that were touched. */
export type ProjectEdits = Partial<ProjectSettings & { name: string; baseBranch: string }>

interface FieldsProps {
  settings: ProjectSettings
  edit: (change: ProjectEdits) => void
}

const NEW_CHECK: Check = { name: '', command: '', timeLimitSeconds: 600, required: true, paths: [] }
const CODE = 'font-mono text-sm'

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

function Checks({ settings: { checks }, edit }: FieldsProps): ReactElement {
  const columns = 'grid grid-cols-[6rem_1fr_8rem_4.5rem_3.25rem_1.75rem] items-start gap-1.5'
  return (
    <div className="flex flex-col gap-1.5">
      <span className="text-sm font-medium">Checks</span>
      {checks.length > 0 && (
        <div aria-hidden className={`${columns} text-xs text-muted`}>
          {['Name', 'Command', 'Only for paths', 'Seconds', 'Required'].map((heading) => (
            <span key={heading}>{heading}</span>
          ))}
        </div>
      )}
      {checks.map((check, index) => {
        const change = (part: Partial<Check>): void =>
          edit({ checks: checks.with(index, { ...check, ...part }) })
        return (
          <div key={index} role="group" aria-label={`Check ${index + 1}`} className={columns}>
            <Input
              aria-label="Name"
              placeholder="test"
              maxLength={60}
              value={check.name}
              onChange={({ target }) => change({ name: target.value })}
            />
            <Input
              aria-label="Command"
              className={CODE}
              value={check.command}
              onChange={({ target }) => change({ command: target.value })}
            />
            <Lines
              aria-label="Only for paths"
              title="Globs, one on each line"
              placeholder="any"
              className={`${CODE} min-h-7! py-1!`}
              value={check.paths}
              onChange={(paths) => change({ paths })}
            />
            <NumberInput
              aria-label="Time limit in seconds"
              required
              min={1}
              max={86_400}
              value={check.timeLimitSeconds || null}
              onChange={(seconds) => change({ timeLimitSeconds: seconds ?? 0 })}
            />
            <Checkbox
              aria-label="Required"
              className="mt-1 justify-center"
              checked={check.required}
              onChange={({ target }) => change({ required: target.checked })}
            />
            <IconButton
              icon={X}
              label="Remove check"
              onClick={() => edit({ checks: checks.toSpliced(index, 1) })}
            />
          </div>
        )
      })}
      <div className="flex items-center gap-3">
        <Button size="small" icon={Plus} onClick={() => edit({ checks: [...checks, NEW_CHECK] })}>
          Add check
        </Button>
        <p className="text-sm text-muted">
          {checks.length > 0
            ? 'They run on every revision. A required one must pass before work lands.'
            : 'With no checks, nothing but your review proves that a change works.'}
        </p>
      </div>
    </div>
  )
}

/** What Forge runs for a project. It is confirmed when the project is added. */
export function CommandFields({ settings, edit }: FieldsProps): ReactElement {
  return (
    <>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Setup command" hint="Runs in each new worktree, to install dependencies.">
          <Input
            className={CODE}
            value={settings.setupCommand}
            onChange={({ target }) => edit({ setupCommand: target.value })}
          />
        </Field>
        <Field label="Dev command" hint="“Run app” starts it, with a free port in PORT.">
          <Input
            className={CODE}
            value={settings.devCommand}
            onChange={({ target }) => edit({ devCommand: target.value })}
          />
        </Field>
      </div>
      <Field
        label="Files to copy"
        hint="Ignored files that each worktree needs, such as .env, one on each line. They are never committed."
      >
        <Lines
          className={`${CODE} min-h-7! py-1!`}
          value={settings.copyFiles}
          onChange={(copyFiles) => edit({ copyFiles })}
        />
      </Field>
      <Checks settings={settings} edit={edit} />
    </>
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
