import type { ReactElement } from 'react'
import type { AgentChoice } from '#shared/project.ts'
import { type Card, type Involvement, INVOLVEMENTS } from '#shared/task.ts'
import { useRead } from '../data/client.ts'
import { useProject } from '../data/projects.ts'
import { RouteField } from '../github/RouteField.tsx'
import { Checkbox, Field, Lines, NumberInput, Select } from '../ui/fields.tsx'
import { Segments } from '../ui/Segments.tsx'
import { Dependencies } from './Dependencies.tsx'
import type { Draft } from './draft.ts'

const INVOLVEMENT: Record<Involvement, { label: string; means: string }> = {
  guided: {
    label: 'Guided',
    means: 'You approve a plan first, then each edit and command, then the result.',
  },
  standard: {
    label: 'Standard',
    means: 'The agent edits freely and asks before commands that no rule allows. You approve the result.',
  },
  autonomous: {
    label: 'Autonomous',
    means:
      'The agent never waits for you: commands that no rule allows are denied. The work lands when your required checks and a second agent pass it.',
  },
}

interface OptionProps {
  projectId: number
  draft: Draft
  edit: (change: Partial<Draft>) => void
}

/** The Instances, and the one that a task gets unless it names another. */
export function useAgents(projectId: number): { agents?: AgentChoice[]; usual?: AgentChoice } {
  const agents = useRead('agent.list', {}).data
  const chosen = useProject(projectId)?.settings.instanceId
  const usual =
    agents?.find(({ id }) => id === chosen) ??
    agents?.find(({ installed, driver }) => installed && driver !== 'sample')
  return { agents, usual }
}

export function AgentSelect({ projectId, draft, edit }: OptionProps): ReactElement {
  const { agents, usual } = useAgents(projectId)
  const isMissing = agents && !usual && draft.mode === 'agent' && draft.instanceId === null
  const choose = (value: string): void => {
    const agent = value === '' ? usual : agents?.find(({ id }) => id === Number(value))
    edit(value === 'manual' ? { mode: 'manual' } : { mode: 'agent', instanceId: Number(value) || null })
    // These options are hidden now, so they must not apply unseen.
    if (!agent?.capabilities.structured)
      edit({ involvement: 'standard', planFirst: false, spendLimitUsd: null })
  }
  return (
    <>
      <Select
        aria-label="Agent"
        className="max-w-64"
        value={draft.mode === 'manual' ? 'manual' : (draft.instanceId ?? '')}
        onChange={({ target }) => choose(target.value)}
      >
        <option value="">{usual ? `Default: ${usual.name}` : 'Default agent'}</option>
        {agents?.map(({ id, name, installed }) => (
          <option key={id} value={id} disabled={!installed}>
            {installed ? name : `${name} (not found)`}
          </option>
        ))}
        <option value="manual">By hand</option>
      </Select>
      {isMissing && <span className="text-sm text-needs">No agent found. Settings says how to get one.</span>}
    </>
  )
}

export function TaskOptions({ projectId, task, draft, edit }: OptionProps & { task?: Card }): ReactElement {
  const { agents, usual } = useAgents(projectId)
  const agent = agents?.find(({ id }) => id === draft.instanceId) ?? usual
  const isStructured = draft.mode === 'agent' && agent?.capabilities.structured === true
  const project = useProject(projectId)
  const base = project?.baseBranch
  const branches = useRead('project.health', { projectId }, { staleTime: 0 }).data?.branches ?? []
  return (
    <div className="flex flex-col gap-3.5 border-t pt-3">
      <Field label="Acceptance criteria" hint="One on each line. You tick them off in the review.">
        <Lines value={draft.criteria} onChange={(criteria) => edit({ criteria })} />
      </Field>
      {isStructured && (
        <div className="flex flex-col gap-1">
          <span className="text-sm font-medium">Involvement</span>
          <div className="flex items-center gap-4">
            <Segments
              label="Involvement"
              value={draft.involvement}
              options={INVOLVEMENTS.map((value) => ({ value, label: INVOLVEMENT[value].label }))}
              onChange={(involvement) => edit({ involvement })}
            />
            <Checkbox
              checked={draft.planFirst || draft.involvement === 'guided'}
              disabled={draft.involvement === 'guided'}
              onChange={({ target }) => edit({ planFirst: target.checked })}
            >
              Plan first
            </Checkbox>
          </div>
          <p className="text-sm text-muted">{INVOLVEMENT[draft.involvement].means}</p>
        </div>
      )}
      <Dependencies
        projectId={projectId}
        taskId={task?.id}
        after={draft.after}
        onChange={(after) => edit({ after })}
      />
      <div className="grid grid-cols-2 gap-3">
        {!task && (
          <Field label="Start from">
            <Select value={draft.fromBranch} onChange={({ target }) => edit({ fromBranch: target.value })}>
              <option value="">{base} (base branch)</option>
              {branches
                .filter((branch) => branch !== base)
                .map((branch) => (
                  <option key={branch}>{branch}</option>
                ))}
            </Select>
          </Field>
        )}
        {!task && project && <RouteField project={project} value={draft} onChange={edit} />}
        {isStructured && (
          <Field
            label="Spending limit in $"
            hint="Forge asks before going on, if the agent reports its cost."
          >
            <NumberInput
              min={0.01}
              step="any"
              placeholder="No limit"
              value={draft.spendLimitUsd}
              onChange={(spendLimitUsd) => edit({ spendLimitUsd })}
            />
          </Field>
        )}
      </div>
    </div>
  )
}
