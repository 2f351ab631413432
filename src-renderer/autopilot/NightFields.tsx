import type { ReactElement } from 'react'
import { NIGHT_ROLES, type NightRole, type NightSettings } from '#shared/autopilot.ts'
import type { AgentChoice, Project } from '#shared/project.ts'
import { Checkbox, Field, Input, Lines, NumberInput, Select } from '../ui/fields.tsx'
import { Section } from '../ui/layout.tsx'
import type { DraftProps } from './draft.ts'
import { ROLE_LABELS } from './states.tsx'

/** `min` and `max` are within what the contract takes. */
const NUMBERS = [
  { field: 'parallel', label: 'Tasks at once', min: 1, max: 20, step: 1 },
  { field: 'limitHours', label: 'Hours', min: 0.1, max: 168, step: 'any' },
  { field: 'limitUsd', label: 'Dollars', min: 0.01, max: 100_000, step: 'any' },
  { field: 'limitMillions', label: 'Million tokens', min: 0.01, max: 100_000, step: 'any' },
] as const

interface FieldsProps extends DraftProps {
  project: Project
  agents: AgentChoice[]
  roles: NightSettings['roles']
}

function RoleRow({ name, agents, roles, draft, edit }: FieldsProps & { name: NightRole }): ReactElement {
  const { instanceId, model } = roles[name]
  const choose = (role: (typeof roles)[NightRole]): void => edit({ roles: { ...draft.roles, [name]: role } })
  return (
    <div className="grid grid-cols-[6rem_1fr_1fr] items-center gap-2">
      {ROLE_LABELS[name]}
      <Select
        aria-label={`${ROLE_LABELS[name]} agent`}
        value={instanceId}
        onChange={({ target }) => choose({ instanceId: Number(target.value), model: '' })}
      >
        {agents.map((agent) => (
          <option key={agent.id} value={agent.id}>
            {agent.name}
          </option>
        ))}
      </Select>
      <Input
        aria-label={`${ROLE_LABELS[name]} model`}
        placeholder={agents.find(({ id }) => id === instanceId)?.model || 'Its usual model'}
        value={model}
        onChange={({ target }) => choose({ instanceId, model: target.value })}
      />
    </div>
  )
}

export function NightFields(props: FieldsProps): ReactElement {
  const { project, draft, edit } = props
  return (
    <>
      <Section title="Agents">
        {NIGHT_ROLES.map((name) => (
          <RoleRow key={name} name={name} {...props} />
        ))}
      </Section>
      <Section title="Limits">
        <div className="grid grid-cols-4 gap-2">
          {NUMBERS.map(({ field, label, ...range }) => (
            <Field key={field} label={label}>
              <NumberInput
                required
                {...range}
                value={draft[field]}
                onChange={(value) => edit({ [field]: value })}
              />
            </Field>
          ))}
        </div>
        <p className="text-sm text-muted">
          The night ends at the first limit that it reaches. Tokens count where an agent reports no cost.
        </p>
      </Section>
      <Section title="What the work needs, one on each line">
        <div className="grid grid-cols-2 gap-2">
          <Field label="Variables" hint="The pre-flight sees that each is set.">
            <Lines
              placeholder="DATABASE_URL"
              className="font-mono text-sm"
              value={draft.variables}
              onChange={(variables) => edit({ variables })}
            />
          </Field>
          <Field label="Commands" hint="It sees that agents can run each.">
            <Lines
              placeholder="npm test"
              className="font-mono text-sm"
              value={draft.commands}
              onChange={(commands) => edit({ commands })}
            />
          </Field>
        </div>
      </Section>
      <Checkbox checked={draft.allowMerge} onChange={({ target }) => edit({ allowMerge: target.checked })}>
        Merge into <code>{project.baseBranch}</code> without my review
        <span className="block text-sm text-muted">
          {draft.allowMerge
            ? 'Only if the checks and every workflow pass. Otherwise it waits for you.'
            : 'Left off, the work waits on its own branch for one review in the morning.'}
        </span>
      </Checkbox>
    </>
  )
}
