import { useMutation } from '@tanstack/react-query'
import { Plus, RefreshCw } from 'lucide-react'
import { type ReactElement, useState } from 'react'
import type { AgentChoice, DetectedDriver } from '#shared/project.ts'
import { call, useRead } from '../data/client.ts'
import { Button } from '../ui/Button.tsx'
import { Badge, Notice } from '../ui/layout.tsx'
import { Panel } from '../ui/Panel.tsx'
import { WithCode } from '../ui/WithCode.tsx'
import { InstanceDialog } from './InstanceDialog.tsx'

const ANY_COMMAND = {
  acp: 'Any agent that speaks the Agent Client Protocol.',
  terminal: 'Any other command-line agent. It runs in a terminal, and you say when its work is ready.',
}

function InstanceRow({ agent, onEdit }: { agent: AgentChoice; onEdit: () => void }): ReactElement {
  const test = useMutation({ mutationFn: () => call('agent.test', { instanceId: agent.id }) })
  const result = test.error ? { ok: false, message: test.error.message } : test.data
  return (
    <li aria-label={agent.name} className="flex flex-col gap-1.5 rounded-md border py-1.5 pr-1.5 pl-2.5">
      <div className="flex items-center gap-2">
        <span className="truncate">{agent.name}</span>
        <span className="flex-1 truncate text-sm text-muted">
          {[agent.model, agent.accountFolder, agent.command].filter(Boolean).join(' · ')}
        </span>
        {!agent.installed && <Badge tone="fail">Program not found</Badge>}
        {agent.unrestricted && <Badge tone="needs">Never asks</Badge>}
        <Button
          size="small"
          title="Sends it one short prompt"
          disabled={test.isPending}
          onClick={() => test.mutate()}
        >
          {test.isPending ? 'Testing…' : 'Test'}
        </Button>
        <Button size="small" onClick={onEdit}>
          Edit
        </Button>
      </div>
      {result && (
        <Notice tone={result.ok ? 'pass' : 'fail'}>
          <WithCode text={result.message} />
        </Notice>
      )}
    </li>
  )
}

function DriverRow({ driver, agents }: { driver: DetectedDriver; agents: AgentChoice[] }): ReactElement {
  const [editing, setEditing] = useState<AgentChoice | 'new'>()
  const advice = driver.path ? `Not signed in? ${driver.signIn}` : driver.install
  return (
    <div
      role="group"
      aria-label={driver.label}
      className="flex flex-col gap-1.5 not-first:border-t not-first:pt-3.5"
    >
      <div className="flex items-start gap-2">
        <div className="flex min-w-0 flex-1 flex-col gap-0.5">
          <div className="flex items-center gap-2">
            <h3 className="font-medium whitespace-nowrap">{driver.label}</h3>
            {driver.preset && (
              <Badge tone={driver.path ? 'pass' : 'plain'}>
                {driver.path ? (driver.version ?? 'Installed') : 'Not installed'}
              </Badge>
            )}
            <code className="truncate text-xs text-muted">{driver.path}</code>
          </div>
          <p className="text-sm text-muted">
            <WithCode
              text={driver.id === 'acp' || driver.id === 'terminal' ? ANY_COMMAND[driver.id] : advice}
            />
          </p>
        </div>
        <Button look="quiet" size="small" icon={Plus} onClick={() => setEditing('new')}>
          Add instance
        </Button>
      </div>
      {agents.length > 0 && (
        <ul className="flex flex-col gap-1.5">
          {agents.map((agent) => (
            <InstanceRow key={agent.id} agent={agent} onEdit={() => setEditing(agent)} />
          ))}
        </ul>
      )}
      {editing && (
        <InstanceDialog
          driver={driver}
          saved={editing === 'new' ? undefined : editing}
          onClose={() => setEditing(undefined)}
        />
      )}
    </div>
  )
}

/** Each Driver comes with an Instance, which is of no interest until its program is installed. */
function isPlaceholder(agent: AgentChoice, driver: DetectedDriver): boolean {
  return !agent.installed && agent.command === '' && agent.name === driver.label
}

export function Agents(): ReactElement {
  const drivers = useRead('agent.detect', {})
  const agents = useRead('agent.list', {}).data ?? []
  return (
    <Panel
      title="Agents"
      action={
        <Button icon={RefreshCw} disabled={drivers.isFetching} onClick={() => void drivers.refetch()}>
          {drivers.isFetching ? 'Looking…' : 'Look again'}
        </Button>
      }
    >
      {drivers.isPending && <p className="text-muted">Asking your login shell which agents are installed…</p>}
      {drivers.error && <Notice tone="fail">{drivers.error.message}</Notice>}
      {drivers.data
        ?.filter(({ id }) => id !== 'sample')
        .map((driver) => (
          <DriverRow
            key={driver.id}
            driver={driver}
            agents={agents.filter((agent) => agent.driver === driver.id && !isPlaceholder(agent, driver))}
          />
        ))}
    </Panel>
  )
}
