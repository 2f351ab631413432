import type { ReactElement } from 'react'
import type { AppSettings } from '#shared/project.ts'
import { act, useRead } from '../data/client.ts'
import { Field, Input } from '../ui/fields.tsx'
import { Panel } from '../ui/Panel.tsx'
import { toast } from '../ui/toasts.tsx'

interface SettingProps {
  name: keyof AppSettings
  settings: AppSettings
  label: string
  hint: string
  /** Makes it a number from 1 to this. */
  max?: number
}

/** Saved on Enter, or when the box is left. */
function Setting({ name, settings, label, hint, max }: SettingProps): ReactElement {
  const save = (box: HTMLInputElement): void => {
    const value = max ? box.valueAsNumber : box.value.trim()
    if (value === settings[name]) return
    if (!box.validity.valid)
      return toast({ text: `${label} takes a whole number from 1 to ${max}.`, tone: 'fail' })
    act('settings.update', { [name]: value }, () => toast({ text: 'Saved.' }))
  }
  return (
    <Field label={label} hint={hint}>
      <Input
        {...(max && { type: 'number', required: true, min: 1, max })}
        defaultValue={settings[name]}
        onBlur={({ currentTarget }) => save(currentTarget)}
        onKeyDown={({ key, currentTarget }) => key === 'Enter' && save(currentTarget)}
      />
    </Field>
  )
}

export function Limits(): ReactElement | undefined {
  const settings = useRead('overview', {}).data?.settings
  return (
    settings && (
      <Panel title="Limits and editor">
        <div className="grid grid-cols-3 gap-3">
          <Setting
            name="maxAgents"
            settings={settings}
            max={100}
            label="Agents at once"
            hint="Further tasks wait in Queued."
          />
          <Setting
            name="maxChecks"
            settings={settings}
            max={64}
            label="Checks at once"
            hint="Setup commands count too."
          />
          <Setting
            name="editorCommand"
            settings={settings}
            label="Editor command"
            hint="If empty, the first editor on PATH."
          />
        </div>
      </Panel>
    )
  )
}
