import { Plus, X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Check } from '#shared/verification.ts'
import { Button, IconButton } from '../ui/Button.tsx'
import { Checkbox, Field, Input, Lines, NumberInput } from '../ui/fields.tsx'
import { CODE, type FieldsProps } from './fields.tsx'

const NEW_CHECK: Check = { name: '', command: '', timeLimitSeconds: 600, required: true, paths: [] }

function Checks({ settings: { checks }, edit }: FieldsProps): ReactElement {
  const columns = 'grid grid-cols-[6rem_1fr_8rem_4.5rem_3.25rem_1.75rem] items-start gap-1.5'
  return (
    <div className="flex flex-col gap-1.5">
      <span className="text-sm font-medium">Checks</span>
      {checks.length > 0 && (
        <div aria-hidden className={`${columns} text-xs text-muted`}>
          {['Name', 'Command', 'Only for paths', 'Timeout (s)', 'Required'].map((heading) => (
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
              aria-label="Timeout in seconds"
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
      <Checks settings={settings} edit={edit} />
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
    </>
  )
}
