import { type ReactElement, useState } from 'react'
import type { Instance } from '#shared/agent.ts'
import type { DetectedDriver } from '#shared/project.ts'
import { confirmLoss } from '../app/confirm.tsx'
import { call } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Checkbox, Field, filledLines, Input, Lines } from '../ui/fields.tsx'
import { Notice } from '../ui/layout.tsx'

const BLANK = { name: '', command: '', args: [], model: '', accountFolder: '', unrestricted: false }

function parseVariables(lines: string[]): Instance['variables'] {
  return Object.fromEntries(
    filledLines(lines).map((line, index) => {
      const [, name, value] = /^([A-Za-z_]\w*)=(.*)$/.exec(line) ?? []
      if (!name || value === undefined) throw new Error(`Write variable ${index + 1} as NAME=value.`)
      return [name, value]
    }),
  )
}

interface InstanceDialogProps {
  driver: DetectedDriver
  saved: Instance | undefined
  onClose: () => void
}

export function InstanceDialog({ driver, saved, onClose }: InstanceDialogProps): ReactElement {
  const [form, setForm] = useState<Omit<Instance, 'id' | 'driver' | 'variables'>>(saved ?? BLANK)
  const [variables, setVariables] = useState(
    Object.entries(saved?.variables ?? {}).map((entry) => entry.join('=')),
  )
  const text = (name: 'name' | 'command' | 'model' | 'accountFolder', placeholder?: string): ReactElement => (
    <Input
      placeholder={placeholder}
      value={form[name]}
      onChange={({ target }) => setForm({ ...form, [name]: target.value })}
    />
  )
  const run = async (): Promise<number> =>
    call('agent.save', {
      ...form,
      id: saved?.id,
      driver: driver.id,
      args: filledLines(form.args),
      variables: parseVariables(variables),
    })
  const remove = ({ id, name }: Instance): void => {
    onClose()
    confirmLoss({
      title: `Remove ${name}?`,
      text: 'Forge forgets its settings. The program and its sign-in stay as they are.',
      label: 'Remove',
      run: () => call('agent.remove', { instanceId: id }),
    })
  }
  const isTerminal = driver.id === 'terminal'
  return (
    <Dialog
      wide
      title={saved ? `Edit ${saved.name}` : `New instance: ${driver.label}`}
      onClose={onClose}
      submit={{ label: 'Save', run, disabled: !form.name.trim() || (!driver.preset && !form.command.trim()) }}
      footer={
        saved && (
          <Button look="danger" onClick={() => remove(saved)}>
            Remove
          </Button>
        )
      }
    >
      <p className="text-muted">
        An instance is one way to run this agent, such as with another account or model.
      </p>
      <div className="grid grid-cols-2 gap-3">
        <Field label="Name">{text('name', 'As you pick it for a task')}</Field>
        <Field label="Program">{text('command', driver.path ?? 'A name on PATH, or a full path')}</Field>
        {driver.preset && (
          <>
            <Field label="Model">{text('model', "The agent's default")}</Field>
            <Field label="Account folder" hint="A folder of its own keeps a second sign-in apart.">
              {text('accountFolder', "The agent's default")}
            </Field>
          </>
        )}
      </div>
      <Field
        label="Arguments"
        hint={`One on each line, without quotes.${isTerminal ? " {prompt} is replaced by the task's prompt, and {promptFile} by the path of a file that holds it." : ''}`}
      >
        <Lines
          className="font-mono text-sm"
          value={form.args}
          onChange={(args) => setForm({ ...form, args })}
        />
      </Field>
      <Field
        label="Variables"
        hint="NAME=value, one on each line. For a secret write NAME=$OTHER: it is then read from your login shell at each start, and never stored."
      >
        <Lines className="font-mono text-sm" value={variables} onChange={setVariables} />
      </Field>
      {!isTerminal && (
        <Checkbox
          checked={form.unrestricted}
          onChange={({ target }) => setForm({ ...form, unrestricted: target.checked })}
        >
          Turn off the agent's permission prompts
        </Checkbox>
      )}
      {form.unrestricted && (
        <Notice tone="needs">
          This agent will run any command without asking, with all of your access. A worktree is not a
          sandbox: it can read your keys, delete files anywhere and push to your remotes.
        </Notice>
      )}
    </Dialog>
  )
}
