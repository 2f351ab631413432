import { Stethoscope } from 'lucide-react'
import type { ReactElement } from 'react'
import type { AppSettings } from '#shared/project.ts'
import { navigate } from '../app/route.ts'
import { act, useRead } from '../data/client.ts'
import { TokenPanel } from '../github/TokenPanel.tsx'
import { Button } from '../ui/Button.tsx'
import { Field, Input } from '../ui/fields.tsx'
import { TopBar } from '../ui/layout.tsx'
import { Panel, Panels } from '../ui/Panel.tsx'
import { toast } from '../ui/toasts.tsx'
import { Agents } from './Agents.tsx'
import { CommandSettings } from './CommandSettings.tsx'
import { McpSettings } from './McpSettings.tsx'
import { SearchSettings } from './SearchSettings.tsx'
import { Storage } from './Storage.tsx'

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

export function SettingsScreen(): ReactElement {
  const settings = useRead('overview', {}).data?.settings
  return (
    <>
      <TopBar>
        <h1 className="flex-1 font-semibold">Settings</h1>
        <Button icon={Stethoscope} onClick={() => navigate({ screen: 'diagnostics' })}>
          Diagnostics
        </Button>
      </TopBar>
      <Panels>
        <Agents />
        {settings && (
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
        )}
        <SearchSettings />
        <CommandSettings />
        <McpSettings />
        <TokenPanel />
        <Storage />
      </Panels>
    </>
  )
}
